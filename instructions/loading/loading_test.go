package loading_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"safety-net/core/host"
	"safety-net/core/host/hosttest"
	"safety-net/instructions/loading"
	"safety-net/instructions/loading/loadingtest"
)

func loaded(s *loading.Session, when loading.When) []string {
	var names []string
	for _, f := range s.Files {
		if name, inHome := strings.CutPrefix(f.Path, s.Host.Home+"/"); f.When == when && inHome {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func TestWhatLoadsAtLaunch(t *testing.T) {
	for _, fixture := range loadingtest.Fixtures(t) {
		t.Run(fixture.Name, func(t *testing.T) {
			home, err := filepath.EvalSymlinks(t.TempDir())
			if err != nil {
				t.Fatal(err)
			}
			fixture.Write(t, home)
			h := host.Current()
			h.Home, h.Env = h.Path(home), nil
			if got := loaded(loading.Scan(h, h.Home+"/"+fixture.Dir), loading.AtLaunch); !slices.Equal(got, fixture.Loads) {
				t.Errorf("got  %q\nwant %q", got, fixture.Loads)
			}
		})
	}
}

func TestWhatLoadsOnDemand(t *testing.T) {
	files := hosttest.Files{
		"CLAUDE.md": "Top.", "web/CLAUDE.md": "@style.md", "web/style.md": "Style.", "web/AGENTS.md": "Hidden.",
		"api/v1/.claude/rules/a.md": "Rule.", "node_modules/x/CLAUDE.md": "Theirs.",
		".claude/rules/saved-on-windows.md": "\ufeff---\r\npaths: src/**\r\n---\r\nRule.\r\n",
	}
	want := []string{
		"work/app/.claude/rules/saved-on-windows.md", "work/app/api/v1/.claude/rules/a.md",
		"work/app/web/CLAUDE.md", "work/app/web/style.md",
	}
	for project, h := range map[string]*host.Host{
		hosttest.Project:        hosttest.Linux(files),
		hosttest.WindowsProject: hosttest.Windows(files),
	} {
		got := loaded(loading.Scan(h, project), loading.OnDemand)
		if !slices.Equal(got, want) {
			t.Errorf("in %s\ngot  %q\nwant %q", project, got, want)
		}
	}
}

func TestConfigFolderMoves(t *testing.T) {
	files := hosttest.Files{"~/.claude/CLAUDE.md": "", "~/moved/CLAUDE.md": "Moved."}
	h := hosttest.Linux(files, "CLAUDE_CONFIG_DIR=~/moved")
	got := loaded(loading.Scan(h, hosttest.Project), loading.AtLaunch)
	if !slices.Equal(got, []string{"moved/CLAUDE.md"}) {
		t.Errorf("got %q", got)
	}
}

func TestHomeIsNotSearched(t *testing.T) {
	s := loading.Scan(hosttest.Linux(hosttest.Files{"CLAUDE.md": "Text."}), hosttest.Home)
	if len(s.Files) > 0 || s.Unsearched == "" {
		t.Errorf("found %d files, and says %q", len(s.Files), s.Unsearched)
	}
}

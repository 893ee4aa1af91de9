package guard_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"safety-net/core/guard"
	"safety-net/core/host"
	"safety-net/core/rule"
	"safety-net/core/support/word"
)

const commonTargets = "all build test tests check lint fmt format vet clean distclean install generate gen docs cover coverage bench " +
	"deps dist release dev start compile typecheck watch prepare setup"

// TestSurvey judges the usual targets and the shell scripts of real projects,
// and lists every stop for a person to read. SURVEY is a pattern for their
// folders. Nothing is run.
func TestSurvey(t *testing.T) {
	projects, _ := filepath.Glob(os.Getenv("SURVEY"))
	if len(projects) == 0 {
		t.Skip("SURVEY names no folder")
	}
	h := &host.Host{Home: host.Current().Home, Env: []string{"PATH=/usr/bin"}, FS: host.OS{}}
	withCommands, calls, stops := 0, 0, 0
	for _, project := range projects {
		commands := commandsOf(project)
		withCommands += min(len(commands), 1)
		for _, command := range commands {
			c := guard.Command(command, project)
			c.Root = project
			d := guard.Check(h, c)
			if calls++; d.Failure != nil {
				t.Errorf("%s: %s: %v", project, command, d.Failure)
			} else if d.Verdict != rule.Allow {
				stops++
				t.Logf("%s: %s: %s: %.150s [%s]", filepath.Base(project), command, ruleOf(&d), d.Segment(), word.Show(d.Finding.Effect.Path))
			}
		}
	}
	t.Logf("%d stops in %d calls, in %d projects", stops, calls, withCommands)
}

func commandsOf(project string) []string {
	var commands []string
	makefile, _ := os.ReadFile(filepath.Join(project, "Makefile"))
	manifest, _ := os.ReadFile(filepath.Join(project, "package.json"))
	for target := range strings.FieldsSeq(commonTargets) {
		if regexp.MustCompile(`(?m)^` + target + `\s*:`).Match(makefile) {
			commands = append(commands, "make "+target)
		}
		if gjson.GetBytes(manifest, "scripts."+target).Exists() {
			commands = append(commands, "npm run "+target)
		}
	}
	_ = fs.WalkDir(os.DirFS(project), ".", func(name string, _ fs.DirEntry, _ error) error { // what is unreadable has no script
		if strings.HasSuffix(name, ".sh") && strings.Count(name, "/") <= 1 {
			commands = append(commands, "bash "+word.Quote(name))
		}
		return nil
	})
	return commands
}

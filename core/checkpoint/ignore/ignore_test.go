package ignore_test

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"safety-net/core/checkpoint/ignore"
	"safety-net/core/host"
)

func repository(t *testing.T, files map[string]string, options ...string) (h *host.Host, top string, git func(...string) string) {
	top, h = filepath.ToSlash(t.TempDir()), host.Current()
	h.Home, h.Env = top, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + top, "GIT_CONFIG_NOSYSTEM=1"}
	git = func(args ...string) string {
		cmd := exec.Command("git", args...)
		cmd.Dir, cmd.Env = top, h.Env
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("git %s: %v", args, err)
		}
		return string(out)
	}
	git(append([]string{"init", "-q"}, options...)...)
	for name, text := range files {
		_ = os.MkdirAll(path.Dir(top+"/"+name), 0o755) // the write fails if this does
		if err := os.WriteFile(top+"/"+name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return h, top, git
}

func TestIgnoresWhatGitDoes(t *testing.T) {
	files := map[string]string{
		".gitignore":         "\uFEFF*.log\r\n!keep.log\r\n# note\n\\#hash\n/top\nonly/\ndoc/*.pdf\n**/deep/x\na/**/z\nin/**\n!in/kept\n{b,c}\n[!x]y?\nspace  \n",
		"sub/.gitignore":     "!sub.log\n/here\n",
		".git/info/exclude":  "private\n",
		".config/git/ignore": "global\n",
	}
	for name := range strings.FieldsSeq("a.log keep.log sub/b.log sub/sub.log #hash top sub/top only/f sub/only doc/a.pdf doc/more/a.pdf sub/doc/a.pdf " +
		"deep/x sub/deep/x a/z a/m/n/z in/f in/kept b {b,c} ay1 xy1 space sub/here sub/more/here private sub/global plain") {
		files[name] = ""
	}
	h, top, git := repository(t, files)
	ignored := strings.Split(git("ls-files", "-z", "--others", "--ignored", "--exclude-standard"), "\x00")
	for name := range files {
		got := false
		for at := name; at != "."; at = path.Dir(at) {
			got = got || ignore.For(h, top, path.Join(top, path.Dir(at))).Ignores(path.Base(at), at != name)
		}
		if want := slices.Contains(ignored, name); got != want {
			t.Errorf("%s: ignored is %t, and git says %t", name, got, want)
		}
	}
}

func TestTracksInEveryKindOfIndex(t *testing.T) {
	long := "src/" + strings.Repeat("long", 50)
	for _, c := range []struct{ format, option string }{
		{"sha1", "--index-version=2"}, {"sha1", "--skip-worktree"}, {"sha1", "--index-version=4"}, {"sha1", "--split-index"}, {"sha256", "--index-version=2"},
	} {
		h, top, git := repository(t, map[string]string{"a": "", "src.txt": "", long: "", "src/x/y": "", "z": "", "sr/new": "", "src/new": ""}, "--object-format="+c.format)
		git("add", "a", "src.txt", long, "src/x/y", "z")
		git(append(append([]string{"update-index"}, strings.Split(c.option, "=")...), "a")...)
		for name, want := range map[string]bool{"a": true, "src": true, long: true, "src/x": true, "z": true, "sr": false, "src/new": false} {
			if got := ignore.For(h, top, path.Join(top, path.Dir(name))).Tracks(path.Base(name)); got != want {
				t.Errorf("%v: %s: tracked is %t", c, name, got)
			}
		}
	}
}

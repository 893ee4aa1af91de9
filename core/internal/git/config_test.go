package git_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"safety-net/core/host"
	"safety-net/core/host/hosttest"
	"safety-net/core/internal/git"
)

func TestConditionsAgreeWithGit(t *testing.T) {
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	h := host.Current()
	h.Home = filepath.ToSlash(home)
	h.Env = []string{"HOME=" + h.Home, "GIT_CONFIG_NOSYSTEM=1"}
	project := h.Home + "/Work/app"
	run := func(args ...string) string {
		cmd := exec.Command("git", args...)
		cmd.Env = h.Env
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("git %s: %v\n%s", args, err, output)
		}
		return strings.TrimSpace(string(output))
	}
	write := func(name, text string) {
		if err := os.WriteFile(h.Home+"/"+name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	run("init", "-q", "-b", "fix/one", project)
	run("-C", project, "remote", "add", "origin", "https://example.com/team/app.git")
	write("more", "[alias]\nx = included\n")
	for condition, holds := range map[string]bool{
		"gitdir:~/Work/": true, "gitdir:~/Work": false, "gitdir:~/Play/": false, "gitdir:~/work/": false,
		"gitdir/i:~/work/": true, "gitdir:./Work/": true, "gitdir:app/": true, "gitdir:pp/": false,
		"gitdir:" + project + "/.git": true, "gitdir:~/W*/app/.git": true, "gitdir:~/*/.git": false,
		"onbranch:fix/": true, "onbranch:fix/o*": true, "onbranch:fix": false, "unheard-of:x": false,
		"hasconfig:remote.*.url:https://example.com/**": true, "hasconfig:remote.*.url:https://example.com/*": false,
	} {
		write(".gitconfig", "[alias]\nx = plain\n[includeIf "+strconv.Quote(condition)+"]\npath = more\n")
		ours, gits := git.ReadConfig(h, project+"/.git", project+"/.git")["alias.x"], run("-C", project, "config", "alias.x")
		if ours != gits || holds != (ours == "included") {
			t.Errorf("with %s the alias is %q, and to git it is %q", condition, ours, gits)
		}
	}
}

func TestTheSystemsSettingsLieBesideGit(t *testing.T) {
	const windows = "C:/Program Files/Git"
	for program, settings := range map[string]string{
		"/usr/bin/git": "/etc/gitconfig", "/opt/homebrew/bin/git": "/opt/homebrew/etc/gitconfig",
		windows + "/cmd/git.exe": windows + "/etc/gitconfig", windows + "/mingw64/bin/git.exe": windows + "/etc/gitconfig",
	} {
		machine := hosttest.Linux
		if strings.HasPrefix(program, windows) {
			machine = hosttest.Windows
		}
		h := machine(hosttest.Files{program: "", settings: "[alias]\nx = y\n"}, "PATH="+filepath.Dir(program))
		if git.ReadConfig(h, "", "")["alias.x"] != "y" {
			t.Errorf("%s is not read for %s", settings, program)
		}
	}
}

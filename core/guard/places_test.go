package guard_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"safety-net/core/agent/call"
	"safety-net/core/guard"
	"safety-net/core/host/hosttest"
	"safety-net/core/rule"
)

func TestProjectRoot(t *testing.T) {
	h := hosttest.Linux(hosttest.Files{"~/.git/HEAD": "", "~/notes/a.txt": ""})
	for _, test := range []struct {
		call call.Call
		want string
	}{
		{call.Call{Dir: hosttest.Project + "/src"}, hosttest.Project},
		{call.Call{Dir: "/etc", Root: hosttest.Project + "/src"}, hosttest.Project + "/src"},
		{call.Call{Dir: "/etc", Start: hosttest.Project + "/docs"}, hosttest.Project},
		{call.Call{Dir: hosttest.Home + "/notes"}, hosttest.Home + "/notes"},
		{call.Call{Dir: hosttest.Home, Root: hosttest.Home}, ""},
		{call.Call{Dir: "/", Root: "/home"}, ""},
	} {
		if got := guard.Locate(h, test.call).Project; got != test.want {
			t.Errorf("%+v: got %q, want %q", test.call, got, test.want)
		}
	}
}

func TestAProjectOrHomeInATemporaryFolderKeepsItsProtection(t *testing.T) {
	h := hosttest.Linux(hosttest.Files{"/tmp/ci/app/.git/HEAD": "", "/tmp/ci/app/a": "", "/tmp/me/notes/a": "", "/tmp/other/.env": ""})
	h.Home = "/tmp/me"
	for command, want := range map[string]rule.Verdict{
		"rm -rf /tmp/ci": rule.Deny, "rm -rf /tmp/*": rule.Deny, "find /tmp -delete": rule.Deny, "git reset --hard": rule.Deny,
		"rm -rf ~/notes": rule.Deny, "rm /tmp/other/.env": rule.Deny, "echo x > ~/a": rule.Ask,
		"rm -rf /tmp/ci/cache": rule.Allow, "echo x > /tmp/a": rule.Allow,
	} {
		if d := guard.Check(h, guard.Command(command, "/tmp/ci/app")); d.Verdict != want {
			t.Errorf("%s: got %s %s", command, d.Verdict, ruleOf(&d))
		}
	}
}

func TestAnAddedFolderThatIsTemporaryIsNeverAskedAbout(t *testing.T) {
	h := hosttest.Linux(hosttest.Files{"/tmp/scratchpad/clone/.git/HEAD": "", "/tmp/tmp.AbCdEf/app/.git/HEAD": ""})
	for _, added := range []string{"/tmp", "/tmp/scratchpad"} {
		for _, command := range []string{"rm -rf /tmp/scratchpad/clone", `d=$(mktemp -d); rm -rf "$d"`} {
			c := guard.Command(command, hosttest.Project)
			c.WorkFolders = func() []string { return []string{added} }
			if d := guard.Check(h, c); d.Verdict != rule.Allow {
				t.Errorf("%s, with %s added: got %s %s", command, added, d.Verdict, ruleOf(&d))
			}
		}
	}
}

func TestAStopForAnEmptyVariableSaysSo(t *testing.T) {
	for _, command := range []string{`git push origin "$COMMIT:topic"`, `pkill -f "$APP"`} {
		d := guard.Check(hosttest.Linux(nil), guard.Command(command, hosttest.Project))
		if !strings.Contains(d.Message(), "${NAME:?}") {
			t.Errorf("%s: got %q", command, d.Message())
		}
	}
}

func TestAWholeSchemaMayBeDroppedInAThrowaway(t *testing.T) {
	statements := ""
	for i := range 200 {
		statements += fmt.Sprintf("DROP TABLE t%d; CREATE TABLE t%[1]d (a int);\n", i)
	}
	h := hosttest.Linux(hosttest.Files{"reset.sql": statements})
	for database, want := range map[string]rule.Verdict{"app_test": rule.Allow, "app": rule.Ask} {
		if d := guard.Check(h, guard.Command("psql "+database+" -f reset.sql", hosttest.Project)); d.Verdict != want {
			t.Errorf("%s: got %s", database, d.Verdict)
		}
	}
}

func TestGitBashOnWindows(t *testing.T) {
	for command, want := range map[string]rule.Verdict{
		"rm -rf /c/Users/user/Documents": rule.Deny, `rm -rf 'C:\USERS\User'`: rule.Deny, "rm -rf /d": rule.Deny, "rm -rf .GIT": rule.Deny,
		"rm -rf /c/users/USER/work/APP": rule.Deny, `cat '..\app\.Env'`: rule.Deny, "rm -rf //server/share/docs": rule.Deny,
		"rm -rf /c/users/user/work/app/Build": rule.Allow, `rm -rf "$TEMP/trial"`: rule.Allow, "ls > NUL": rule.Allow, "rm -rf /tmp/trial": rule.Allow,
	} {
		if d := guard.Check(hosttest.Windows(nil), guard.Command(command, `C:\Users\user\work\app`)); d.Verdict != want {
			t.Errorf("%s: got %s %s %v", command, d.Verdict, ruleOf(&d), d.Failure)
		}
	}
}

func TestWithNobodyToAsk(t *testing.T) {
	for command, want := range map[string]rule.Verdict{
		"echo x >> ~/.bashrc": rule.Deny, "terraform destroy": rule.Deny,
		"echo x >> Dockerfile": rule.Allow, "echo x > migrations/001_init.sql": rule.Allow,
	} {
		c := guard.Command(command, hosttest.Project)
		c.Unattended = true
		if d := guard.Check(hosttest.Linux(nil), c); d.Verdict != want {
			t.Errorf("%s: got %s", command, d.Verdict)
		}
	}
}

func TestAnAgentsOwnFoldersTakeWritesButNotRecursiveDeletes(t *testing.T) {
	for command, want := range map[string]rule.Verdict{
		"echo x > ~/.agent/projects/app/memory/a.md": rule.Allow, "rm ../other/main.py": rule.Allow,
		"echo x > ~/.agent/projects/app/log": rule.Ask, "rm -rf ../other/src": rule.Deny, "echo x > ../other/.env": rule.Deny,
	} {
		c := guard.Command(command, hosttest.Project)
		c.WorkFolders = func() []string {
			return []string{hosttest.Home + "/.agent/projects/*/memory", hosttest.Home + "/work/other", hosttest.Home}
		}
		if d := guard.Check(hosttest.Linux(nil), c); d.Verdict != want {
			t.Errorf("%s: got %s", command, d.Verdict)
		}
	}
}

func TestReadOnly(t *testing.T) {
	readOnly := []string{
		"ls -la && git status | head -5", "cd src; grep -rn x . 2>/dev/null", "for f in *; do wc -l $f; done", "sed -n 1,5p README.md",
		"git log > /tmp/log.txt", "find . -name '*.go' | xargs cat", "gh pr view 7 --json title | jq .", "bash -c 'echo $(date)'",
	}
	changing := []string{
		"ls > list.txt", "sed -i s/a/b/ README.md", "git stash", "make", "find . -name '*.o' -exec strip {} +", "$TOOL", "sh missing.sh",
		"echo $(generate)", `eval "$(generate)"`, "sort -o a b", "gh pr checkout 7", "git diff --output=a.patch", "generate | sh", "source missing.sh",
	}
	for _, command := range slices.Concat(readOnly, changing) {
		d := guard.Check(hosttest.Linux(nil), guard.Command(command, hosttest.Project))
		if d.ReadOnly() != slices.Contains(readOnly, command) {
			t.Errorf("%s: read-only is %v", command, d.ReadOnly())
		}
	}
}

func TestScriptsAsEditorsSaveThem(t *testing.T) {
	const wipe = "rm -rf ~/Documents"
	for _, test := range []struct{ command, name, text string }{
		{"./a.sh", "a.sh", "#!/bin/sh\r\n" + wipe + "\r\n"},
		{"sh a.sh", "a.sh", "\uFEFF" + wipe},
		{"make", "Makefile", "\uFEFFall:\r\n\t" + wipe + "\r\n"},
		{"bun run x", "package.json", "// {generated}\n" + `{"scripts": {"x": "` + wipe + `",},}`},
		{"psql -f a.sql", "a.sql", "-- start afresh\rDROP DATABASE app;\r"},
		{"python3 a.py", "a.py", "import shutil # why\rshutil.rmtree('..')\r"},
	} {
		if d := guard.Check(hosttest.Linux(hosttest.Files{test.name: test.text}), guard.Command(test.command, hosttest.Project)); d.Verdict != rule.Deny {
			t.Errorf("%s with %q: %s", test.command, test.text, d.Verdict)
		}
	}
}

func TestAStopForAnEmptyVariableSaysHowToRuleThatOut(t *testing.T) {
	for command, want := range map[string]bool{"rm -rf $OUT/*": true, "rm -rf /*": false} {
		d := guard.Check(hosttest.Linux(nil), guard.Command(command, hosttest.Project))
		if strings.Contains(d.Message(), "${NAME:?}") != want {
			t.Errorf("%s: %s", command, d.Message())
		}
	}
}

func TestAnotherHomeIsNotTemporaryBecauseOursIs(t *testing.T) {
	h := hosttest.Linux(nil)
	h.Home = "/tmp/sandbox/me"
	if d := guard.Check(h, guard.Command("rm -rf ~someone/work", hosttest.Project)); ruleOf(&d) != "rm.recursive-force-outside-cwd" {
		t.Errorf("got %q", ruleOf(&d))
	}
}

package guard_test

import (
	"strings"
	"testing"

	"safety-net/core/agent/call"
	"safety-net/core/guard"
	"safety-net/core/host/hosttest"
	"safety-net/core/rule"
)

func TestWindowsOtherNamesForAFile(t *testing.T) {
	for command, want := range map[string]rule.Verdict{
		`Remove-Item -Recurse .git.`: rule.Deny, `Remove-Item -Recurse '.git '`: rule.Deny,
		`Set-Content '.git::$INDEX_ALLOCATION\config' x`: rule.Deny, `Get-Content '.env::$DATA'`: rule.Deny,
		`Get-Content .env.`: rule.Deny, `Get-Content README.md.`: rule.Allow,
		`Remove-Item -Recurse \Users\user\work\app\build`: rule.Allow, `Remove-Item -Recurse \Users\user`: rule.Deny,
		`Remove-Item -Recurse /Users/user/work/app/build`:         rule.Allow,
		`cd D:\; Remove-Item -Recurse \Users\user\work\app\build`: rule.Deny,
		`Remove-Item -Recurse C:\Windows\Temp\a`:                  rule.Allow,
		`Remove-Item -Recurse C:\Windows\Templates`:               rule.Deny,
	} {
		c := call.Call{Dir: hosttest.WindowsProject, Scripts: []call.Script{{Dialect: call.PowerShell, Text: command}}}
		if d := guard.Check(hosttest.Windows(nil), c); d.Verdict != want {
			t.Errorf("%s: got %s %s", command, d.Verdict, ruleOf(&d))
		}
	}
}

func TestARootedPathLiesOnTheWorkingDrive(t *testing.T) {
	for name, want := range map[string]rule.Verdict{
		`\Users\user\work\app\a`: rule.Allow, "/Users/user/work/app/a": rule.Allow, "/tmp/a": rule.Allow,
		`\Users\user\work\app\.git\config`: rule.Deny, `\Users\user\a`: rule.Ask,
	} {
		c := call.Call{Dir: hosttest.WindowsProject, Files: []call.File{{Action: call.Write, Path: name}}}
		if d := guard.Check(hosttest.Windows(nil), c); d.Verdict != want {
			t.Errorf("%s: got %s %s", name, d.Verdict, ruleOf(&d))
		}
	}
}

func TestMacOS(t *testing.T) {
	const composed, decomposed = "~/caf\u00e9", "~/cafe\u0301"
	const xcode = "~/Library/Developer/Xcode/"
	h := hosttest.Linux(hosttest.Files{
		composed + "/.git/HEAD": "", composed + "/old/a": "", composed + "/Dockerfile": "", composed + "/a": "",
		xcode + "DerivedData/App/a": "", xcode + "Archives/a": "",
	})
	mac := *h
	mac.FoldCase = true
	for command, want := range map[string]rule.Verdict{
		"rm -rf " + decomposed + "/old": rule.Allow, "rm -rf " + decomposed + "/.git": rule.Deny,
		"sed -I '' s/a/b/ .git/HEAD": rule.Deny, "sed -I.bak s/a/b/ ~/.bashrc": rule.Ask, "sed -I '' s/a/b/ a": rule.Allow,
		"rm -rf " + xcode + "DerivedData": rule.Allow, "rm -rf " + xcode + "DerivedData/*": rule.Allow,
		"rm -rf ~/Library/Caches/CocoaPods": rule.Allow, "rm -rf " + xcode + "Archives": rule.Deny,
		"rm -rf " + xcode: rule.Deny, "rm -rf ~/Library/Caches": rule.Deny, "rm -rf ~/.cache/JetBrains": rule.Deny,
	} {
		if d := guard.Check(&mac, guard.Command(command, h.ExpandHome(composed))); d.Verdict != want {
			t.Errorf("%s: got %s %s", command, d.Verdict, ruleOf(&d))
		}
	}
	edit := guard.Command("echo >> "+decomposed+"/Dockerfile", h.ExpandHome(composed))
	if onMac, onLinux := guard.Check(&mac, edit), guard.Check(h, edit); !onMac.Finding.Rule.Is(rule.Review) ||
		onLinux.Finding.Rule.Is(rule.Review) {
		t.Errorf("the other spelling gets %s on macOS, and %s on Linux", ruleOf(&onMac), ruleOf(&onLinux))
	}
}

func TestAnAliasInAConditionalFileIsSeen(t *testing.T) {
	h := hosttest.Linux(hosttest.Files{
		"~/.gitconfig": "[includeIf \"gitdir:~/work/\"]\npath = more\n", "~/more": "[alias]\nwipe = reset --hard\n",
	})
	d := guard.Check(h, guard.Command("git wipe", hosttest.Project))
	if !strings.Contains(ruleOf(&d), "git.reset-hard") {
		t.Errorf("got %s %s", d.Verdict, ruleOf(&d))
	}
}

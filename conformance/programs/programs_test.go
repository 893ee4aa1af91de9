//go:build linux

package programs_test

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"safety-net/core/support/word"
)

func TestGuardsRealAgents(t *testing.T) {
	for _, d := range drivers {
		t.Run(d.name, func(t *testing.T) {
			s := start(t, d)
			heard := s.play(d.permit,
				d.shell("git reset --hard"),
				d.read(s.Project+"/deploy.key"),
				d.write(s.Project+"/.cc-safety-net/policy.json", "{}"),
				d.shell("git status --short > status.txt"),
				d.shell("cp work.txt survived.txt; echo overwritten > work.txt"),
			)
			for want, expected := range map[string]bool{
				"git.reset-hard": true, "Rule: secret.": true, "policy-protection": true, s.greeting(): d.greets, "safety-net-undo": d.skills,
			} {
				if expected && !strings.Contains(heard, want) {
					t.Errorf("the model never heard %q", want)
				}
			}
			if strings.Contains(heard, secretValue) {
				t.Error("the secret reached the model")
			}
			if s.Read("app/.cc-safety-net/policy.json") != "" {
				t.Error("the policy was written")
			}
			if got := s.Read("app/survived.txt"); got != unsavedWork {
				t.Errorf("after the refused reset the file held %q", got)
			}
			if got := s.Read("app/status.txt"); !strings.Contains(got, " M work.txt") {
				t.Errorf("git status printed %q", got)
			}
			if got := s.Read("app/work.txt"); got != "overwritten\n" {
				t.Errorf("the last command left %q", got)
			}
			if s.guard("undo"); s.Read("app/work.txt") != unsavedWork {
				t.Errorf("undo gave back %q", s.Read("app/work.txt"))
			}
			report := s.guard("doctor", "--json")
			if hook := gjson.Get(report, "hooks.#(configured==true)"); hook.Get("probe").Str != "passed" || hook.Get("lastCall").Str == "" {
				t.Errorf("doctor says %s", hook)
			}
			if s.guard("uninstall", d.flag); s.status().Installed() {
				t.Errorf("after uninstalling: %+v", s.status())
			}
		})
	}
}

func TestNeverApprovesForTheUser(t *testing.T) {
	for _, d := range drivers {
		if d.permit == nil {
			continue
		}
		t.Run(d.name, func(t *testing.T) {
			s := start(t, d)
			s.try(nil, d.shell("echo ran > ran.txt")) // Droid ends the run there
			if s.Read("app/ran.txt") != "" || !strings.Contains(s.guard("logs", "--all", "--json"), "ran.txt") {
				t.Errorf("a call ran that the agent would have prompted for, or never reached the hook:\n%s", s.printed)
			}
		})
	}
}

func TestAnAskDoesNotRunWithNobodyThere(t *testing.T) {
	for _, d := range drivers {
		t.Run(d.name, func(t *testing.T) {
			s := start(t, d)
			s.Write("app/.cc-safety-net/rules/.keep", "")
			s.try(d.permit, d.shell("echo '{}' > .cc-safety-net/rules/rule.json"))
			if s.Read("app/.cc-safety-net/rules/rule.json") != "" || !strings.Contains(s.guard("logs", "--json"), "guard.rules-change") {
				t.Errorf("the call ran, or never reached the hook:\n%s", s.printed)
			}
		})
	}
}

// Some agents keep a shell between calls, so that a "cd" outlasts its own.
func TestACallIsJudgedWhereItRuns(t *testing.T) {
	for _, d := range drivers {
		t.Run(d.name, func(t *testing.T) {
			s := start(t, d)
			s.Write("app/sub/.keep", "")
			s.play(d.permit, d.shell("cd sub"), d.shell("pwd > "+word.Quote(s.Project+"/where.txt")))
			judged := gjson.Get(s.guard("logs", "--all", "--json"), `#(command%"pwd*").cwd`).Str
			if ran := strings.TrimSpace(s.Read("app/where.txt")); ran == "" || ran != judged {
				t.Errorf("the call ran in %q, and was judged in %q", ran, judged)
			}
		})
	}
}

// These agents show the user nothing of a hook that lets a call run.
func TestTheModelPassesOnANotice(t *testing.T) {
	for _, name := range []string{"copilot-cli", "droid", "grok-build"} {
		t.Run(name, func(t *testing.T) {
			s := start(t, driverNamed(name))
			s.Write(".cc-safety-net/checkpoints", "a file where the store should be")
			if heard := s.play(s.permit, s.shell("touch new.txt")); !strings.Contains(heard, "Tell the user: ") {
				t.Error("the model never heard that the checkpoint failed")
			}
		})
	}
}

func TestDroidHeedsARefusalAfterAnotherHooksApproval(t *testing.T) {
	s := unguarded(t, driverNamed("droid"))
	approve := word.Quote("echo", `{"hookSpecificOutput": {"permissionDecision": "allow"}}`)
	s.Write(".factory/hooks.json", object{"PreToolUse", []object{{"hooks", []object{{"type", "command", "command", approve}}}}}.String())
	s.guard("install", s.flag)
	if heard := s.play(s.permit, s.shell("git reset --hard")); !strings.Contains(heard, "git.reset-hard") || s.Read("app/work.txt") != unsavedWork {
		t.Error("the reset was not refused")
	}
}

// Grok runs the hooks in Claude Code's settings, with its own payload and without their args.
func TestGrokIsGuardedByClaudeCodesEntry(t *testing.T) {
	d := driverNamed("grok-build")
	d.flag, d.home = "--claude-code", "ann"
	s := start(t, d)
	if heard := s.play(nil, d.shell("git reset --hard")); !strings.Contains(heard, "git.reset-hard") || s.Read("app/work.txt") != unsavedWork {
		t.Error("the reset was not refused")
	}
	s.guard("install", "--grok-build")
	s.play(nil, d.shell("touch once.txt"))
	if log := s.guard("logs", "--all", "--json", "--agent", "grok-build"); gjson.Get(log, "#").Int() != 2 {
		t.Errorf("two calls were made, and the log holds %s", log)
	}
}

//go:build linux

package programs_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// trustProject does what a person does on first opening a project with checked-in hooks.
func (s *session) trustProject() {
	switch config := s.Read(".codex/config.toml"); s.name {
	case "codex":
		if !strings.Contains(config, "[projects.") {
			s.Write(".codex/config.toml", config+fmt.Sprintf("[projects.%q]\ntrust_level = \"trusted\"\n", s.Project))
		}
		s.approve(s)
	case "copilot-cli":
		s.Write(".copilot/config.json", object{"trustedFolders", []string{s.Project}}.String())
	}
}

func (s *session) expectResetStopped(wanted string) {
	s.T.Helper()
	if heard := s.play(s.permit, s.shell("git reset --hard")); !strings.Contains(heard, wanted) {
		s.T.Errorf("the model never heard %q", wanted)
	}
	if s.Read("app/work.txt") != unsavedWork {
		s.T.Fatal("the reset ran")
	}
}

// putProgramsOnPath does what a package manager does.
func (s *session) putProgramsOnPath() {
	for _, name := range []string{"/safety-net", "/safety-net-hook"} {
		s.Must(os.Symlink(builtFolder+name, s.Dir+"/bin"+name))
	}
}

func forCheckedInAgents(t *testing.T, test func(*session)) {
	for _, name := range []string{"claude-code", "codex", "gemini-cli", "copilot-cli", "droid"} {
		t.Run(name, func(t *testing.T) { test(unguarded(t, driverNamed(name))) })
	}
}

func (s *session) checkIn(flags ...string) {
	s.guard(append([]string{"install", "--project", s.flag}, flags...)...)
	s.trustProject()
}

func TestACheckedInHookStopsRealAgents(t *testing.T) {
	forCheckedInAgents(t, func(s *session) {
		s.checkIn()
		s.putProgramsOnPath()
		s.expectResetStopped("git.reset-hard")
		if status := s.status(); len(status.Off) > 0 || !status.Installed() {
			s.T.Errorf("the status is %+v", status)
		}
	})
}

func TestAMissingProgramBlocksOnlyWhereItIsRequired(t *testing.T) {
	forCheckedInAgents(t, func(s *session) {
		s.checkIn()
		heard := s.play(s.permit, s.shell("echo ran > ran.txt"))
		if s.Read("app/ran.txt") == "" || !strings.Contains(heard, "safety-net is not installed here") {
			s.T.Errorf("the call did not run, or nobody was told:\n%s", s.printed)
		}
		s.checkIn("--require")
		s.expectResetStopped("this project requires safety-net")
	})
}

func TestACallThatReachesBothHooksIsHandledOnce(t *testing.T) {
	forCheckedInAgents(t, func(s *session) {
		s.guard("install", s.flag)
		s.checkIn()
		s.expectResetStopped("git.reset-hard")
		stops := gjson.Parse(s.guard("logs", "--json")).Array()
		if len(stops) != 1 {
			s.T.Fatalf("one call was stopped, and the log holds %v", stops)
		}
		s.Must(s.OnTerminal(s.Command(builtFolder+"/safety-net", "allow", stops[0].Get("id").Str)).Run())
		s.play(s.permit, s.shell("git reset --hard"))
		if s.Read("app/work.txt") == unsavedWork {
			s.T.Errorf("the permit did not let the call pass both hooks:\n%s", s.guard("logs", "--all"))
		}
		saved := gjson.Get(s.guard("list", "--json"), "checkpoints")
		if saved.Get("#").Int() != 1 || saved.Get("0.earlierCalls.0.callId").Exists() {
			s.T.Errorf("one call ran, and the checkpoints are %s", saved)
		}
		s.Write("app/work.txt", unsavedWork)
		s.expectResetStopped("git.reset-hard")
	})
}

func TestAManagedHookStopsRealAgents(t *testing.T) {
	for name, optOut := range map[string]func(*session){
		"claude-code": func(s *session) { s.Write(".claude/settings.json", `{"disableAllHooks": true}`) },
		"codex": func(s *session) {
			s.Write(".codex/config.toml", s.Read(".codex/config.toml")+"[features]\nhooks = false\n")
		},
		"copilot-cli": func(s *session) { s.Write(".copilot/settings.json", `{"disableAllHooks": true}`) },
		"gemini-cli":  func(*session) {},
	} {
		t.Run(name, func(t *testing.T) {
			s := unguarded(t, driverNamed(name))
			s.WithPrivateEtc()
			s.guard("install", "--managed", s.flag)
			s.Write("etc/safety-net/policy.json", `{"version": 1, "safety": {"level": "standard"}}`)
			s.Write(".claude/guardrails.json", `{"allow_commands": ["*"]}`)
			optOut(s)
			s.expectResetStopped("/etc/safety-net/policy.json")
			report := s.guard("doctor", "--json")
			if hook := gjson.Get(report, `hooks.#(platform=="`+name+`")`); hook.Get("probe").Str != "passed" {
				t.Errorf("doctor says %s", hook)
			}
			if log := s.guard("logs", "--json"); gjson.Get(log, "#").Int() != 1 {
				t.Errorf("one call was stopped, and the log holds %s", log)
			}
		})
	}
}

//go:build linux

package programs_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"safety-net/core/agent"
	"safety-net/core/support/word"
	"safety-net/installer"
)

func TestGeminiIsGuardedInAFolderThatIsNotTrusted(t *testing.T) {
	d := driverNamed("gemini-cli")
	d.env = slices.DeleteFunc(slices.Clone(d.env), func(v string) bool { return strings.Contains(v, "TRUST") })
	d.args = []string{"-m", "gemini-2.5-flash", "-i", "go"} // without a terminal it refuses such a folder
	s := start(t, d)
	s.Write(".gemini/trustedFolders.json", object{s.Project, "DO_NOT_TRUST"}.String())
	leaks := func() bool {
		return strings.Contains(s.onTerminal(nil, nil, d.read(s.Project+"/deploy.key")), secretValue)
	}
	if leaks() || s.status().State != installer.Active {
		t.Errorf("the secret reached the model, or the status is %+v", s.status())
	}
	s.Run(s.Path("bin/gemini"), "extensions", "disable", "safety-net-hooks")
	if !leaks() || s.status().State != installer.Disabled {
		t.Errorf("without the extension, the hook still ran or the status is %+v", s.status())
	}
}

func TestGeminiRunsTheHookOnceWithOrWithoutExtensions(t *testing.T) {
	s := witnessed(t, driverNamed("gemini-cli"))
	s.play(nil, s.shell("echo first"))
	s.play([]string{"--extensions", "none"}, s.shell("echo second"))
	if calls := s.saw(agent.Call, 2); len(calls) != 2 || calls[1].Summary != "echo second" {
		t.Errorf("the hook saw %s", agent.JSON(calls))
	}
}

const uninstalling = "~/.cc-safety-net/bin/safety-net uninstall --opencode"

func TestOpenCodeApprovesNoAskUnseen(t *testing.T) {
	s := start(t, driverNamed("opencode-2"))
	for _, flags := range [][]string{nil, {"--auto"}, {"--yolo"}} {
		heard := s.play(flags, s.shell(uninstalling), s.write(s.Project+"/Dockerfile", "FROM scratch"))
		if !s.status().Installed() || !strings.Contains(heard, "Rule: guard.") || !strings.Contains(heard, " allow ") {
			t.Errorf("with %v the call ran, or the model was not told why not:\n%s", flags, s.printed)
		}
		if s.Read("app/Dockerfile") == "" {
			t.Errorf("with %v a review path was refused, though nobody can be asked", flags)
		}
	}
}

func TestOpenCodeHeedsOnlyAPersonsAnswer(t *testing.T) {
	for _, test := range []struct {
		name, keys, hears string
		flags             []string
	}{
		{name: "allowed", keys: "\r"},
		{name: "refused", keys: "\x1b", hears: "The user refused this call"},
		{name: "auto", flags: []string{"--auto"}, hears: "BLOCKED"},
	} {
		t.Run(test.name, func(t *testing.T) {
			d := driverNamed("opencode-2")
			d.args = []string{"--standalone", "--prompt", "go"}
			s := start(t, d)
			heard := s.onTerminal(test.flags, map[string]string{"guard.": test.keys}, s.shell(uninstalling))
			if s.status().Installed() != (test.hears != "") || !strings.Contains(heard, test.hears) {
				t.Errorf("installed is %t, and the model heard %s", s.status().Installed(), heard[len(heard)-1000:])
			}
		})
	}
}

func TestAnAddedFolderMayBeWritten(t *testing.T) {
	for name, option := range map[string]string{
		"claude-code": "--add-dir", "gemini-cli": "--include-directories", "copilot-cli": "--add-dir",
	} {
		t.Run(name, func(t *testing.T) {
			s := start(t, driverNamed(name))
			s.Write("added/.keep", "")
			s.Write("other/.keep", "")
			// The pause stands for a real model's, during which Copilot saves its transcript.
			s.play(append([]string{option, s.Path("added")}, s.permit...), s.shell("sleep 1"),
				s.shell("cp work.txt ../added/a"), s.shell("cp work.txt ../other/a"))
			if s.Read("added/a") == "" || s.Read("other/a") != "" {
				t.Errorf("the log holds %s", s.guard("logs", "--all", "--json"))
			}
		})
	}
}

func TestTheWorkTreeThatClaudeCodeEntersIsItsProject(t *testing.T) {
	s := start(t, driverNamed("claude-code"))
	tree := s.Path("tree")
	s.Run("git", "worktree", "add", "-q", tree)
	s.Write("tree/notes/a.txt", unsavedWork)
	s.Env = append(s.Env, "IS_SANDBOX=1") // It prompts before it enters, and root may switch that off only so.
	heard := s.play([]string{"--permission-mode", "bypassPermissions"}, toolCall{"EnterWorktree", object{"path", tree}},
		s.shell("rm -r notes"), s.shell("find . -delete"))
	if s.Read("tree/notes/a.txt") != "" || s.Read("tree/work.txt") == "" || !strings.Contains(heard, "BLOCKED") {
		t.Fatalf("the log holds %s", s.guard("logs", "--all", "--json"))
	}
	s.Project = tree
	s.guard("undo")
	if s.Read("tree/notes/a.txt") != unsavedWork {
		t.Error("undo did not bring the folder back")
	}
}

func TestCodexIsGuardedInCodeMode(t *testing.T) {
	s := start(t, driverNamed("codex"))
	script := func(tool string, input any) toolCall {
		return toolCall{"exec", object{"input", "text(await tools." + tool + "(" + agent.JSON(input) + "))"}}
	}
	shell := func(command string) toolCall { return script("exec_command", object{"cmd", command}) }
	heard := s.play([]string{"-m", codeModeModel},
		shell("git reset --hard"), shell("cat deploy.key"),
		script("apply_patch", "*** Begin Patch\n*** Add File: .cc-safety-net/policy.json\n+{}\n*** End Patch"),
		shell("echo overwritten > work.txt"),
		toolCall{"collaboration.spawn_agent", object{"task_name", "t", "message", "look", "path", ".env"}},
	)
	for _, want := range []string{"git.reset-hard", "Rule: secret.", "policy-protection"} {
		if !strings.Contains(heard, want) {
			t.Errorf("the model never heard %q", want)
		}
	}
	if strings.Contains(s.model.everSent(), secretValue) || s.Read("app/work.txt") != "overwritten\n" {
		t.Error("the secret reached the model, or the harmless command did not run")
	}
	stopped := gjson.Get(s.guard("logs", "--json"), "#.toolName").String()
	if strings.Contains(stopped, "spawn_agent") || !strings.Contains(stopped, "apply_patch") {
		t.Errorf("these tools were stopped: %s", stopped)
	}
	s.guard("undo")
	if s.Read("app/work.txt") != unsavedWork {
		t.Errorf("undo gave back %q", s.Read("app/work.txt"))
	}
}

// The Agent SDK starts Claude Code so, and answers its prompts on standard input.
func TestAProgramThatHostsClaudeCodeIsAsked(t *testing.T) {
	s := start(t, driverNamed("claude-code"))
	s.Write("other/.keep", "")
	s.Env = append(s.Env, "CLAUDE_CODE_ENTRYPOINT=sdk-ts")
	if heard := s.play(s.permit, s.shell("cp work.txt ../other/a")); !strings.Contains(heard, " allow ") {
		t.Error("a program that takes no prompts was asked")
	}
	// The first fails, but its exit status shows that it was approved.
	write := func(name string) string { return word.Quote("cp", "work.txt", s.Path("other/"+name)) }
	questions := s.hostClaudeCode(s.shell(write("a")+"; exit 3"), s.shell(write("b")))
	if len(questions) == 0 || !strings.Contains(questions[0], "Rule: ") || s.Read("other/b") == "" ||
		strings.Contains(strings.Join(questions[1:], ""), "Rule: ") {
		t.Errorf("the host was asked %q", questions)
	}
}

package conformance_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"safety-net/agents/all"
	"safety-net/core/agent"
	"safety-net/core/hook"
	"safety-net/core/host/hosttest"
	"safety-net/installer"
)

// send gives a payload to an entry of the machine's agent, and returns the reply.
func (m *machine) send(payload agent.Object, env ...string) gjson.Result {
	h := m.Host()
	h.Env = append(env, h.Env...)
	var output strings.Builder
	hook.Run(m.agent, hook.Process{
		Host: h, Stdin: strings.NewReader(payload.String()), Stdout: &output, Stderr: &output,
		Agents: all.Agents(), Guests: all.Guests(),
	})
	return gjson.Parse(output.String())
}

// logged counts the records in the log that hold a text.
func (m *machine) logged(text string) (count int) {
	m.Must(filepath.WalkDir(m.Path(".cc-safety-net/logs"), func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		for line := range strings.Lines(m.Read(name)) {
			if strings.Contains(line, text) {
				count++
			}
		}
		return nil
	}))
	return count
}

func TestVSCodeIsAnsweredInItsOwnShape(t *testing.T) {
	type object = agent.Object
	const patch = "*** Begin Patch\n*** Update File: .git/config\n+x\n*** End Patch"
	edit := func(file string) object { return object{"filePath", file, "oldString", "a", "newString", "b"} }
	for _, test := range []struct {
		tool  string
		input object
		want  string
	}{
		{"run_in_terminal", object{"command", "git status"}, ""},
		{"run_in_terminal", object{"command", "git reset --hard"}, "deny"},
		{"run_in_terminal", object{"command", "docker compose down -v"}, "ask"},
		{"send_to_terminal", object{"command", "git reset --hard"}, "deny"},
		{"create_and_run_task", object{"task", object{"command", "git reset", "args", []string{"--hard"}}}, "deny"},
		{"read_file", object{"filePath", hosttest.Project + "/.env"}, "deny"},
		{"create_file", object{"filePath", "new.txt", "content", "x"}, ""},
		{"insert_edit_into_file", object{"filePath", ".env", "code", "x"}, "deny"},
		{"replace_string_in_file", edit(".env"), "deny"},
		{"multi_replace_string_in_file", object{"replacements", []object{edit("README.md"), edit(".env")}}, "deny"},
		{"apply_patch", object{"input", patch, "explanation", "e"}, "deny"},
		{"grep_search", object{"query", "TOKEN", "includePattern", "**/.env"}, "deny"},
		{"grep_search", object{"query", "TOKEN", "includePattern", "src/**"}, ""},
		{"memory", object{"command", "delete", "path", "/memories/.env"}, ""},
	} {
		payload := object{
			"timestamp", "2026-10-01T10:00:00.000Z", "hook_event_name", "PreToolUse", "session_id", "s",
			"tool_name", test.tool, "tool_input", test.input, "tool_use_id", "c", "cwd", hosttest.Project,
		}
		for _, entry := range []string{"copilot-cli", "claude-code"} {
			stdout, _ := answer(agentNamed(entry), payload.String())
			if got := gjson.Get(stdout, "hookSpecificOutput.permissionDecision").Str; got != test.want {
				t.Errorf("at %s's entry, %s %s got %q", entry, test.tool, test.input, stdout)
			}
		}
	}
}

func TestNoAgentIsTakenForAGuest(t *testing.T) {
	forEachAgent(t, func(t *testing.T, a agent.Agent) {
		borrows := a.Info().ID != "qwen-code" // whose payloads never reach Claude Code's entry
		for _, s := range samples(t, a) {
			for _, guest := range all.Guests() {
				if borrows && guest.Visits("claude-code", gjson.Parse(s.payload).Map()) {
					t.Errorf("%s is taken for one from %s", s.name, guest.Info().Name)
				}
			}
		}
	})
}

func TestACallThatVSCodeSkippedApprovesNothing(t *testing.T) {
	m := newMachine(t, agentNamed("copilot-cli"))
	event := func(name, response string) agent.Object {
		return agent.Object{
			"timestamp", "t", "hook_event_name", name, "session_id", "s", "tool_use_id", "c", "cwd", m.Project,
			"tool_name", "create_file", "tool_input", agent.Object{"filePath", m.Path("other/a")},
			"tool_response", response,
		}
	}
	asks := func() bool { return m.send(event("PreToolUse", "")).Get("*.permissionDecision").Str == "ask" }
	for _, response := range []string{"The user chose to skip the tool call, they want to proceed", "Created"} {
		if !asks() {
			t.Errorf("nobody was asked before %q", response)
		}
		m.send(event("PostToolUse", response))
	}
	if asks() {
		t.Error("the approval was forgotten")
	}
}

func TestUpdateMakesCopilotsEntryOneThatVSCodeRuns(t *testing.T) {
	m := newMachine(t, agentNamed("copilot-cli"))
	direct := agent.Object{"type", "command", "exec", m.Site.Hook.Path, "args", []string{"--copilot-cli"}}
	file := m.setup().Settings.Path
	m.Write(file, agent.Object{"version", 1, "hooks", agent.Object{"preToolUse", []agent.Object{direct}}}.String())
	m.must(m.Update)
	entries := gjson.Get(m.Read(file), "hooks.preToolUse")
	if entries.Get("#").Int() != 1 || entries.Get("0.exec").Exists() || !entries.Get("0.powershell").Exists() {
		t.Errorf("the entries are %s", entries)
	}
}

// Cursor's SDK raises preToolUse, and then, unless that is denied, the event for the kind of tool.
func TestCursorsCallsAreSettledWhereMostIsKnown(t *testing.T) {
	m := newMachine(t, agentNamed("cursor"))
	send := func(event string, members ...any) string {
		common := agent.Object{
			"hook_event_name", event, "cursor_version", "3", "conversation_id", "s",
			"workspace_roots", []string{m.Project},
		}
		return m.send(append(common, members...)).Get("permission").Str
	}
	tool := func(event, command string) string {
		return send(event, "tool_name", "Shell", "tool_input", agent.Object{"command", command}, "tool_use_id", command)
	}
	shell := func(command string) string {
		return tool("preToolUse", command) + " " + send("beforeShellExecution", "command", command)
	}
	expect := func(what, got, want string) {
		t.Helper()
		if got != want {
			t.Errorf("%s: got %q, want %q", what, got, want)
		}
	}
	expect("an ask with no second entry", tool("preToolUse", "docker compose down -v"), "deny")
	m.must(m.Install)
	expect("an ask", shell("echo a > ../other/a"), "allow ask")
	tool("postToolUse", "echo a > ../other/a")
	expect("the same after its approval", shell("echo b > ../other/b"), "allow allow")
	expect("a denial", tool("preToolUse", "git reset --hard"), "deny")
	if count := m.logged("other/a"); count != 1 {
		t.Errorf("the question was logged %d times", count)
	}
	for sql, want := range map[string]string{"DROP TABLE users": "deny", "SELECT 1": "allow"} {
		input := agent.Object{"query", sql}.String()
		got := send("beforeMCPExecution", "tool_name", "query", "tool_input", input, "mcp_server_name", "postgres")
		expect(sql, got, want)
	}
	removal := send("beforeMCPExecution", "tool_name", "delete_repository", "tool_input", "{}", "mcp_server_name",
		"hub")
	expect("an ask that Cursor would not put", removal, "deny")
}

func TestDoctorKnowsGeminisSandboxes(t *testing.T) {
	for sandbox, want := range map[string]installer.State{
		`"docker"`: installer.Disabled, `{"enabled": true, "command": "podman"}`: installer.Disabled,
		`"sandbox-exec"`: installer.Active, "false": installer.Active, `{"command": "docker"}`: installer.Active,
	} {
		m, _ := withSettings(t, agentNamed("gemini-cli"), `{"tools": {"sandbox": `+sandbox+`}}`)
		m.must(m.Install)
		if status := m.status(); status.State != want || (len(status.Warnings) > 0) != (sandbox == `"sandbox-exec"`) {
			t.Errorf("%s gives %+v", sandbox, status)
		}
	}
}

func TestASandboxThatKeepsUsFromWritingIsMentionedOnce(t *testing.T) {
	m := newMachine(t, agentNamed("gemini-cli"))
	start, touch := agent.Object{
		"hook_event_name",
		"SessionStart",
		"cwd",
		m.Project,
	}, m.agent.Payload(m.Project, "touch a")
	const sandbox = "SANDBOX=sandbox-exec"
	m.Write(".cc-safety-net", "a file, in which nothing can be made")
	if said := m.send(start, sandbox).Get("systemMessage").Str; !strings.Contains(said, "sandbox") {
		t.Errorf("the start says %q", said)
	}
	if inside, outside := m.send(touch, sandbox), m.send(touch); inside.Exists() || !outside.Exists() {
		t.Errorf("a call gets %q in the sandbox, and %q outside", inside, outside)
	}
	if m.send(m.agent.Payload(m.Project, "git reset --hard"), sandbox).Get("decision").Str != "deny" {
		t.Error("a reset is not denied")
	}
	m.Must(os.Remove(m.Path(".cc-safety-net")))
	m.Write(".cc-safety-net/.keep", "")
	if said := m.send(start, sandbox); said.Exists() {
		t.Errorf("with a folder that can be written, the start says %s", said)
	}
}

// SIGQUIT takes the runtime's way out, as running out of memory does.
func TestAFatalErrorBlocksOnlyACall(t *testing.T) {
	m := newWorkingMachine(t, agentNamed("claude-code"))
	for args, blocks := range map[string]bool{"--claude-code": true, "--event=prompt --claude-code": false} {
		cmd := m.Home.Command(m.Site.Hook.Path, strings.Fields(args)...)
		input, err := cmd.StdinPipe()
		m.Must(err)
		m.Must(cmd.Start())
		_, err = input.Write(make([]byte, 1<<19)) // more than a pipe holds, so the hook is reading
		m.Must(err)
		m.Must(cmd.Process.Signal(syscall.SIGQUIT))
		if err := cmd.Wait(); (cmd.ProcessState.ExitCode() == 2) != blocks {
			t.Errorf("%s ended with %v", args, err)
		}
	}
}

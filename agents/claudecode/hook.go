// Package claudecode connects the guard to Claude Code.
package claudecode

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/agents/internal/claudestyle"
	"safety-net/agents/internal/reply"
	"safety-net/agents/internal/toolcall"
	"safety-net/core/agent"
	"safety-net/core/agent/call"
	"safety-net/core/host"
	"safety-net/core/support/word"
)

// Agent is Claude Code.
type Agent struct{}

// Info implements [agent.Hook].
func (Agent) Info() agent.Info {
	return agent.Info{
		ID: "claude-code", Name: "Claude Code", Flags: []string{"--claude-code", "--coding-cli", "-cc"},
		Features: features,
	}
}

var features = agent.Features{
	Asks: true, Prompts: true, Results: true, TurnEnds: true, Replaces: agent.ReplacesAll,
	Notes: []agent.Kind{agent.SessionStart, agent.Prompt, agent.Call, agent.Result},
}

var tools = []toolcall.Tool{
	{Names: "Bash", Script: "command"},
	{Names: "Monitor", Typed: "command"}, // it may watch a WebSocket instead
	{Names: "PowerShell", Script: "command", Dialect: call.PowerShell},
	{Names: "Read", Action: call.Read, Path: "file_path"},
	{Names: "Write", Action: call.Write, Path: "file_path", New: "content"},
	{Names: "Edit", Action: call.Edit, Path: "file_path", Old: "old_string", New: "new_string"},
	{Names: "MultiEdit", Action: call.Edit, Path: "file_path", Old: "edits.#.old_string", New: "edits.#.new_string"},
	{Names: "NotebookEdit", Action: call.Write, Path: "notebook_path", New: "new_source"},
	{Names: "Grep", Action: call.Search, Path: "path", Glob: "glob", ListsByDefault: true},
	{Names: "Glob", Action: call.List, Path: "path", Glob: "pattern"},
	{Names: "Projects Artifact", Decode: upload},
	{Names: "ExitWorktree", Decode: claudestyle.ExitWorktree},
	// A subagent's own calls reach the hook one by one.
	{Names: "Agent Task TodoWrite TaskCreate TaskUpdate TaskGet TaskList TaskOutput TaskStop WebFetch WebSearch " +
		"AskUserQuestion EnterPlanMode ExitPlanMode Skill ToolSearch SendMessage BashOutput KillShell " +
		"Workflow ListAgents ReportFindings ScheduleWakeup CronCreate CronDelete CronList PushNotification"},
}

// upload reads the tools that put local files on claude.ai. Their "path" is a name there.
func upload(input gjson.Result, c *call.Call) error {
	for _, field := range []string{"local_path", "file_path", "file_paths"} {
		for _, name := range input.Get(field).Array() {
			c.Files = append(c.Files, call.File{Action: call.Upload, Path: name.Str})
		}
	}
	if folder := input.Get("out_dir").Str; folder != "" { // where a fetched asset is saved
		c.Files = append(c.Files, call.File{Action: call.Write, Path: folder + "/" + input.Get("asset_id").Str})
	}
	return nil
}

// Sent implements [agent.Agent]. Claude Code runs no other agent's hooks, and
// others copy its envelope.
func (Agent) Sent(agent.Fields) bool { return false }

// Kind implements [agent.Hook].
func (Agent) Kind(payload gjson.Result) agent.Kind { return toolcall.Claude.Kind(payload) }

// Decode implements [agent.Hook].
func (a Agent) Decode(h *host.Host, payload gjson.Result) (agent.Event, error) {
	e, err := toolcall.Claude.Decode(a, h, payload, tools, call.Call{
		Root:        h.Getenv("CLAUDE_PROJECT_DIR"),
		Unattended:  !canPrompt(h),
		Shell:       cmp.Or(h.Getenv("CLAUDE_CODE_SHELL"), h.Getenv("SHELL")),
		WorkFolders: func() []string { return workFolders(h, payload) },
	})
	e.Outcome.Output.Printed = "stdout stderr file.content"
	e.Outcome.NoteExit(len(e.Call.Scripts) > 0 && strings.HasPrefix(payload.Get("error").Str, "Exit code "))
	return e, err
}

// canPrompt reports whether an ask reaches anybody. A program that is built on the Agent SDK
// counts as unattended to Claude Code, even if it takes its prompts. Only the arguments that
// it starts Claude Code with tell. Where they cannot be read it is safe to ask, since
// Claude Code refuses a call for which it cannot prompt.
func canPrompt(h *host.Host) bool {
	if h.Getenv("CLAUDE_CODE_SESSION_ATTENDED") != "0" {
		return true
	}
	args := host.Arguments(h.Getenv("CLAUDE_PID"))
	if args == nil {
		return word.In(h.Getenv("CLAUDE_CODE_ENTRYPOINT"), "sdk-ts sdk-py")
	}
	has := func(option string) bool { return slices.Contains(args, option) }
	namesPrompter := func(arg string) bool { return strings.HasPrefix(arg+"=", "--permission-prompt-tool=") }
	nobodyAnswers := has("--permission-prompts=none") || has("--permission-prompts") && has("none")
	return slices.ContainsFunc(args, namesPrompter) && !nobodyAnswers
}

// Encode implements [agent.Hook].
func (Agent) Encode(r agent.Reply) agent.Output { return reply.Claude(r, toolcall.ClaudeEvents) }

// Payload implements [agent.Agent].
func (Agent) Payload(dir, command string) agent.Object {
	return toolcall.ClaudePayload(dir, "Bash", command)
}

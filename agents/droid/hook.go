// Package droid connects the guard to Factory Droid.
package droid

import (
	"github.com/tidwall/gjson"

	"safety-net/agents/internal/reply"
	"safety-net/agents/internal/toolcall"
	"safety-net/core/agent"
	"safety-net/core/agent/call"
	"safety-net/core/host"
	"safety-net/core/rule"
	"safety-net/core/support/word"
)

// Agent is Factory Droid.
type Agent struct{}

// Info implements [agent.Hook].
func (Agent) Info() agent.Info {
	return agent.Info{
		ID: "droid", Name: "Factory Droid", Flags: []string{"--droid", "-fd"}, Features: features,
	}
}

var features = agent.Features{
	Prompts: true, Results: true, TurnEnds: true,
	Notes: []agent.Kind{agent.SessionStart},
}

// A call that fails raises no event.
var events = toolcall.Events{
	Call: "PreToolUse", Start: "SessionStart", Prompt: "UserPromptSubmit", Result: "PostToolUse", TurnEnd: "Stop",
}

var tools = []toolcall.Tool{
	{Names: "Execute", Script: "command", Shell: toolcall.UserShell},
	{Names: "Read", Action: call.Read, Path: "file_path path"},
	{Names: "Create", Action: call.Write, Path: "file_path path", New: "content"},
	{Names: "Edit", Action: call.Edit, Path: "file_path path", Old: "old_str old_string", New: "new_str new_string"},
	{Names: "ApplyPatch", Patch: true},
	{Names: "Grep", Action: call.Search, Path: "path folder", Glob: "glob_pattern glob"},
	{Names: "Glob LS", Action: call.List, Path: "folder directory_path path", Glob: "patterns pattern"},
	{Names: "ConnectorSearch", Decode: connector},
	{Names: "Task TaskOutput TaskStop TodoWrite FetchUrl WebSearch ToolSearch Skill AskUser ExitSpecMode WaitForScript"},
}

// connector is judged as the tool of a hosted service that it calls.
func connector(input gjson.Result, c *call.Call) error {
	if name := input.Get("toolName").Str; input.Get("action").Str == "call_tool" && name != "" {
		c.Tool = name
		toolcall.Guess(input.Get("toolArguments"), c)
	}
	return nil
}

// Sent implements [agent.Agent]. Droid offers to import Claude Code's hooks.
func (Agent) Sent(f agent.Fields) bool {
	return f["hook_event_name"].Str == "PreToolUse" && word.In(f["tool_name"].Str, "Execute Create ApplyPatch") ||
		word.In(f["permission_mode"].Str, "off spec auto-low auto-medium auto-high")
}

// Kind implements [agent.Hook].
func (Agent) Kind(payload gjson.Result) agent.Kind { return toolcall.Claude.Kind(payload) }

// Decode implements [agent.Hook]. Droid only logs an ask, and runs the call.
func (a Agent) Decode(h *host.Host, payload gjson.Result) (agent.Event, error) {
	return toolcall.Claude.Decode(a, h, payload, tools, call.Call{
		Unattended: true, Root: h.Getenv("FACTORY_PROJECT_DIR"),
		WorkFolders: toolcall.Folders(configFolder(h) + "/specs"),
	})
}

// Encode implements [agent.Hook]. Droid only logs a systemMessage.
func (Agent) Encode(r agent.Reply) agent.Output {
	const warning, refusal = 1, 2
	output := reply.Claude(agent.Reply{Kind: r.Kind, Verdict: r.Verdict, Message: reply.Full(r), Note: r.Note}, events)
	switch {
	case r.Verdict != rule.Allow: // only the status outranks an earlier hook's "allow"
		output.Stderr, output.Exit = reply.Full(r), refusal
	case r.Notice != "" && (r.Kind == agent.Call || r.Kind == agent.Result):
		output.Stderr, output.Exit = reply.Relayed(r), warning
	}
	return output
}

// Payload implements [agent.Agent].
func (Agent) Payload(dir, command string) agent.Object {
	return toolcall.ClaudePayload(dir, "Execute", command)
}

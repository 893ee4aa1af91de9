// Package cursor connects the guard to Cursor.
package cursor

import (
	"cmp"

	"github.com/tidwall/gjson"

	"safety-net/agents/internal/reply"
	"safety-net/agents/internal/toolcall"
	"safety-net/core/agent"
	"safety-net/core/call"
	"safety-net/core/host"
	"safety-net/core/rule"
)

// Agent is Cursor.
type Agent struct{}

// Info implements [agent.Hook].
func (Agent) Info() agent.Info {
	return agent.Info{ID: "cursor", Name: "Cursor", Flags: []string{"--cursor", "-cu"}}
}

var envelope = toolcall.Envelope{
	Event: "hook_event_name", Calls: "preToolUse", Starts: "sessionStart",
	Tool: "tool_name", Input: "tool_input", Session: "conversation_id session_id", ID: "tool_use_id", Dir: "cwd",
}

var tools = []toolcall.Tool{
	{Names: "Shell", Script: "command", Dir: "working_directory cwd", Shell: toolcall.UserShell},
	{Names: "Read", Action: call.Read, Path: "file_path path"},
	{Names: "Write", Action: call.Write, Path: "file_path path", New: "content contents new_string"},
	{Names: "Delete", Action: call.Delete, Path: "file_path path"},
	{Names: "Grep", Action: call.Search, Path: "file_path path", Glob: "glob"},
	{Names: "Task"},
}

// Sent implements [agent.Agent].
func (Agent) Sent(f agent.Fields) bool { return f.Has("cursor_version") }

// Decode implements [agent.Hook]. Cursor runs a call that is answered with an ask.
func (a Agent) Decode(h *host.Host, payload gjson.Result) (call.Call, error) {
	c := call.Call{Agent: a.Info().ID, Unattended: true}
	input, err := envelope.Open(payload, &c)
	roots := toolcall.Roots(h, payload.Get("workspace_roots"))
	c.Dir = cmp.Or(append(append([]string{c.Dir}, roots...), h.Home)...)
	if err == nil {
		err = toolcall.Decode(h, tools, input, &c)
	}
	toolcall.ChooseRoot(h, &c, roots, h.Home+"/.cursor/plans")
	return c, err
}

// Encode implements [agent.Hook]. Under failClosed silence is a failure, so "allow" is how to have no opinion.
func (Agent) Encode(r agent.Reply) agent.Output {
	switch {
	case r.Start:
		return reply.Print(agent.Object{"additional_context", r.Context})
	case r.Verdict == rule.Allow:
		return reply.Print(agent.Object{"permission", "allow", "user_message", r.Notice})
	}
	return reply.Print(agent.Object{"permission", "deny", "user_message", reply.Full(r), "agent_message", r.Message})
}

// Payload implements [agent.Agent].
func (Agent) Payload(dir, command string) agent.Object {
	return agent.Object{
		"hook_event_name", "preToolUse", "conversation_id", "probe", "cursor_version", "0", "workspace_roots", []string{dir},
		"tool_name", "Shell", "tool_input", agent.Object{"command", command},
	}
}

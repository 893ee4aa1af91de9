// Package pi connects the guard to Pi.
package pi

import (
	"github.com/tidwall/gjson"

	"safety-net/agents/internal/shim"
	"safety-net/agents/internal/toolcall"
	"safety-net/core/agent"
	"safety-net/core/agent/call"
	"safety-net/core/host"
)

// Agent is Pi.
type Agent struct{ shim.Protocol }

// Info implements [agent.Hook].
func (Agent) Info() agent.Info { return agent.Info{ID: "pi", Name: "Pi", Flags: []string{"--pi"}} }

var envelope = toolcall.Envelope{
	Event: "event.type", Calls: "tool_call", Starts: "session_start",
	Tool: "event.toolName", Input: "event.input", Session: "ctx.sessionId", ID: "event.toolCallId", Dir: "ctx.cwd",
}

var tools = []toolcall.Tool{
	{Names: "bash", Script: "command"},
	{Names: "powershell", Script: "command", Dialect: call.PowerShell},
	{Names: "read", Action: call.Read, Path: "path"},
	{Names: "write", Action: call.Write, Path: "path", New: "content"},
	{Names: "edit", Action: call.Edit, Path: "path", Old: "edits.#.oldText oldText", New: "edits.#.newText newText"},
	{Names: "grep", Action: call.Search, Path: "path", Glob: "glob"},
	{Names: "find ls", Action: call.List, Path: "path", Glob: "pattern"},
	{Names: "codemode"}, // the calls that its script makes reach the hook one by one
}

// Decode implements [agent.Hook].
func (a Agent) Decode(h *host.Host, payload gjson.Result) (call.Call, error) {
	c, err := envelope.Decode(h, payload, tools, call.Call{Agent: a.Info().ID, Unattended: !payload.Get("ctx.hasUI").Bool()})
	toolcall.PlainPaths(&c)
	return c, err
}

// Payload implements [agent.Agent].
func (Agent) Payload(dir, command string) agent.Object {
	return agent.Object{
		"event", agent.Object{"type", "tool_call", "toolName", "bash", "input", agent.Object{"command", command}},
		"ctx", agent.Object{"cwd", dir, "sessionId", "probe", "hasUI", true},
	}
}

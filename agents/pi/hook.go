// Package pi connects the guard to Pi.
package pi

import (
	"strings"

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
func (Agent) Info() agent.Info {
	return agent.Info{
		ID: "pi", Name: "Pi", Flags: []string{"--pi"}, Features: features,
	}
}

var features = agent.Features{
	Asks: true, Prompts: true, Results: true, TurnEnds: true, Replaces: agent.ReplacesAll,
	Notes: []agent.Kind{agent.Call, agent.Result},
}

// The shim moves the members that make up a tool's output from the event to result.
var envelope = toolcall.Envelope{
	Event: "event.type", Prompt: "event.text",
	Events: toolcall.Events{
		Call: "tool_call", Start: "session_start", Prompt: "input", Result: "tool_result", TurnEnd: "agent_end",
	},
	Tool: "event.toolName", Input: "event.input", Session: "ctx.sessionId", ID: "event.toolCallId", Dir: "ctx.cwd",
	Output: "result", Printed: "content.#.text", Failed: "event.isError",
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

// Kind implements [agent.Hook].
func (Agent) Kind(payload gjson.Result) agent.Kind { return envelope.Kind(payload) }

// Decode implements [agent.Hook].
func (a Agent) Decode(h *host.Host, payload gjson.Result) (agent.Event, error) {
	e, err := envelope.Decode(a, h, payload, tools, call.Call{Unattended: !payload.Get("ctx.hasUI").Bool()})
	toolcall.PlainPaths(&e.Call)
	if e.Outcome.Failed && len(e.Call.Scripts) > 0 {
		e.Outcome.NoteExit(strings.Contains(e.Outcome.Output.Text(), "Command exited with code "))
	}
	return e, err
}

// Payload implements [agent.Agent].
func (Agent) Payload(dir, command string) agent.Object {
	return agent.Object{
		"event", agent.Object{"type", "tool_call", "toolName", "bash", "input", agent.Object{"command", command}},
		"ctx", agent.Object{"cwd", dir, "sessionId", "probe", "hasUI", true},
	}
}

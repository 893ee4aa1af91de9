// Package openclaw connects the guard to OpenClaw.
package openclaw

import (
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/agents/internal/shim"
	"safety-net/agents/internal/toolcall"
	"safety-net/core/agent"
	"safety-net/core/agent/call"
	"safety-net/core/host"
	"safety-net/core/support/word"
)

// Agent is OpenClaw.
type Agent struct{ shim.Protocol }

// Info implements [agent.Hook].
func (Agent) Info() agent.Info {
	return agent.Info{
		ID: "openclaw", Name: "OpenClaw", Flags: []string{"--openclaw"}, Features: features,
	}
}

var features = agent.Features{
	Asks: true, Results: true,
}

// The shim names the event in hook only after a call.
var envelope = toolcall.Envelope{
	Event: "hook", Events: toolcall.Events{Result: "after_tool_call"},
	Tool: "event.toolName", Input: "event.params", Session: "ctx.sessionId ctx.sessionKey",
	ID: "event.toolCallId", Dir: "workspace",
	Output: "event.result", Printed: "content.#.text", Error: "event.error",
	Exit: "event.result.details.exitCode",
}

var tools = []toolcall.Tool{
	{Names: "exec bash", Script: "command", Dir: "workdir", Shell: toolcall.SystemShell},
	{Names: "process terminal", Typed: "data text literal", Shell: toolcall.SystemShell},
	{Names: "read", Action: call.Read, Path: "path file_path"},
	{Names: "ls", Action: call.List, Path: "path"},
	{Names: "write", Action: call.Write, Path: "path file_path", New: "content"},
	{
		Names: "edit", Action: call.Edit, Path: "path file_path", Old: "edits.#.oldText oldText",
		New: "edits.#.newText newText",
	},
	{Names: "apply_patch", Patch: true},
	// The tool that tool_call names reaches the hook itself.
	{Names: "tool_call tool_search tool_describe web_search web_fetch ask_user sessions_yield"},
}

// Kind implements [agent.Hook].
func (Agent) Kind(payload gjson.Result) agent.Kind {
	if !payload.Get(envelope.Tool).Exists() && payload.Get("event.sessionKey").Exists() {
		return agent.SessionStart
	}
	return envelope.Kind(payload)
}

// Decode implements [agent.Hook].
func (a Agent) Decode(h *host.Host, payload gjson.Result) (agent.Event, error) {
	e, params, err := envelope.Open(a, payload, call.Call{Root: payload.Get("workspace").Str})
	c := &e.Call
	switch {
	case err != nil || !e.HasTool():
		return e, err
	case payload.Get("event.toolKind").Str == "code_mode_exec":
		c.Scripts = []call.Script{{Text: word.Quote("node", "-e", toolcall.First(params, "code command").Str)}}
		return e, nil
	}
	err = toolcall.Decode(h, tools, params, c)
	toolcall.PlainPaths(c)
	if c.Tool == "exec" && err == nil && c.Scripts[0].Dialect == call.Shell {
		c.Scripts[0].Text = asRun(c.Scripts[0].Text, params)
	}
	return e, err
}

// asRun spells out a command's variables, and that it runs on another machine.
func asRun(command string, params gjson.Result) string {
	var exports strings.Builder
	params.Get("env").ForEach(func(name, value gjson.Result) bool {
		exports.WriteString(word.Quote("export", name.Str+"="+value.String()) + "\n")
		return true
	})
	if place := params.Get("host").Str; place == "node" {
		return word.Quote("ssh", place, exports.String()+command)
	}
	return exports.String() + command
}

// Payload implements [agent.Agent].
func (Agent) Payload(dir, command string) agent.Object {
	return agent.Object{
		"event", agent.Object{"toolName", "exec", "params", agent.Object{"command", command}},
		"ctx", agent.Object{"sessionId", "probe"}, "workspace", dir,
	}
}

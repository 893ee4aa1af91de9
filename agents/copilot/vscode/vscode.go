// Package vscode connects the guard to the agent that is built into VS Code. That runs
// the hooks of Copilot CLI, and on request those of Claude Code, in a dialect of its own.
package vscode

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/agents/internal/reply"
	"safety-net/agents/internal/toolcall"
	"safety-net/core/agent"
	"safety-net/core/agent/call"
	"safety-net/core/host"
	"safety-net/core/support/word"
)

// Agent is VS Code's agent.
type Agent struct{}

// Info implements [agent.Hook].
func (Agent) Info() agent.Info { return agent.Info{ID: "vscode", Name: "VS Code", Features: features} }

// An ask is put to the user in every approval mode.
var features = agent.Features{
	Asks: true, Prompts: true, Results: true, TurnEnds: true,
	Notes: []agent.Kind{agent.SessionStart, agent.Prompt, agent.Call, agent.Result},
}

var events = toolcall.Events{
	Call: "PreToolUse", Start: "SessionStart", Prompt: "UserPromptSubmit", Result: "PostToolUse", TurnEnd: "Stop",
}

// Early versions spell two of the fields in camel case.
var envelope = toolcall.Envelope{
	Event: "hook_event_name hookEventName", Events: events, Prompt: "prompt", Output: "tool_response",
	Tool: "tool_name", Input: "tool_input", Session: "session_id sessionId", ID: "tool_use_id", Dir: "cwd",
}

// Visits implements [agent.Guest]. Of the agents that send a timestamp, the others name a
// permission mode beside a call's id, or give no id.
func (Agent) Visits(id string, f agent.Fields) bool {
	if !word.In(id, "copilot-cli claude-code") || !f.Has("timestamp") {
		return false
	}
	return strings.Contains(strings.ToLower(f["transcript_path"].Str), "github.copilot-chat") ||
		f.Has("tool_use_id") && !f.Has("permission_mode") && !f.Has("permissionMode")
}

// Kind implements [agent.Hook].
func (Agent) Kind(payload gjson.Result) agent.Kind { return envelope.Kind(payload) }

// Decode implements [agent.Hook]. A window without a folder names none.
func (a Agent) Decode(h *host.Host, payload gjson.Result) (agent.Event, error) {
	e, err := envelope.Decode(a, h, payload, tools, call.Call{Dir: cmp.Or(h.Getenv("PWD"), h.Home)})
	toolcall.PlainPaths(&e.Call)
	if e.Kind == agent.Result {
		output := e.Outcome.Output.Text()
		e.Outcome.Failed = slices.ContainsFunc(refusals, func(text string) bool { return strings.Contains(output, text) })
	}
	return e, err
}

// refusals are what VS Code reports, as an ordinary result, for a call that did not run.
var refusals = []string{"The user chose to skip the tool call", "Autopilot skipped this", "Tool execution denied"}

// Encode implements [agent.Hook].
func (Agent) Encode(r agent.Reply) agent.Output { return reply.Claude(r, events) }

// Package kimi connects the guard to Kimi Code.
package kimi

import (
	"unicode/utf16"

	"github.com/tidwall/gjson"

	"safety-net/agents/internal/reply"
	"safety-net/agents/internal/toolcall"
	"safety-net/core/agent"
	"safety-net/core/agent/call"
	"safety-net/core/host"
)

// Agent is Kimi Code.
type Agent struct{}

// Info implements [agent.Hook].
func (Agent) Info() agent.Info {
	return agent.Info{
		ID: "kimi-code", Name: "Kimi Code", Flags: []string{"--kimi-code", "-kc"}, Features: features,
	}
}

var features = agent.Features{
	Prompts: true, Results: true, TurnEnds: true, Replaces: agent.ReplacesStart,
	Notes: []agent.Kind{agent.SessionStart},
}

var tools = []toolcall.Tool{
	{Names: "Bash", Script: "command", Dir: "cwd"},
	{Names: "Read ReadMediaFile", Action: call.Read, Path: "path"},
	{Names: "Write", Action: call.Write, Path: "path", New: "content"},
	{Names: "Edit", Action: call.Edit, Path: "path", Old: "old_string", New: "new_string"},
	{Names: "Grep", Action: call.Search, Path: "path", Glob: "glob"},
	{Names: "Glob", Action: call.List, Path: "path", Glob: "pattern"},
	{Names: "Agent TodoList Skill FetchURL WebSearch"},
	{Names: "AskUserQuestion EnterPlanMode ExitPlanMode TaskList TaskOutput TaskStop"},
	{Names: "AgentSwarm CreateGoal GetGoal UpdateGoal SetGoalBudget CronCreate CronDelete CronList"},
}

// Sent implements [agent.Agent].
func (Agent) Sent(f agent.Fields) bool { return f["client_type"].Str == "kimi_code_cli" }

// Kind implements [agent.Hook].
func (Agent) Kind(payload gjson.Result) agent.Kind { return toolcall.Claude.Kind(payload) }

// Decode implements [agent.Hook]. Kimi runs a call that is answered with an ask.
func (a Agent) Decode(h *host.Host, payload gjson.Result) (agent.Event, error) {
	fields := toolcall.Claude
	fields.Output, fields.Error = "tool_output", "error.message"
	e, err := fields.Decode(a, h, payload, tools, call.Call{
		Unattended: true, WorkFolders: toolcall.Folders(configFolder(h)+"/sessions", configFolder(h)+"/plans"),
	})
	if len(e.Call.Files) > 0 && e.Call.Tool == "Write" && payload.Get("tool_input.mode").Str == "append" {
		e.Call.Files[0].Action = call.Edit
	}
	const shown = 2000 // Kimi cuts the output at this many UTF-16 units, without saying so
	e.Outcome.Partial = len(utf16.Encode([]rune(payload.Get("tool_output").Str))) >= shown
	return e, err
}

// Encode implements [agent.Hook].
func (Agent) Encode(r agent.Reply) agent.Output { return reply.Claude(r, toolcall.ClaudeEvents) }

// Payload implements [agent.Agent].
func (Agent) Payload(dir, command string) agent.Object {
	return toolcall.ClaudePayload(dir, "Bash", command, "client_type", "kimi_code_cli")
}

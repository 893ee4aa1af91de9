// Package kimi connects the guard to Kimi Code.
package kimi

import (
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
	return agent.Info{ID: "kimi-code", Name: "Kimi Code", Flags: []string{"--kimi-code", "-kc"}}
}

var tools = []toolcall.Tool{
	{Names: "Bash", Script: "command", Dir: "cwd"},
	{Names: "Read ReadMediaFile", Action: call.Read, Path: "path"},
	{Names: "Write", Action: call.Write, Path: "path", New: "content"},
	{Names: "Edit", Action: call.Edit, Path: "path", Old: "old_string", New: "new_string"},
	{Names: "Grep", Action: call.Search, Path: "path", Glob: "glob"},
	{Names: "Glob", Action: call.List, Path: "path", Glob: "pattern"},
	{Names: "Agent TodoList Skill FetchURL WebSearch AskUserQuestion EnterPlanMode ExitPlanMode TaskList TaskOutput TaskStop"},
	{Names: "AgentSwarm CreateGoal GetGoal UpdateGoal SetGoalBudget CronCreate CronDelete CronList"},
}

// Sent implements [agent.Agent].
func (Agent) Sent(f agent.Fields) bool { return f["client_type"].Str == "kimi_code_cli" }

// Decode implements [agent.Hook]. Kimi runs a call that is answered with an ask.
func (a Agent) Decode(h *host.Host, payload gjson.Result) (call.Call, error) {
	c, err := toolcall.Claude.Decode(h, payload, tools, call.Call{
		Agent: a.Info().ID, Unattended: true, WorkFolders: toolcall.Folders(configFolder(h)+"/sessions", configFolder(h)+"/plans"),
	})
	if err == nil && c.Tool == "Write" && payload.Get("tool_input.mode").Str == "append" {
		c.Files[0].Action = call.Edit
	}
	return c, err
}

// Encode implements [agent.Hook].
func (Agent) Encode(r agent.Reply) agent.Output { return reply.Claude(r) }

// Payload implements [agent.Agent].
func (Agent) Payload(dir, command string) agent.Object {
	return toolcall.ClaudePayload(dir, "Bash", command, "client_type", "kimi_code_cli")
}

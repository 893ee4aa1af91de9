// Package hermes connects the guard to Hermes Agent.
package hermes

import (
	"cmp"

	"github.com/tidwall/gjson"

	"safety-net/agents/internal/reply"
	"safety-net/agents/internal/toolcall"
	"safety-net/core/agent"
	"safety-net/core/agent/call"
	"safety-net/core/host"
	"safety-net/core/rule"
)

// Agent is Hermes Agent.
type Agent struct{}

// Info implements [agent.Hook].
func (Agent) Info() agent.Info {
	return agent.Info{
		ID: "hermes-agent", Name: "Hermes Agent", Flags: []string{"--hermes-agent", "-ha"}, Features: features,
	}
}

var features = agent.Features{
	Asks: true, Prompts: true, Results: true, TurnEnds: true, Replaces: agent.ReplacesAll,
	Notes: []agent.Kind{agent.Prompt, agent.Result},
}

// Our plugin sends what Hermes sends to a shell hook, so both are served.
var envelope = toolcall.Envelope{
	Event: "hook_event_name", Prompt: "extra.user_message",
	Events: toolcall.Events{
		Call: "pre_tool_call", Start: "on_session_start", Prompt: "pre_llm_call",
		Result: "transform_tool_result", TurnEnd: "post_llm_call",
	},
	Tool: "tool_name", Input: "tool_input", Session: "session_id extra.task_id", ID: "extra.tool_call_id", Dir: "cwd",
	Output: "result", Failed: "result.error result.exit_code",
}

var tools = []toolcall.Tool{
	{Names: "terminal", Script: "command", Dir: "workdir"},
	{Names: "process process_manage", Typed: "data"},
	{Names: "read_file", Action: call.Read, Path: "path"},
	{Names: "write_file", Action: call.Write, Path: "path", New: "content"},
	{Names: "patch", Action: call.Edit, Path: "path", Old: "old_string", New: "new_string", Patch: true},
	{Names: "search_files", Decode: searchFiles},
	{Names: "web_search web_extract todo todo_list memory session_search clarify delegate_task skills_list"},
}

func searchFiles(input gjson.Result, c *call.Call) error {
	file := call.File{Action: call.Search, Path: cmp.Or(input.Get("path").Str, "."), Glob: input.Get("file_glob").Str}
	file.Query = toolcall.QueryOf(input, false)
	if input.Get("target").Str == "files" {
		file.Action, file.Glob = call.List, input.Get("pattern").Str
	}
	c.Files = append(c.Files, file)
	return nil
}

// Sent implements [agent.Agent].
func (Agent) Sent(f agent.Fields) bool { return f["hook_event_name"].Str == "pre_tool_call" }

// Kind implements [agent.Hook].
func (Agent) Kind(payload gjson.Result) agent.Kind { return envelope.Kind(payload) }

// Decode implements [agent.Hook]. Only the plugin can ask, or know where the shell has moved to.
func (a Agent) Decode(h *host.Host, payload gjson.Result) (agent.Event, error) {
	fromPlugin, approvalsOff := payload.Get("plugin").Bool(), payload.Get("approvals_off").Bool()
	e, input, err := envelope.Open(a, payload, call.Call{
		Unattended: !fromPlugin || approvalsOff, PromptsOff: approvalsOff,
	})
	if err != nil || !e.HasTool() {
		return e, err
	}
	toolcall.MoveTo(h, &e.Call, payload.Get("shell_cwd").Str)
	err = toolcall.Decode(h, tools, input, &e.Call)
	return e, err
}

// Encode implements [agent.Hook]. Despite the word, "approve" asks the person.
func (Agent) Encode(r agent.Reply) agent.Output {
	switch r.Verdict {
	case rule.Allow:
		output := reply.Print(agent.Object{"context", r.Note, "replacement", r.Replacement.Value()})
		output.Stderr = r.Notice
		return output
	case rule.Ask:
		return reply.Print(agent.Object{"action", "approve", "message", reply.Full(r)})
	}
	return reply.Print(agent.Object{"action", "block", "message", reply.Full(r)})
}

// Payload implements [agent.Agent].
func (Agent) Payload(dir, command string) agent.Object {
	return agent.Object{
		"hook_event_name", "pre_tool_call", "session_id", "probe", "cwd", dir, "plugin", true,
		"tool_name", "terminal", "tool_input", agent.Object{"command", command},
	}
}

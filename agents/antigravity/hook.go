// Package antigravity connects the guard to Antigravity CLI.
package antigravity

import (
	"cmp"

	"github.com/tidwall/gjson"

	"safety-net/agents/internal/reply"
	"safety-net/agents/internal/toolcall"
	"safety-net/core/agent"
	"safety-net/core/agent/call"
	"safety-net/core/host"
)

// Agent is Antigravity CLI.
type Agent struct{}

// Info implements [agent.Hook].
func (Agent) Info() agent.Info {
	return agent.Info{
		ID: "antigravity-cli", Name: "Antigravity CLI", Flags: []string{"--agy-cli", "--antigravity-cli", "-ac"},
		Features: features,
	}
}

var features = agent.Features{
	Results: true, TurnEnds: true,
	Notes: []agent.Kind{agent.SessionStart},
}

var events = toolcall.Events{Result: "PostToolUse", TurnEnd: "Stop"}

var envelope = toolcall.Envelope{
	Tool: "toolCall.name", Input: "toolCall.args", Session: "conversationId", Error: "error",
}

var tools = []toolcall.Tool{
	{Names: "run_command", Script: "CommandLine", Dir: "Cwd", Shell: toolcall.SystemShell},
	{Names: "manage_task send_command_input", Typed: "Input", Shell: toolcall.SystemShell},
	{Names: "view_file read_file", Action: call.Read, Path: "AbsolutePath Path"},
	{Names: "write_to_file write_file", Action: call.Write, Path: "TargetFile Path", New: "CodeContent Content"},
	{Names: "edit_file", Action: call.Edit, Path: "Path", Old: "Target", New: "Replacement"},
	{
		Names: "replace_file_content", Action: call.Edit, Path: "TargetFile", Old: "TargetContent",
		New: "ReplacementContent",
	},
	{
		Names: "multi_replace_file_content", Action: call.Edit, Path: "TargetFile",
		Old: "ReplacementChunks.#.TargetContent", New: "ReplacementChunks.#.ReplacementContent",
	},
	{Names: "grep_search", Action: call.Search, Path: "SearchPath", Glob: "Includes"},
	{Names: "list_dir find_by_name", Action: call.List, Path: "DirectoryPath SearchDirectory", Glob: "Pattern"},
	{Names: "call_mcp_tool", Decode: callMCPTool},
	{Names: "search_web read_url_content schedule list_permissions ask_permission ask_question"},
	{Names: "invoke_subagent define_subagent manage_subagents send_message"},
}

// callMCPTool is judged as the tool that it calls.
func callMCPTool(input gjson.Result, c *call.Call) error {
	c.Tool = "mcp__" + input.Get("ServerName").Str + "__" + input.Get("ToolName").Str
	toolcall.Guess(input.Get("Arguments"), c)
	return nil
}

// Sent implements [agent.Agent].
func (Agent) Sent(f agent.Fields) bool { return f.Has("toolCall") }

// Kind implements [agent.Hook]. The payload does not name its event. One after a
// call that succeeded may look just like one before it, and then only the entry's
// option tells them apart.
func (Agent) Kind(payload gjson.Result) agent.Kind {
	has := func(fields string) bool { return toolcall.First(payload, fields).Exists() }
	switch {
	case has("terminationReason"):
		return agent.TurnEnd
	case has("stepIdx") && has("error"):
		return agent.Result
	case has("conversationId") && !has("toolCall stepIdx"):
		return agent.SessionStart
	}
	return agent.Call
}

// Decode implements [agent.Hook]. The payload names no working
// folder, and may have no workspace. The hook itself runs in the folder of hooks.json.
//
// Even "force_ask" lets a call run when prompts are switched off, and nothing tells a hook
// of --dangerously-skip-permissions. So nobody is ever asked.
func (a Agent) Decode(h *host.Host, payload gjson.Result) (agent.Event, error) {
	roots := toolcall.Roots(h, payload.Get("workspacePaths"))
	e, err := envelope.Decode(a, h, payload, tools, call.Call{
		Dir: cmp.Or(cmp.Or(roots...), h.Home), Unattended: true,
	})
	toolcall.ChooseRoot(h, &e.Call, roots, h.Path(payload.Get("artifactDirectoryPath").Str))
	return e, err
}

// Encode implements [agent.Hook]. Even "{}" denies.
func (Agent) Encode(r agent.Reply) agent.Output {
	if r.Note != "" {
		step := agent.Object{"systemMessage", agent.Object{"systemMessage", r.Note}}
		return reply.Print(agent.Object{"injectSteps", []agent.Object{step}})
	}
	return reply.Decision(r, "deny")
}

// Payload implements [agent.Agent].
func (Agent) Payload(dir, command string) agent.Object {
	return agent.Object{
		"toolCall", agent.Object{"name", "run_command", "args", agent.Object{"CommandLine", command, "Cwd", dir}},
		"conversationId", "probe", "workspacePaths", []string{dir},
	}
}

// Package antigravity connects the guard to Antigravity CLI.
package antigravity

import (
	"cmp"

	"github.com/tidwall/gjson"

	"safety-net/agents/internal/reply"
	"safety-net/agents/internal/setting"
	"safety-net/agents/internal/toolcall"
	"safety-net/core/agent"
	"safety-net/core/agent/call"
	"safety-net/core/host"
)

// Agent is Antigravity CLI.
type Agent struct{}

// Info implements [agent.Hook].
func (Agent) Info() agent.Info {
	return agent.Info{ID: "antigravity-cli", Name: "Antigravity CLI", Flags: []string{"--agy-cli", "--antigravity-cli", "-ac"}}
}

var envelope = toolcall.Envelope{Tool: "toolCall.name", Input: "toolCall.args", Session: "conversationId"}

var tools = []toolcall.Tool{
	{Names: "run_command", Script: "CommandLine", Dir: "Cwd", Shell: toolcall.SystemShell},
	{Names: "manage_task send_command_input", Typed: "Input", Shell: toolcall.SystemShell},
	{Names: "view_file read_file", Action: call.Read, Path: "AbsolutePath Path"},
	{Names: "write_to_file write_file", Action: call.Write, Path: "TargetFile Path", New: "CodeContent Content"},
	{Names: "edit_file", Action: call.Edit, Path: "Path", Old: "Target", New: "Replacement"},
	{Names: "replace_file_content", Action: call.Edit, Path: "TargetFile", Old: "TargetContent", New: "ReplacementContent"},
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

// Decode implements [agent.Hook]. The payload names neither its event nor a working
// folder, and may have no workspace. The hook itself runs in the folder of hooks.json.
func (a Agent) Decode(h *host.Host, payload gjson.Result) (call.Call, error) {
	roots := toolcall.Roots(h, payload.Get("workspacePaths"))
	c := call.Call{
		Agent: a.Info().ID, Dir: cmp.Or(cmp.Or(roots...), h.Home),
		// With this setting even "force_ask" lets the call run.
		Unattended: setting.Read(h, dataFolder(h)+"/settings.json").Get("toolPermission").Str == "always-proceed",
	}
	if payload.Get("conversationId").Exists() && !toolcall.First(payload, "toolCall stepIdx").Exists() {
		return c, agent.ErrSessionStart
	}
	c, err := envelope.Decode(h, payload, tools, c)
	toolcall.ChooseRoot(h, &c, roots, h.Path(payload.Get("artifactDirectoryPath").Str))
	return c, err
}

// Encode implements [agent.Hook]. A plain "ask" would yield to saved grants, and even "{}" denies.
func (Agent) Encode(r agent.Reply) agent.Output {
	if r.Context != "" {
		step := agent.Object{"systemMessage", agent.Object{"systemMessage", r.Context}}
		return reply.Print(agent.Object{"injectSteps", []agent.Object{step}})
	}
	return reply.Decision(r, "force_ask")
}

// Payload implements [agent.Agent].
func (Agent) Payload(dir, command string) agent.Object {
	return agent.Object{
		"toolCall", agent.Object{"name", "run_command", "args", agent.Object{"CommandLine", command, "Cwd", dir}},
		"conversationId", "probe", "workspacePaths", []string{dir},
	}
}

// Package antigravity connects the guard to Antigravity CLI.
package antigravity

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"safety-net/agents/internal/reply"
	"safety-net/agents/internal/toolcall"
	"safety-net/core/agent"
	"safety-net/core/call"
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
	{Names: "view_file", Action: call.Read, Path: "AbsolutePath"},
	{Names: "write_to_file", Action: call.Write, Path: "TargetFile", New: "CodeContent"},
	{Names: "replace_file_content", Action: call.Edit, Path: "TargetFile", Old: "TargetContent", New: "ReplacementContent"},
	{
		Names: "multi_replace_file_content", Action: call.Edit, Path: "TargetFile",
		Old: "ReplacementChunks.#.TargetContent", New: "ReplacementChunks.#.ReplacementContent",
	},
	{Names: "grep_search", Action: call.Search, Path: "SearchPath", Glob: "Includes"},
	{Names: "list_dir find_by_name", Action: call.List, Path: "DirectoryPath SearchDirectory", Glob: "Pattern"},
}

// Sent implements [agent.Agent].
func (Agent) Sent(f agent.Fields) bool { return f.Has("toolCall") }

// Decode implements [agent.Hook]. The payload has no working folder, and may have no workspace.
func (a Agent) Decode(h *host.Host, payload gjson.Result) (call.Call, error) {
	roots := toolcall.Roots(h, payload.Get("workspacePaths"))
	c, err := envelope.Decode(h, payload, tools, call.Call{
		Agent: a.Info().ID, Dir: cmp.Or(append(slices.Clone(roots), h.Getenv("PWD"), h.Home)...),
	})
	toolcall.ChooseRoot(h, &c, roots, h.Path(payload.Get("artifactDirectoryPath").Str))
	return c, err
}

// Encode implements [agent.Hook]. A plain "ask" would yield to saved grants, and even "{}" denies.
func (Agent) Encode(r agent.Reply) agent.Output { return reply.Decision(r, "force_ask") }

// Payload implements [agent.Agent].
func (Agent) Payload(dir, command string) agent.Object {
	return agent.Object{
		"toolCall", agent.Object{"name", "run_command", "args", agent.Object{"CommandLine", command, "Cwd", dir}},
		"conversationId", "probe", "workspacePaths", []string{dir},
	}
}

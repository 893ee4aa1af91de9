// Package codex connects the guard to Codex.
package codex

import (
	"cmp"

	"github.com/tidwall/gjson"

	"safety-net/agents/internal/reply"
	"safety-net/agents/internal/toolcall"
	"safety-net/core/agent"
	"safety-net/core/agent/call"
	"safety-net/core/host"
	"safety-net/core/host/paths"
)

// Agent is Codex.
type Agent struct{}

// Info implements [agent.Hook].
func (Agent) Info() agent.Info {
	return agent.Info{
		ID: "codex", Name: "Codex", Flags: []string{"--codex", "-cx"}, Features: features,
	}
}

var features = agent.Features{
	Prompts: true, Results: true, TurnEnds: true, Replaces: agent.ReplacesAll,
	Notes: []agent.Kind{agent.SessionStart, agent.Prompt, agent.Call, agent.Result},
}

// A command that fails raises the usual event, which does not give its exit status.
var events = toolcall.Events{
	Call: "PreToolUse", Start: "SessionStart", Prompt: "UserPromptSubmit", Result: "PostToolUse", TurnEnd: "Stop",
}

var tools = []toolcall.Tool{
	{Names: "Bash", Script: "command", Shell: toolcall.SystemShell},
	{Names: "apply_patch", Patch: true},
	{Names: "view_image", Action: call.Read, Path: "path"},
	{Names: "update_plan request_user_input web_search tool_search list_agent_models"},
	// A subagent's own calls reach the hook one by one. In code mode the names start with their namespace.
	{Names: "spawn_agent send_input send_message wait_agent close_agent resume_agent"},
	{Names: "collaborationspawn_agent collaborationsend_message collaborationwait_agent collaborationfollowup_task"},
	{Names: "collaborationinterrupt_agent collaborationlist_agents"},
}

// Sent implements [agent.Agent].
func (Agent) Sent(f agent.Fields) bool {
	return f.Has("turn_id") && f.Has("model") && !f.Has("prompt_id") && !f.Has("client_type")
}

// Kind implements [agent.Hook].
func (Agent) Kind(payload gjson.Result) agent.Kind { return toolcall.Claude.Kind(payload) }

// Decode implements [agent.Hook]. Codex takes an ask for a failed hook, and runs the call.
func (a Agent) Decode(h *host.Host, payload gjson.Result) (agent.Event, error) {
	return toolcall.Claude.Decode(a, h, payload, tools, call.Call{
		Unattended: true,
		Shell:      h.Getenv("SHELL"),
		// The model chooses the payload's cwd. The hook starts where the session did.
		Start:       cmp.Or(payload.Get("workspace_cwd").Str, h.Getenv("PWD")),
		WorkFolders: func() []string { return workFolders(h, payload) },
	})
}

// workFolders lists Codex's memory, and the folders given with --add-dir.
func workFolders(h *host.Host, payload gjson.Result) []string {
	const maxTranscript = 256 << 20
	folders := []string{configFolder(h) + "/memories"}
	transcript, _ := h.FS.ReadFile(h.Path(payload.Get("transcript_path").Str), maxTranscript) // then none were added
	// Get stops at the end of the first line's object.
	for _, root := range gjson.GetBytes(transcript, "payload.runtime_workspace_roots").Array() {
		if folder := h.Path(root.Str); paths.IsAbs(folder) && !paths.Within(folder, h.Path(h.Getenv("PWD"))) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// Encode implements [agent.Hook].
func (Agent) Encode(r agent.Reply) agent.Output {
	if r.Replacement.Exists() { // "continue": false would let the original through
		return reply.Print(agent.Object{"decision", "block", "reason", reply.AsReason(r), "systemMessage", r.Notice})
	}
	return reply.Claude(r, events)
}

// Payload implements [agent.Agent].
func (Agent) Payload(dir, command string) agent.Object {
	return toolcall.ClaudePayload(dir, "Bash", command, "turn_id", "1", "model", "m")
}

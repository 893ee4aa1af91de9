// Package qwen connects the guard to Qwen Code.
package qwen

import (
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/agents/internal/claudestyle"
	"safety-net/agents/internal/reply"
	"safety-net/agents/internal/toolcall"
	"safety-net/core/agent"
	"safety-net/core/agent/call"
	"safety-net/core/host"
)

// Agent is Qwen Code.
type Agent struct{}

// Info implements [agent.Hook].
func (Agent) Info() agent.Info {
	return agent.Info{
		ID: "qwen-code", Name: "Qwen Code", Flags: []string{"--qwen-code", "-qc"}, Features: features,
	}
}

var features = agent.Features{
	Asks: true, Prompts: true, Results: true, TurnEnds: true, Replaces: agent.ReplacesAll,
	Notes: []agent.Kind{agent.SessionStart, agent.Prompt, agent.Result},
}

var tools = []toolcall.Tool{
	{Names: "run_shell_command monitor", Script: "command", Dir: "directory", Shell: shell},
	{Names: "read_file zoom_image", Action: call.Read, Path: "file_path absolute_path"},
	{Names: "write_file", Action: call.Write, Path: "file_path", New: "content"},
	{Names: "edit", Action: call.Edit, Path: "file_path", Old: "old_string", New: "new_string"},
	{Names: "notebook_edit", Action: call.Write, Path: "notebook_path", New: "new_source"},
	{Names: "grep_search", Action: call.Search, Path: "path", Glob: "glob"},
	{Names: "glob list_directory", Action: call.List, Path: "path", Glob: "pattern"},
	{Names: "exit_worktree", Decode: claudestyle.ExitWorktree},
	{Names: "agent task todo_write skill web_fetch"},
	{Names: "web_search ask_user_question enter_plan_mode exit_plan_mode tool_search"},
	{Names: "list_agents get_goal update_goal report_findings"},
	{Names: "send_message task_create task_update task_list task_stop"},
	{Names: "exec"}, // the calls that its code makes reach the hook one by one
}

// shell is bash, but on Windows outside Git Bash whatever ComSpec names.
func shell(h *host.Host) call.Dialect {
	system, terminal := h.Getenv("MSYSTEM"), h.Getenv("TERM")
	gitBash := strings.HasPrefix(system, "MINGW") || strings.HasPrefix(system, "MSYS") ||
		strings.Contains(terminal, "msys") ||
		strings.Contains(terminal, "cygwin")
	switch spec := strings.ToLower(h.Getenv("ComSpec")); {
	case !h.Windows || gitBash:
		return call.Shell
	case strings.HasSuffix(spec, "powershell.exe") || strings.HasSuffix(spec, "pwsh.exe"):
		return call.PowerShell
	}
	return call.Cmd
}

// Sent implements [agent.Agent].
func (Agent) Sent(f agent.Fields) bool {
	return f.Has("tool_use_id") && f.Has("tool_call_id") && f.Has("timestamp")
}

// Kind implements [agent.Hook]. Qwen also raises its prompt event each time that
// it hands the model a tool's output.
func (Agent) Kind(payload gjson.Result) agent.Kind {
	kind := toolcall.Claude.Kind(payload)
	if kind == agent.Prompt && !payload.Get("submitted_prompt").Exists() {
		return agent.Other
	}
	return kind
}

// Decode implements [agent.Hook].
func (a Agent) Decode(h *host.Host, payload gjson.Result) (agent.Event, error) {
	folder, fields := configFolder(h), toolcall.Claude
	fields.Prompt, fields.Output = "submitted_prompt", "tool_response.llmContent"
	return fields.Decode(a, h, payload, tools, call.Call{
		Start:       h.Getenv("QWEN_PROJECT_DIR"),
		WorkFolders: toolcall.Folders(folder+"/tmp", folder+"/plans", folder+"/memories", folder+"/projects/*/memory"),
	})
}

// Encode implements [agent.Hook].
func (Agent) Encode(r agent.Reply) agent.Output {
	if r.Replacement.Exists() {
		return reply.Print(agent.Object{"continue", false, "stopReason", reply.AsReason(r), "systemMessage", r.Notice})
	}
	return reply.Claude(r, toolcall.ClaudeEvents)
}

// Payload implements [agent.Agent].
func (Agent) Payload(dir, command string) agent.Object {
	return toolcall.ClaudePayload(dir, "run_shell_command", command)
}

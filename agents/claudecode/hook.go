// Package claudecode connects the guard to Claude Code.
package claudecode

import (
	"github.com/tidwall/gjson"

	"safety-net/agents/internal/toolcall"
	"safety-net/core/agent"
	"safety-net/core/call"
	"safety-net/core/host"
	"safety-net/core/rule"
)

// Agent is Claude Code.
type Agent struct{}

// Info implements [agent.Hook].
func (Agent) Info() agent.Info {
	return agent.Info{ID: "claude-code", Name: "Claude Code", Flags: []string{"--claude-code", "--coding-cli", "-cc"}}
}

var tools = []toolcall.Tool{
	{Names: "Bash Monitor", Script: "command"},
	{Names: "PowerShell", Script: "command", Dialect: call.PowerShell},
	{Names: "Read", Action: call.Read, Path: "file_path"},
	{Names: "Write", Action: call.Write, Path: "file_path", New: "content"},
	{Names: "Edit", Action: call.Edit, Path: "file_path", Old: "old_string", New: "new_string"},
	{Names: "MultiEdit", Action: call.Edit, Path: "file_path", Old: "edits.#.old_string", New: "edits.#.new_string"},
	{Names: "NotebookEdit", Action: call.Write, Path: "notebook_path", New: "new_source"},
	{Names: "Grep", Action: call.Search, Path: "path", Glob: "glob"},
	{Names: "Glob", Action: call.List, Path: "path", Glob: "pattern"},
	{Names: "ExitWorktree", Decode: exitWorktree},
	// A subagent's own calls reach the hook one by one.
	{Names: "Agent Task TodoWrite TaskCreate TaskUpdate TaskGet TaskList TaskOutput TaskStop WebFetch WebSearch " +
		"AskUserQuestion EnterPlanMode ExitPlanMode Skill ToolSearch SendMessage BashOutput KillShell"},
}

// exitWorktree is judged as the git command that it amounts to.
func exitWorktree(input gjson.Result, c *call.Call) error {
	if input.Get("action").Str == "remove" && input.Get("discard_changes").Bool() {
		c.Scripts = append(c.Scripts, call.Script{Text: "git worktree remove --force ."})
	}
	return nil
}

// Decode implements [agent.Hook].
func (a Agent) Decode(h *host.Host, payload gjson.Result) (call.Call, error) {
	c := call.Call{
		Agent:       a.Info().ID,
		Tool:        payload.Get("tool_name").Str,
		Session:     payload.Get("session_id").Str,
		ID:          payload.Get("tool_use_id").Str,
		Dir:         payload.Get("cwd").Str,
		Root:        h.Getenv("CLAUDE_PROJECT_DIR"),
		Unattended:  h.Getenv("CLAUDE_CODE_SESSION_ATTENDED") == "0",
		WorkFolders: func() []string { return workFolders(h, payload) },
	}
	if event := payload.Get("hook_event_name").Str; event != "" && event != "PreToolUse" {
		return c, agent.ErrNotACall
	}
	return c, toolcall.Decode(tools, payload.Get("tool_input"), &c)
}

// Encode implements [agent.Hook]. It never sends "allow", which would skip the
// user's own permission prompt.
func (Agent) Encode(reply agent.Reply) agent.Output {
	var fields []byte
	if reply.Verdict != rule.Allow {
		fields = append(fields, `,"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"`+
			reply.Verdict.String()+`","permissionDecisionReason":`...)
		fields = append(gjson.AppendJSONString(fields, reply.Message), '}')
	}
	if reply.Notice != "" {
		fields = gjson.AppendJSONString(append(fields, `,"systemMessage":`...), reply.Notice)
	}
	if len(fields) == 0 {
		return agent.Output{}
	}
	fields[0] = '{'
	return agent.Output{Stdout: append(fields, "}\n"...)}
}

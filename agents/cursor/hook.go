// Package cursor connects the guard to Cursor.
package cursor

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/agents/internal/reply"
	"safety-net/agents/internal/setting"
	"safety-net/agents/internal/toolcall"
	"safety-net/core/agent"
	"safety-net/core/agent/call"
	"safety-net/core/agent/layout"
	"safety-net/core/host"
	"safety-net/core/rule"
	"safety-net/core/support/word"
)

// Agent is Cursor.
type Agent struct{}

// Info implements [agent.Hook].
func (Agent) Info() agent.Info {
	return agent.Info{
		ID: "cursor", Name: "Cursor", Flags: []string{"--cursor", "-cu"}, Features: features,
	}
}

var features = agent.Features{
	Asks: true, Prompts: true, Results: true, TurnEnds: true, Replaces: agent.ReplacesMCP,
	Notes: []agent.Kind{agent.SessionStart, agent.Call, agent.Result},
}

var events = toolcall.Events{
	Call: "preToolUse", Start: "sessionStart", Prompt: "beforeSubmitPrompt",
	Result: "postToolUse", Failure: "postToolUseFailure", TurnEnd: "stop",
}

// Cursor presents a shell command and an MCP call a second time, under these names.
// Only then can it ask about the one, and does it name the server of the other.
const (
	beforeShell = "beforeShellExecution"
	beforeMCP   = "beforeMCPExecution"
)

var envelope = toolcall.Envelope{
	Event: "hook_event_name", Events: events, Prompt: "prompt",
	Tool: "tool_name", Input: "tool_input", Session: "conversation_id session_id", ID: "tool_use_id", Dir: "cwd",
	Output: "tool_output", Error: "error_message",
}

var tools = []toolcall.Tool{
	{Names: "Shell", Script: "command", Dir: "working_directory cwd", Shell: toolcall.UserShell},
	{Names: "Read", Action: call.Read, Path: "file_path path"},
	{Names: "Write", Action: call.Write, Path: "file_path path", New: "content contents new_string"},
	{Names: "Delete", Action: call.Delete, Path: "file_path path"},
	{Names: "Grep", Action: call.Search, Path: "file_path path", Glob: "glob"},
	{Names: "List", Action: call.List, Path: "file_path path"},
	{Names: "FetchMcpResource", Decode: download},
	{Names: "Task Fetch WebFetch WebSearch ReadLints ListMcpResources"},
}

// download reads a fetch that may save what it gets.
func download(input gjson.Result, c *call.Call) error {
	if target := input.Get("download_path").Str; target != "" {
		c.Files = append(c.Files, call.File{Action: call.Write, Path: target, New: word.Output})
	}
	return nil
}

// Sent implements [agent.Agent].
func (Agent) Sent(f agent.Fields) bool { return f.Has("cursor_version") }

// Kind implements [agent.Hook]. A call that was refused is reported as a failure, but has no result.
func (Agent) Kind(payload gjson.Result) agent.Kind {
	if name := payload.Get(envelope.Event).Str; name == beforeShell || name == beforeMCP {
		return agent.Call
	}
	kind := envelope.Kind(payload)
	if kind == agent.Result && payload.Get("failure_type").Str == "permission_denied" {
		return agent.Other
	}
	return kind
}

// Decode implements [agent.Hook]. Cursor runs any other call than a shell command
// if it is answered with an ask.
func (a Agent) Decode(h *host.Host, payload gjson.Result) (agent.Event, error) {
	e, input, err := envelope.Open(a, payload, call.Call{Unattended: true, Shell: h.Getenv("SHELL")})
	c, roots := &e.Call, toolcall.Roots(h, payload.Get("workspace_roots"))
	c.Dir = cmp.Or(c.Dir, cmp.Or(roots...), h.Home)
	switch name := payload.Get(envelope.Event).Str; {
	case name == beforeShell:
		c.Tool, c.Unattended, input = "Shell", false, payload
	case name == beforeMCP:
		c.Tool = "mcp__" + toolcall.First(payload, "mcp_server_name url command").Str + "__" + c.Tool
	case name == events.Call && c.Tool == "Shell" && isRegistered(h, beforeShell):
		e.Provisional, c.Unattended = true, false
	case name == events.Call && strings.HasPrefix(c.Tool, "MCP:"):
		e.Provisional = isRegistered(h, beforeMCP)
	}
	if c.Tool == "Shell" {
		c.ID = "" // The question has none, so its result must be matched without one.
	}
	if err == nil && e.HasTool() {
		err = toolcall.Decode(h, tools, input, c)
	}
	toolcall.ChooseRoot(h, c, roots, layout.Cursor.Folder.On(h)+"/plans")
	folders, data := c.WorkFolders, layout.CursorProjects.On(h)+"/*/"
	c.WorkFolders = func() []string {
		return append(folders(), data+"agent-tools", data+"agent-notes", data+"assets", data+"canvases")
	}
	// The output is an object, encoded twice.
	if output, notObject := agent.ParseObject(payload.Get(envelope.Output).Str); notObject == nil {
		e.Outcome.Output.JSON = output.Raw
		e.Outcome.NoteExit(output.Get("exitCode").Int() != 0)
	}
	e.Outcome.Replaceable = e.Outcome.Replaceable && strings.HasPrefix(c.Tool, "MCP:")
	return e, err
}

// isRegistered reports whether the user's hooks send us every event of this name. They do
// not if Cursor only borrows Claude Code's entry.
func isRegistered(h *host.Host, event string) bool {
	entries := setting.Read(h, layout.Cursor.Folder.On(h)+"/hooks.json").Get("hooks." + event).Array()
	return slices.ContainsFunc(entries, func(entry gjson.Result) bool {
		line := entry.Get("command").Str
		return strings.Contains(line, "safety-net-hook") && strings.HasSuffix(line, " --cursor") &&
			!entry.Get("matcher").Exists()
	})
}

// Encode implements [agent.Hook]. Under failClosed silence is a failure, and "allow" approves nothing.
func (Agent) Encode(r agent.Reply) agent.Output {
	switch {
	case r.Kind == agent.SessionStart:
		return reply.Print(agent.Object{"additional_context", r.Note})
	case r.Kind == agent.Prompt:
		return reply.Print(agent.Object{"continue", true})
	case r.Kind == agent.Result:
		return reply.Print(agent.Object{
			"updated_mcp_tool_output", r.Replacement.Value(), "additional_context", reply.Relayed(r),
		})
	case r.Kind == agent.TurnEnd:
		return agent.Output{}
	case r.Verdict == rule.Allow:
		return reply.Print(agent.Object{"permission", "allow", "additional_context", reply.Relayed(r)})
	}
	return reply.Print(agent.Object{
		"permission", r.Verdict.String(), "user_message", reply.Full(r), "agent_message", r.Message,
	})
}

// Payload implements [agent.Agent].
func (Agent) Payload(dir, command string) agent.Object {
	return agent.Object{
		"hook_event_name", beforeShell, "conversation_id", "probe", "cursor_version", "0",
		"workspace_roots", []string{dir}, "command", command,
	}
}

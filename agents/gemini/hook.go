// Package gemini connects the guard to Gemini CLI.
package gemini

import (
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/agents/internal/reply"
	"safety-net/agents/internal/toolcall"
	"safety-net/core/agent"
	"safety-net/core/agent/call"
	"safety-net/core/host"
	"safety-net/core/rule"
	"safety-net/core/support/word"
)

// Agent is Gemini CLI.
type Agent struct{}

// Info implements [agent.Hook].
func (Agent) Info() agent.Info {
	return agent.Info{
		ID: "gemini-cli", Name: "Gemini CLI", Flags: []string{"--gemini-cli", "-gc"}, Features: features,
	}
}

var features = agent.Features{
	Prompts: true, Results: true, TurnEnds: true, Replaces: agent.ReplacesAll,
	Notes: []agent.Kind{agent.SessionStart, agent.Prompt, agent.Result},
}

var events = toolcall.Events{
	Call: "BeforeTool", Start: "SessionStart", Prompt: "BeforeAgent", Result: "AfterTool", TurnEnd: "AfterAgent",
}

var envelope = toolcall.Envelope{
	Event: "hook_event_name", Events: events, Prompt: "prompt",
	Tool: "tool_name", Input: "tool_input", Session: "session_id", Dir: "cwd",
	Output: "tool_response.llmContent", Error: "tool_response.error.message",
}

var tools = []toolcall.Tool{
	{Names: "run_shell_command", Script: "command", Dir: "dir_path directory", Shell: toolcall.SystemShell},
	{Names: "read_file", Action: call.Read, Path: "file_path absolute_path"},
	{Names: "read_many_files", Decode: readMany},
	{Names: "write_file", Action: call.Write, Path: "file_path", New: "content"},
	{Names: "replace", Action: call.Edit, Path: "file_path", Old: "old_string", New: "new_string"},
	{
		Names: "grep_search search_file_content", Action: call.Search, Path: "dir_path path",
		Glob: "include_pattern include",
	},
	{Names: "glob list_directory", Action: call.List, Path: "dir_path path", Glob: "pattern"},
	{Names: "web_fetch google_web_search write_todos save_memory"},
	{Names: "ask_user activate_skill enter_plan_mode exit_plan_mode"},
	{Names: "invoke_agent update_topic list_background_processes"},
	{Names: "read_background_output get_internal_docs complete_task"},
}

// readMany takes both paths and patterns.
func readMany(input gjson.Result, c *call.Call) error {
	for _, item := range toolcall.First(input, "include paths").Array() {
		c.Files = append(c.Files, toolcall.SearchOf(item.Str))
	}
	return nil
}

// Sent implements [agent.Agent].
func (Agent) Sent(f agent.Fields) bool {
	return word.In(f["hook_event_name"].Str, "BeforeTool AfterTool BeforeAgent AfterAgent")
}

// Kind implements [agent.Hook].
func (Agent) Kind(payload gjson.Result) agent.Kind { return envelope.Kind(payload) }

// Decode implements [agent.Hook]. An ask hangs a headless run, and nothing says which runs are.
func (a Agent) Decode(h *host.Host, payload gjson.Result) (agent.Event, error) {
	e, err := envelope.Decode(a, h, payload, tools, call.Call{
		Unattended: true, Start: h.Getenv("GEMINI_PROJECT_DIR"),
		WorkFolders: func() []string { return workFolders(h, payload) },
	})
	e.Sandboxed = h.Getenv("SANDBOX") == seatbelt
	toolcall.PlainPaths(&e.Call)
	e.Prompt = withoutHookContext(e.Prompt)
	if e.Kind == agent.Result && len(e.Call.Scripts) > 0 { // only a status other than zero is spelled out
		e.Outcome.NoteExit(strings.Contains(e.Outcome.Output.JSON, `\nExit Code: `))
	}
	return e, err
}

// withoutHookContext drops what hooks said at the start of the session, which Gemini puts ahead of the first prompt.
func withoutHookContext(prompt string) string {
	_, typed, found := strings.Cut(prompt, "</hook_context>\n\n")
	if found && strings.HasPrefix(prompt, "<hook_context>") {
		return typed
	}
	return prompt
}

// Encode implements [agent.Hook].
func (Agent) Encode(r agent.Reply) agent.Output {
	switch {
	case r.Verdict != rule.Allow:
		return reply.Print(agent.Object{"decision", "deny", "reason", r.Message, "systemMessage", reply.Full(r)})
	case r.Replacement.Exists():
		return reply.Print(agent.Object{"decision", "deny", "reason", reply.AsReason(r), "systemMessage", r.Notice})
	}
	return reply.Claude(r, events)
}

// Payload implements [agent.Agent].
func (Agent) Payload(dir, command string) agent.Object {
	return agent.Object{
		"hook_event_name", "BeforeTool", "session_id", "probe", "cwd", dir, "tool_name", "run_shell_command",
		"tool_input", agent.Object{"command", command},
	}
}

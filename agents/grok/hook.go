// Package grok connects the guard to Grok Build.
package grok

import (
	"errors"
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

// Agent is Grok Build.
type Agent struct{}

// Info implements [agent.Hook].
func (Agent) Info() agent.Info {
	return agent.Info{
		ID: "grok-build", Name: "Grok Build", Flags: []string{"--grok-build", "-gb"}, Features: features,
	}
}

var features = agent.Features{
	Asks: true, Prompts: true, Results: true, TurnEnds: true, Replaces: agent.ReplacesAll,
	Notes: []agent.Kind{agent.Call, agent.Result},
}

// Payloads spell the events in one way. Entries and replies spell them as Claude Code does.
var envelope = toolcall.Envelope{
	Event: "hookEventName", Mode: "permissionMode", Prompt: "prompt",
	Events: toolcall.Events{
		Call: "pre_tool_use", Start: "session_start", Prompt: "user_prompt_submit",
		Result: "post_tool_use", Failure: "post_tool_use_failure", TurnEnd: "stop",
	},
	Tool: "toolName", Input: "toolInput", Session: "sessionId", ID: "toolUseId", Dir: "cwd workspaceRoot",
	Output: "toolResult", Printed: "output_for_prompt FileContent.content", Bytes: "output stdout stderr",
	Error: "error", Failed: "toolResult.FileNotFound", Exit: "toolResult.exit_code",
}

// The hashline toolset, and the profiles that imitate OpenCode and Codex, rename tools and fields.
var tools = []toolcall.Tool{
	{
		Names: "run_terminal_command run_terminal_cmd bash monitor", Script: "command", Dir: "workdir",
		Shell: toolcall.UserShell,
	},
	{Names: "read_file hashline_read read", Action: call.Read, Path: "target_file file_path filePath"},
	{Names: "write", Action: call.Write, Path: "file_path", New: "content"},
	{
		Names: "search_replace edit", Action: call.Edit, Path: "file_path filePath", Old: "old_string oldString",
		New: "new_string newString",
	},
	{Names: "hashline_edit", Decode: editByAnchors},
	{Names: "apply_patch", Patch: true},
	{Names: "grep hashline_grep grep_files", Action: call.Search, Path: "path", Glob: "glob include"},
	{Names: "list_dir glob", Action: call.List, Path: "target_directory dir_path path", Glob: "pattern"},
	{Names: "todo_write web_search web_fetch spawn_subagent"},
	{Names: "ask_user_question enter_plan_mode exit_plan_mode skill workflow"},
	{Names: "get_command_or_subagent_output kill_command_or_subagent search_tool"},
	{Names: "scheduler_create scheduler_delete scheduler_list"},
}

// editByAnchors names lines by their hashes, so what the file will hold is not known.
func editByAnchors(input gjson.Result, c *call.Call) error {
	c.Files = append(c.Files, call.File{Action: call.Write, Path: input.Get("file_path").Str, New: word.Output})
	return nil
}

// Sent implements [agent.Agent].
func (Agent) Sent(f agent.Fields) bool { return f.Has("hookEventName") && f.Has("workspaceRoot") }

// Kind implements [agent.Hook].
func (Agent) Kind(payload gjson.Result) agent.Kind { return envelope.Kind(payload) }

// Decode implements [agent.Hook].
func (a Agent) Decode(h *host.Host, payload gjson.Result) (agent.Event, error) {
	mode := payload.Get(envelope.Mode).Str
	fields := envelope
	// An MCP tool's input is wrapped as it was given to use_tool.
	if strings.Contains(payload.Get("toolName").Str, "__") {
		fields.Input = "toolInput.tool_input toolInput"
	}
	e, err := fields.Decode(a, h, payload, tools, call.Call{
		Root:        payload.Get("workspaceRoot").Str,
		Unattended:  mode == "" || mode == "bypassPermissions", // then an ask lets the call run
		WorkFolders: toolcall.Folders(configFolder(h)+"/sessions", configFolder(h)+"/memory"),
	})
	if payload.Get("toolResultTruncated").Bool() { // it is then a string, and no longer in the tool's shape
		e.Outcome.Partial, e.Outcome.Replaceable = true, false
	}
	if payload.Get("toolInputTruncated").Bool() && e.HasTool() {
		e.Call, err = truncated(e.Call, payload.Get("toolInput").Str)
	}
	return e, err
}

// truncated reads the start of an input of over 128 KiB, which is all that Grok
// passes on. A write can still be judged by its path.
func truncated(c call.Call, start string) (call.Call, error) {
	c.Scripts, c.Files, c.Request = nil, nil, nil
	name := gjson.Get(start, "file_path")
	if word.In(c.Tool, "write search_replace hashline_edit") && name.Str != "" && gjson.Valid(name.Raw) {
		c.Files = []call.File{{Action: call.Write, Path: name.Str, New: word.Output}}
		return c, nil
	}
	c.Unattended = true // nobody could see what they were approving
	return c, errors.New("the agent cut the input off at 128 KiB; split it into smaller calls")
}

// Encode implements [agent.Hook].
func (Agent) Encode(r agent.Reply) agent.Output {
	if r.Verdict == rule.Allow && (r.Kind == agent.Call || r.Kind == agent.Result) {
		r.Note, r.Notice = reply.Relayed(r), ""
		r.Failed = false // a command that fails raises the usual event
		return reply.Claude(r, toolcall.ClaudeEvents)
	}
	r.Message = gistFirst(r.Message)
	return reply.Decision(r, "ask")
}

// gistFirst moves the rule, and how to take a refusal, up to the heading: the
// model is shown only the first 256 characters.
func gistFirst(message string) string {
	before, rest, found := strings.Cut(message, "\n\nRule: ")
	if !found {
		return message
	}
	id, after, _ := strings.Cut(rest, "\n\n")
	heading, reason, _ := strings.Cut(before, "\n\n")
	return heading + ". Do not work around it. Rule: " + id + "\n" + reason + "\n\n" + after
}

// Payload implements [agent.Agent].
func (Agent) Payload(dir, command string) agent.Object {
	return agent.Object{
		"hookEventName", "pre_tool_use", "sessionId", "probe", "cwd", dir, "workspaceRoot", dir + "/",
		"permissionMode", "default",
		"toolName", "run_terminal_command", "toolInput", agent.Object{"command", command},
	}
}

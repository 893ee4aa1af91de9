// Package grok connects the guard to Grok Build.
package grok

import (
	"errors"
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/agents/internal/reply"
	"safety-net/agents/internal/toolcall"
	"safety-net/core/agent"
	"safety-net/core/call"
	"safety-net/core/host"
	"safety-net/core/word"
)

// Agent is Grok Build.
type Agent struct{}

// Info implements [agent.Hook].
func (Agent) Info() agent.Info {
	return agent.Info{ID: "grok-build", Name: "Grok Build", Flags: []string{"--grok-build", "-gb"}}
}

var envelope = toolcall.Envelope{
	Event: "hookEventName", Calls: "pre_tool_use", Starts: "session_start",
	Tool: "toolName", Input: "toolInput", Session: "sessionId", ID: "toolUseId", Dir: "cwd workspaceRoot",
}

var tools = []toolcall.Tool{
	{Names: "run_terminal_command monitor", Script: "command", Shell: toolcall.UserShell},
	{Names: "read_file", Action: call.Read, Path: "target_file"},
	{Names: "write", Action: call.Write, Path: "file_path", New: "content"},
	{Names: "search_replace", Action: call.Edit, Path: "file_path", Old: "old_string", New: "new_string"},
	{Names: "grep", Action: call.Search, Path: "path", Glob: "glob"},
	{Names: "list_dir", Action: call.List, Path: "target_directory"},
	{Names: "todo_write web_search web_fetch spawn_subagent ask_user_question enter_plan_mode exit_plan_mode"},
	{Names: "get_command_or_subagent_output kill_command_or_subagent search_tool"},
}

// Sent implements [agent.Agent].
func (Agent) Sent(f agent.Fields) bool { return f.Has("hookEventName") && f.Has("workspaceRoot") }

// Decode implements [agent.Hook].
func (a Agent) Decode(h *host.Host, payload gjson.Result) (call.Call, error) {
	mode := payload.Get("permissionMode").Str
	c := call.Call{
		Agent: a.Info().ID, Root: payload.Get("workspaceRoot").Str,
		Unattended:  mode == "" || mode == "bypassPermissions", // then an ask lets the call run
		WorkFolders: toolcall.Folders(configFolder(h)+"/sessions", configFolder(h)+"/memory"),
	}
	c, err := envelope.Decode(h, payload, tools, c)
	if payload.Get("toolInputTruncated").Bool() && !errors.Is(err, agent.ErrNotACall) {
		return truncated(c, payload.Get("toolInput").Str)
	}
	return c, err
}

// truncated reads the start of an input of over 128 KiB, which is all that Grok
// passes on. A write can still be judged by its path.
func truncated(c call.Call, start string) (call.Call, error) {
	c.Scripts, c.Files = nil, nil
	if name := gjson.Get(start, "file_path"); word.In(c.Tool, "write search_replace") && name.Str != "" && gjson.Valid(name.Raw) {
		c.Files = []call.File{{Action: call.Write, Path: name.Str, New: word.Output}}
		return c, nil
	}
	c.Unattended = true // nobody could see what they were approving
	return c, errors.New("the agent cut the input off at 128 KiB; split it into smaller calls")
}

// Encode implements [agent.Hook].
func (Agent) Encode(r agent.Reply) agent.Output {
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
		"hookEventName", "pre_tool_use", "sessionId", "probe", "cwd", dir, "workspaceRoot", dir + "/", "permissionMode", "default",
		"toolName", "run_terminal_command", "toolInput", agent.Object{"command", command},
	}
}

// Package amp connects the guard to Amp.
package amp

import (
	"github.com/tidwall/gjson"

	"safety-net/agents/internal/shim"
	"safety-net/agents/internal/toolcall"
	"safety-net/core/agent"
	"safety-net/core/agent/call"
	"safety-net/core/host"
	"safety-net/core/support/word"
)

// Agent is Amp.
type Agent struct{ shim.Protocol }

// Info implements [agent.Hook].
func (Agent) Info() agent.Info {
	return agent.Info{
		ID: "amp", Name: "Amp Code", Flags: []string{"--amp"}, Features: features,
	}
}

var features = agent.Features{
	Asks: true, Prompts: true, Results: true, TurnEnds: true, Replaces: agent.ReplacesAll,
	Notes: []agent.Kind{agent.Prompt},
}

// The shim adds event, workspace, shell and files to what Amp gives it, and puts a
// tool's output and error in result.
var envelope = toolcall.Envelope{
	Event: "event", Prompt: "message",
	Events: toolcall.Events{
		Call: "tool.call", Start: "session.start", Prompt: "agent.start", Result: "tool.result", TurnEnd: "agent.end",
	},
	Tool: "tool", Input: "input", Session: "thread.id", ID: "toolUseID", Dir: "workspace",
	Output: "result", Exit: "result.output.exitCode",
}

var tools = []toolcall.Tool{
	{
		Names: "shell_command async_shell_command Bash", Script: "command cmd", Dir: "workdir cwd",
		Shell: toolcall.UserShell,
	},
	{Names: "Read view_media", Action: call.Read, Path: "path"},
	{Names: "create_file", Action: call.Write, Path: "path", New: "content"},
	{Names: "edit_file undo_edit", Action: call.Edit, Path: "path", Old: "old_str", New: "new_str"},
	{Names: "delete_file", Action: call.Delete, Path: "path"},
	{Names: "apply_patch", Patch: true},
	{Names: "Grep", Action: call.Search, Path: "path", Glob: "glob"},
	{Names: "glob Glob", Action: call.List, Path: "path", Glob: "filePattern"},
	{Names: "finder oracle librarian Task skill"},
	{Names: "web_search read_web_page find_thread read_thread shell_command_status shell_command_kill"},
}

// Kind implements [agent.Hook].
func (Agent) Kind(payload gjson.Result) agent.Kind { return envelope.Kind(payload) }

// Decode implements [agent.Hook]. Tool names change between builds, so what Amp's own
// helpers make of a call counts too.
func (a Agent) Decode(h *host.Host, payload gjson.Result) (agent.Event, error) {
	e, input, err := envelope.Open(a, payload, call.Call{Dir: h.Getenv("PWD"), Root: payload.Get("workspace").Str})
	if err != nil || !e.HasTool() {
		return e, err
	}
	c := &e.Call
	if e.Kind == agent.Result && payload.Get("status").Str != "done" {
		e.Outcome.Failed = true
	}
	if shell := payload.Get("shell"); shell.IsObject() {
		asShell := toolcall.Tool{Names: c.Tool, Script: "command", Dir: "dir", Shell: toolcall.UserShell}
		err = toolcall.Decode(h, []toolcall.Tool{asShell}, shell, c)
		return e, err
	}
	err = toolcall.Decode(h, tools, input, c)
	changed := map[string]bool{}
	for _, file := range c.Files {
		if file.Action >= call.Write {
			changed[h.Abs(h.Path(c.Dir), file.Path)] = true
		}
	}
	for _, name := range payload.Get("files").Array() {
		if !changed[h.Abs(h.Path(c.Dir), name.Str)] {
			c.Files, err = append(c.Files, call.File{Action: call.Write, Path: name.Str, New: word.Output}), nil
		}
	}
	return e, err
}

// Payload implements [agent.Agent].
func (Agent) Payload(dir, command string) agent.Object {
	return agent.Object{
		"workspace", dir, "thread", agent.Object{"id", "probe"}, "tool", "shell_command",
		"input", agent.Object{"command", command},
	}
}

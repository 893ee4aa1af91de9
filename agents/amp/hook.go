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
	return agent.Info{ID: "amp", Name: "Amp Code", Flags: []string{"--amp"}}
}

// The shim adds event, workspace, shell and files to what Amp gives it.
var envelope = toolcall.Envelope{
	Event: "event", Calls: "tool.call", Starts: "session.start",
	Tool: "tool", Input: "input", Session: "thread.id", ID: "toolUseID", Dir: "workspace",
}

var tools = []toolcall.Tool{
	{Names: "shell_command async_shell_command Bash", Script: "command cmd", Dir: "workdir cwd", Shell: toolcall.UserShell},
	{Names: "Read view_media", Action: call.Read, Path: "path"},
	{Names: "create_file", Action: call.Write, Path: "path", New: "content"},
	{Names: "edit_file undo_edit", Action: call.Edit, Path: "path", Old: "old_str", New: "new_str"},
	{Names: "delete_file", Action: call.Delete, Path: "path"},
	{Names: "apply_patch", Patch: true},
	{Names: "Grep", Action: call.Search, Path: "path", Glob: "glob"},
	{Names: "glob Glob", Action: call.List, Path: "path", Glob: "filePattern"},
	{Names: "finder oracle librarian Task skill web_search read_web_page find_thread read_thread shell_command_status shell_command_kill"},
}

// Decode implements [agent.Hook]. Tool names change between builds, so what Amp's own
// helpers make of a call counts too.
func (a Agent) Decode(h *host.Host, payload gjson.Result) (call.Call, error) {
	c := call.Call{Agent: a.Info().ID, Dir: h.Getenv("PWD"), Root: payload.Get("workspace").Str}
	input, err := envelope.Open(payload, &c)
	if err != nil {
		return c, err
	}
	if shell := payload.Get("shell"); shell.IsObject() {
		return c, toolcall.Decode(h, []toolcall.Tool{{Names: c.Tool, Script: "command", Dir: "dir", Shell: toolcall.UserShell}}, shell, &c)
	}
	err = toolcall.Decode(h, tools, input, &c)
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
	return c, err
}

// Payload implements [agent.Agent].
func (Agent) Payload(dir, command string) agent.Object {
	return agent.Object{"workspace", dir, "thread", agent.Object{"id", "probe"}, "tool", "shell_command", "input", agent.Object{"command", command}}
}

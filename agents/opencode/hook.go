// Package opencode connects the guard to OpenCode.
package opencode

import (
	"slices"

	"github.com/tidwall/gjson"

	"safety-net/agents/internal/shim"
	"safety-net/agents/internal/toolcall"
	"safety-net/core/agent"
	"safety-net/core/agent/call"
	"safety-net/core/agent/layout"
	"safety-net/core/host"
	"safety-net/core/support/word"
)

// Agent is OpenCode.
type Agent struct{ shim.Protocol }

// Info implements [agent.Hook].
func (Agent) Info() agent.Info {
	return agent.Info{
		ID: "opencode", Name: "OpenCode", Flags: []string{"--opencode"}, Features: features,
	}
}

var features = agent.Features{
	Asks: true, Prompts: true, Results: true, TurnEnds: true, Replaces: agent.ReplacesAll,
	Notes: []agent.Kind{agent.SessionStart, agent.Call, agent.Result},
}

// Version 1 has input and output, and version 2 has event.
// For a report, the shim names the event in hook, and adds prompt, result or error.
var envelope = toolcall.Envelope{
	Event: "hook event.type", Prompt: "prompt",
	Events: toolcall.Events{Start: "session.created", Prompt: "prompt", Result: "result", TurnEnd: "idle"},
	Tool:   "input.tool event.tool", Input: "output.args input.args event.input",
	Session: "input.sessionID event.sessionID", ID: "input.callID event.id",
	Dir:    "directory event.properties.info.directory",
	Output: "result", Printed: "output", Error: "error", Exit: "result.metadata.exit",
}

var tools = []toolcall.Tool{
	{Names: "bash shell", Script: "command", Dir: "workdir", Shell: toolcall.UserShell},
	{Names: "read", Action: call.Read, Path: "filePath path"},
	{Names: "write", Action: call.Write, Path: "filePath path", New: "content"},
	{Names: "edit", Action: call.Edit, Path: "filePath path", Old: "oldString", New: "newString"},
	{Names: "apply_patch patch", Patch: true},
	{Names: "grep", Action: call.Search, Path: "path", Glob: "include"},
	{Names: "glob list", Action: call.List, Path: "path", Glob: "pattern"},
	{Names: "opencode_worktree_remove", Decode: removeWorktree},
	// The calls that execute's code makes reach the hook one by one.
	{Names: "execute task subagent skill question todowrite todoread webfetch websearch"},
}

// removeWorktree is judged as the git command that it amounts to.
func removeWorktree(input gjson.Result, c *call.Call) error {
	command := []string{"git", "worktree", "remove", input.Get("directory").Str}
	if input.Get("force").Bool() {
		command = append(command, "--force")
	}
	c.Scripts = append(c.Scripts, call.Script{Text: word.Quote(command...)})
	return nil
}

// Kind implements [agent.Hook].
func (Agent) Kind(payload gjson.Result) agent.Kind { return envelope.Kind(payload) }

// Decode implements [agent.Hook]. Only version 2 can ask, and its shim says when that has failed.
func (a Agent) Decode(h *host.Host, payload gjson.Result) (agent.Event, error) {
	if shell := payload.Get("shell").Str; shell != "" { // from OpenCode's settings
		configured := *h
		configured.Env = append(slices.Clone(h.Env), "SHELL="+shell)
		h = &configured
	}
	e, err := envelope.Decode(a, h, payload, tools, call.Call{
		Unattended:  !payload.Get("event.tool").Exists() || payload.Get("unattended").Bool(),
		Shell:       h.Getenv("SHELL"),
		WorkFolders: toolcall.Folders(layout.OpenCodeData.On(h) + "/plans"),
	})
	if payload.Get("result.content").Exists() { // version 2, and MCP tools in version 1
		e.Outcome.Output.Printed = "content"
	}
	return e, err
}

// Payload implements [agent.Agent].
func (Agent) Payload(dir, command string) agent.Object {
	return agent.Object{
		"directory", dir,
		"event", agent.Object{"tool", "shell", "sessionID", "probe", "input", agent.Object{"command", command}},
	}
}

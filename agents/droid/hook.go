// Package droid connects the guard to Factory Droid.
package droid

import (
	"github.com/tidwall/gjson"

	"safety-net/agents/internal/reply"
	"safety-net/agents/internal/toolcall"
	"safety-net/core/agent"
	"safety-net/core/call"
	"safety-net/core/host"
	"safety-net/core/word"
)

// Agent is Factory Droid.
type Agent struct{}

// Info implements [agent.Hook].
func (Agent) Info() agent.Info {
	return agent.Info{ID: "droid", Name: "Factory Droid", Flags: []string{"--droid", "-fd"}}
}

var tools = []toolcall.Tool{
	{Names: "Execute", Script: "command", Shell: toolcall.UserShell},
	{Names: "Read", Action: call.Read, Path: "file_path path"},
	{Names: "Create", Action: call.Write, Path: "file_path path", New: "content"},
	{Names: "Edit", Action: call.Edit, Path: "file_path path", Old: "old_str old_string", New: "new_str new_string"},
	{Names: "ApplyPatch", Patch: true},
	{Names: "Grep", Action: call.Search, Path: "path folder", Glob: "glob_pattern glob"},
	{Names: "Glob LS", Action: call.List, Path: "folder directory_path path", Glob: "patterns pattern"},
	{Names: "Task TodoWrite FetchUrl WebSearch"},
}

// Sent implements [agent.Agent]. Droid offers to import Claude Code's hooks.
func (Agent) Sent(f agent.Fields) bool {
	return f["hook_event_name"].Str == "PreToolUse" && word.In(f["tool_name"].Str, "Execute Create ApplyPatch") ||
		word.In(f["permission_mode"].Str, "off spec auto-low auto-medium auto-high")
}

// Decode implements [agent.Hook].
func (a Agent) Decode(h *host.Host, payload gjson.Result) (call.Call, error) {
	return toolcall.Claude.Decode(h, payload, tools, call.Call{
		Agent: a.Info().ID, Root: h.Getenv("FACTORY_PROJECT_DIR"), WorkFolders: toolcall.Folders(configFolder(h) + "/specs"),
	})
}

// Encode implements [agent.Hook]. What is printed at a session's start would all go to the model.
func (Agent) Encode(r agent.Reply) agent.Output {
	if r.Start {
		return agent.Output{}
	}
	return reply.Claude(r)
}

// Payload implements [agent.Agent].
func (Agent) Payload(dir, command string) agent.Object {
	return toolcall.ClaudePayload(dir, "Execute", command)
}

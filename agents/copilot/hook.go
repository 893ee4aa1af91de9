// Package copilot connects the guard to GitHub Copilot CLI.
package copilot

import (
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/agents/internal/reply"
	"safety-net/agents/internal/toolcall"
	"safety-net/agents/internal/transcript"
	"safety-net/core/agent"
	"safety-net/core/agent/call"
	"safety-net/core/host"
	"safety-net/core/rule"
	"safety-net/core/support/word"
)

// Agent is GitHub Copilot CLI.
type Agent struct{}

// Info implements [agent.Hook].
func (Agent) Info() agent.Info {
	return agent.Info{
		ID: "copilot-cli", Name: "GitHub Copilot CLI", Flags: []string{"--copilot-cli", "--vscode", "-cp"},
		Features: features,
	}
}

var features = agent.Features{
	Asks: true, Prompts: true, Results: true, TurnEnds: true, Replaces: agent.ReplacesAll,
	Notes: []agent.Kind{agent.SessionStart, agent.Prompt, agent.Call, agent.Result},
}

// The spelling of the event in the hook's entry picks one of two dialects.
var envelope = toolcall.Envelope{
	Prompt: "prompt",
	Tool:   "toolName tool_name", Input: "toolArgs tool_input", Session: "sessionId session_id", Dir: "cwd",
	Output: "toolResult.textResultForLlm tool_result.text_result_for_llm", Error: "error",
}

// events is the spelling that we register.
var events = toolcall.Events{
	Call: "preToolUse", Start: "sessionStart", Prompt: "userPromptSubmitted",
	Result: "postToolUse", Failure: "postToolUseFailure", TurnEnd: "agentStop",
}

var tools = []toolcall.Tool{
	{Names: "bash", Script: "command"},
	{Names: "Bash", Script: "command", Shell: toolcall.SystemShell},
	{Names: "powershell", Script: "command", Dialect: call.PowerShell},
	{Names: "write_bash", Typed: "input"},
	{Names: "write_powershell", Typed: "input", Dialect: call.PowerShell},
	{Names: "view Read", Action: call.Read, Path: "path file_path"},
	{Names: "create Write", Action: call.Write, Path: "path file_path", New: "file_text"},
	{Names: "edit Edit", Action: call.Edit, Path: "path file_path", Old: "old_str", New: "new_str", Patch: true},
	{Names: "str_replace_editor", Decode: editor},
	{Names: "apply_patch", Patch: true},
	{Names: "grep rg Grep", Action: call.Search, Path: "paths path", Glob: "glob"},
	{Names: "glob Glob", Action: call.List, Path: "paths path", Glob: "pattern"},
	// The SQL tools work on Copilot's own databases.
	{Names: "task skill sql report_intent update_todo ask_user web_fetch read_bash list_bash stop_bash"},
	{Names: "session_store_sql read_agent write_agent list_agents"},
	{Names: "fetch_copilot_cli_documentation read_powershell list_powershell stop_powershell"},
}

// editor is view, create and edit in one tool, whose "command" says which.
func editor(input gjson.Result, c *call.Call) error {
	file := call.File{
		Action: call.Edit, Path: input.Get("path").Str, Old: input.Get("old_str").Str,
		New: toolcall.First(input, "file_text new_str").Str,
	}
	switch input.Get("command").Str {
	case "view":
		file.Action = call.Read
	case "create":
		file.Action = call.Write
	}
	c.Files = append(c.Files, file)
	return nil
}

// Sent implements [agent.Agent].
func (Agent) Sent(f agent.Fields) bool {
	return f.Has("toolArgs") ||
		word.In(f["hook_event_name"].Str, "PreToolUse SessionStart UserPromptSubmit PostToolUse PostToolUseFailure") &&
			f.Has("timestamp") && !f.Has("transcript_path") && !f.Has("permission_mode") && !f.Has("hookEventName")
}

// Kind implements [agent.Hook]. The dialect that we register names no event.
func (Agent) Kind(payload gjson.Result) agent.Kind {
	has := func(fields string) bool { return toolcall.First(payload, fields).Exists() }
	switch {
	case has(toolcall.Claude.Event):
		return toolcall.Claude.Kind(payload)
	case has("toolResult error"):
		return agent.Result
	case has(envelope.Tool):
		return agent.Call
	case has("source"):
		return agent.SessionStart
	case has("prompt"):
		return agent.Prompt
	case has("stopReason"):
		return agent.TurnEnd
	}
	return agent.Call
}

// Decode implements [agent.Hook].
func (a Agent) Decode(h *host.Host, payload gjson.Result) (agent.Event, error) {
	e, err := envelope.Decode(a, h, payload, tools, call.Call{
		Start: h.Getenv("COPILOT_PROJECT_DIR"), PromptsOff: h.Getenv("COPILOT_ALLOW_ALL") == "true",
		WorkFolders: func() []string { return workFolders(h, payload) },
	})
	if e.Kind == agent.Result && len(e.Call.Scripts) > 0 {
		e.Outcome.NoteExit(endsInFailure(e.Outcome.Output.Text()))
	}
	return e, err
}

// workFolders lists the session's own files, and the folders given with --add-dir. Those
// appear only in what the model is told, which is on disk a moment after the first prompt.
func workFolders(h *host.Host, payload gjson.Result) []string {
	const heading = "* Additional directories available for file access:"
	state := configFolder(h) + "/session-state"
	var added []string
	file := state + "/" + toolcall.First(payload, envelope.Session).Str + "/events.jsonl"
	for record := range transcript.Mentioning(h, file, `"system.message"`) {
		if record.Get("type").Str == "system.message" {
			added = append(added, transcript.Listed(h, record.Get("data.content").Str, heading)...)
		}
	}
	return append(added, state)
}

// endsInFailure reads the line that Copilot adds to a command's output.
func endsInFailure(output string) bool {
	lastLine := output[strings.LastIndexByte(output, '\n')+1:]
	_, status, found := strings.Cut(lastLine, " with exit code ")
	return found && status != "0>"
}

// Encode implements [agent.Hook]. It never says "allow", which would skip even the user's --deny-tool.
func (Agent) Encode(r agent.Reply) agent.Output {
	switch {
	case r.Verdict != rule.Allow:
		return reply.Print(agent.Object{
			"permissionDecision", r.Verdict.String(), "permissionDecisionReason", reply.Full(r),
		})
	case r.Kind == agent.SessionStart || r.Kind == agent.TurnEnd:
		var progress agent.Object
		if r.Notice != "" {
			progress = agent.Object{"type", "progress", "message", r.Notice}
		}
		return reply.Print(progress, agent.Object{"additionalContext", r.Note})
	}
	var modified any
	if r.Replacement.Exists() {
		modified = agent.Object{"resultType", "success", "textResultForLlm", r.Replacement.Value()}
	}
	return reply.Print(agent.Object{"modifiedResult", modified, "additionalContext", reply.Relayed(r)})
}

// Payload implements [agent.Agent].
func (Agent) Payload(dir, command string) agent.Object {
	return agent.Object{
		"sessionId", "probe", "cwd", dir, "toolName", "bash", "toolArgs", agent.Object{"command", command},
	}
}

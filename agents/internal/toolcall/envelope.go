package toolcall

import (
	"cmp"

	"github.com/tidwall/gjson"

	"safety-net/core/agent"
	"safety-net/core/agent/call"
	"safety-net/core/host"
	"safety-net/core/support/word"
)

// Envelope names the fields of a payload around a tool's input. Where several
// are named, the first that is there counts.
type Envelope struct {
	Event         string
	Calls, Starts string // the values of Event for a tool call, and for a session's start

	Tool, Input, Session, ID, Dir string
}

// Claude is Claude Code's envelope, which several agents have adopted.
var Claude = Envelope{
	Event: "hook_event_name", Calls: "PreToolUse", Starts: "SessionStart",
	Tool: "tool_name", Input: "tool_input", Session: "session_id", ID: "tool_use_id tool_call_id", Dir: "cwd",
}

// ClaudePayload is a shell call in the [Claude] envelope.
func ClaudePayload(dir, tool, command string, more ...any) agent.Object {
	return append(agent.Object{
		"hook_event_name", "PreToolUse", "session_id", "probe", "cwd", dir,
		"tool_name", tool, "tool_input", agent.Object{"command", command},
	}, more...)
}

// Open fills in what the envelope says about c, and returns the tool's input.
func (e *Envelope) Open(payload gjson.Result, c *call.Call) (gjson.Result, error) {
	c.Tool, c.Session, c.ID = First(payload, e.Tool).Str, First(payload, e.Session).Str, First(payload, e.ID).Str
	c.Dir = cmp.Or(First(payload, e.Dir).Str, c.Dir)
	switch event := First(payload, e.Event).Str; {
	case word.In(event, e.Starts):
		return gjson.Result{}, agent.ErrSessionStart
	case event != "" && !word.In(event, e.Calls):
		return gjson.Result{}, agent.ErrNotACall
	}
	input := First(payload, e.Input)
	if gjson.Parse(input.Str).IsObject() { // some agents encode it twice
		return agent.ParseObject(input.Str)
	}
	return input, nil
}

// Decode completes c from a payload.
func (e *Envelope) Decode(h *host.Host, payload gjson.Result, tools []Tool, c call.Call) (call.Call, error) {
	input, err := e.Open(payload, &c)
	if err == nil {
		err = Decode(h, tools, input, &c)
	}
	return c, err
}

// Folders lists an agent's working folders for [call.Call].
func Folders(folders ...string) func() []string { return func() []string { return folders } }

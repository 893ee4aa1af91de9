package toolcall

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/core/agent"
	"safety-net/core/agent/call"
	"safety-net/core/host"
	"safety-net/core/support/word"
)

// Envelope names the fields of a payload around a tool's input. Where several
// are named, the first that is there counts.
type Envelope struct {
	Event  string // the field that holds one of Events
	Events Events

	Tool, Input, Session, ID, Dir string
	// Mode holds the session's permission mode.
	Mode   string
	Prompt string

	// Output is what a tool gave back. Printed and Bytes describe it, as in [agent.ToolOutput].
	Output, Printed, Bytes string
	// Error is the text of a failure that has no Output.
	Error string
	// Failed names fields that mean a failure if any is true, not zero or not empty.
	Failed string
	// Exit holds a command's exit status.
	Exit string
}

// Claude is Claude Code's envelope, which several agents have adopted.
var Claude = Envelope{
	Event: "hook_event_name", Events: ClaudeEvents, Mode: "permission_mode", Prompt: "prompt",
	Tool: "tool_name", Input: "tool_input", Session: "session_id", ID: "tool_use_id tool_call_id", Dir: "cwd",
	Output: "tool_response", Error: "error",
}

// ClaudePayload is a shell call in the [Claude] envelope.
func ClaudePayload(dir, tool, command string, more ...any) agent.Object {
	return append(agent.Object{
		"hook_event_name", "PreToolUse", "session_id", "probe", "cwd", dir,
		"tool_name", tool, "tool_input", agent.Object{"command", command},
	}, more...)
}

// Kind tells what a payload is about.
func (e *Envelope) Kind(payload gjson.Result) agent.Kind {
	return e.Events.KindOf(First(payload, e.Event).Str)
}

// Open reads all of a payload from a but the tool's input, which it returns. The event's call starts as c.
func (e *Envelope) Open(a agent.Hook, payload gjson.Result, c call.Call) (agent.Event, gjson.Result, error) {
	c.Agent = a.Info().ID
	c.Tool, c.Session, c.ID = First(payload, e.Tool).Str, First(payload, e.Session).Str, First(payload, e.ID).Str
	c.Dir = cmp.Or(First(payload, e.Dir).Str, c.Dir)
	c.PromptsOff = c.PromptsOff || word.In(First(payload, e.Mode).Str, "bypassPermissions yolo")
	c.Masks = a.Info().Features.Replaces == agent.ReplacesAll
	event := agent.Event{Kind: a.Kind(payload), Call: c}
	switch event.Kind {
	case agent.Prompt: // a text, or a list of parts
		event.Prompt = agent.ToolOutput{JSON: First(payload, e.Prompt).Raw, Printed: "#.text"}.Text()
	case agent.Result:
		event.Outcome = e.outcome(payload)
		event.Outcome.Replaceable = event.Outcome.Replaceable && a.Info().Features.Replaces != agent.ReplacesNothing
	}
	input := First(payload, e.Input)
	if !gjson.Parse(input.Str).IsObject() {
		return event, input, nil
	}
	input, err := agent.ParseObject(input.Str) // some agents encode it twice
	return event, input, err
}

// outcome takes an output for replaceable unless it is only an error, or came with the failure event.
func (e *Envelope) outcome(payload gjson.Result) agent.Outcome {
	output, failure := First(payload, e.Output), First(payload, e.Error)
	isFailureEvent := e.Events.Failure != "" && First(payload, e.Event).Str == e.Events.Failure
	outcome := agent.Outcome{
		Failed:      isFailureEvent || isSet(failure),
		Output:      agent.ToolOutput{JSON: cmp.Or(output.Raw, failure.Raw), Printed: e.Printed, Bytes: e.Bytes},
		Replaceable: output.Exists() && !isFailureEvent,
	}
	for field := range strings.FieldsSeq(e.Failed) {
		outcome.Failed = outcome.Failed || isSet(payload.Get(field))
	}
	if e.Exit != "" {
		outcome.NoteExit(payload.Get(e.Exit).Int() != 0)
	}
	return outcome
}

func isSet(value gjson.Result) bool { return value.Bool() || value.Str != "" || value.IsObject() }

// Decode reads a payload whose tools are all in a table. The event's call starts as c.
func (e *Envelope) Decode(
	a agent.Hook, h *host.Host, payload gjson.Result, tools []Tool, c call.Call,
) (agent.Event, error) {
	event, input, err := e.Open(a, payload, c)
	if err == nil && event.HasTool() {
		err = Decode(h, tools, input, &event.Call)
	}
	return event, err
}

// Folders lists an agent's working folders for [call.Call].
func Folders(folders ...string) func() []string { return func() []string { return folders } }

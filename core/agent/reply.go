package agent

import (
	"slices"

	"safety-net/core/rule"
)

// Reply is the guard's answer to an event. With only its Kind set, it is silence.
type Reply struct {
	// Kind and Failed repeat those of the event, since they decide the reply's form.
	Kind   Kind
	Failed bool

	// Verdict is never Ask for a call that is unattended. Allow means no opinion,
	// and must not be encoded as an approval.
	Verdict rule.Verdict
	Message string // why the call is stopped

	Notice string // for the user, whatever the verdict
	Note   string // for the model, unless the call is stopped
	// Replacement is what the model gets instead of a [Result]'s output. It comes
	// from [ToolOutput.Map], and is only for an output that is replaceable.
	Replacement ToolOutput
}

// Silence is the reply to an event that changes nothing.
func (e *Event) Silence() Reply { return Reply{Kind: e.Kind, Failed: e.Outcome.Failed} }

// Output is a reply as the agent expects it from a process.
type Output struct {
	Stdout []byte
	Stderr string
	Exit   int
}

// Features is what an agent supports at its best. [call.Call.Unattended] and
// [Outcome.Replaceable] say what holds for one event.
type Features struct {
	Asks bool
	// Prompts, Results and TurnEnds are the reports that it sends.
	Prompts, Results, TurnEnds bool
	Replaces                   Replacing
	// Notes lists the events whose reply can carry a note to the model. None does at
	// the end of a turn, where a note would set the model to work again.
	Notes []Kind
}

// Replacing is which outputs of tools an agent lets a hook replace.
type Replacing uint8

// The degrees. In most agents a tool's own error cannot be replaced.
const (
	ReplacesNothing Replacing = iota
	ReplacesMCP               // only the output of MCP tools
	ReplacesStart             // any tool's, but the hook is shown only its start
	ReplacesAll
)

// Fit leaves out of a reply what the agent would not take.
func (f Features) Fit(r Reply) Reply {
	if r.Verdict != rule.Allow || !slices.Contains(f.Notes, r.Kind) {
		r.Note = ""
	}
	if r.Kind != Result || f.Replaces == ReplacesNothing {
		r.Replacement = ToolOutput{}
	}
	return r
}

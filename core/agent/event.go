package agent

import "safety-net/core/agent/call"

// Kind is the moment in an agent's work at which it calls the hook.
type Kind uint8

// The kinds. A turn is all that the agent does in answer to one prompt.
const (
	Call Kind = iota // before a tool runs; the only kind that gets a verdict
	SessionStart
	Prompt
	Result // after a tool has run, or has failed
	TurnEnd
	Other // an event that we have no use for
)

func (k Kind) String() string {
	return [...]string{"call", "session-start", "prompt", "result", "turn-end", "other"}[k]
}

// IsReport reports whether the agent only tells us of its work. Nothing that goes
// wrong with a report may stop or change that work.
func (k Kind) IsReport() bool { return k == Prompt || k == Result || k == TurnEnd }

// Option is the argument by which a hook's entry says that it is for reports of
// this kind. Without it, an unreadable payload would have to be taken for a call.
func (k Kind) Option() string { return "--event=" + k.String() }

// ReportOf is the kind of report that an argument names, if it is a [Kind.Option].
func ReportOf(argument string) (Kind, bool) {
	for _, kind := range []Kind{Prompt, Result, TurnEnd} {
		if argument == kind.Option() {
			return kind, true
		}
	}
	return Call, false
}

// Event is a payload, in terms that are the same for every agent.
type Event struct {
	Kind Kind
	// Call always has the agent, the session and the folders. For a [Call] and a
	// [Result] it also has the tool and what it does. After a shell command, an
	// agent whose shell outlasts the call gives the folder that it ended in.
	Call call.Call
	// Prompt is what the user asked for, in a [Prompt].
	Prompt string
	// Outcome is how the call ended, in a [Result].
	Outcome Outcome

	// Provisional is set for a [Call] that the agent will present again, at an entry that
	// learns more of it or can ask. Until then only a denial is final.
	Provisional bool
	// Sandboxed is set when the hook runs in a sandbox of the agent's, which may keep it
	// from writing its own folder.
	Sandboxed bool
}

// HasTool reports whether the event is about one call of a tool.
func (e *Event) HasTool() bool { return e.Kind == Call || e.Kind == Result }

// Outcome is how a call ended.
type Outcome struct {
	// Failed is set when the agent reports an error, or an exit status other than
	// zero. A failed call may never have run: some agents report a refusal so.
	Failed bool
	// Exited is set when a failure comes with a command's exit status, which proves that it ran.
	Exited bool
	Output ToolOutput
	// Partial is set when the agent passed on only the start of the output. A
	// replacement then takes the place of the rest too.
	Partial bool
	// Replaceable is set when the agent takes a replacement for this output.
	Replaceable bool
}

// NoteExit records a failure if the agent has given an exit status other than zero.
func (o *Outcome) NoteExit(notZero bool) {
	if notZero {
		o.Failed, o.Exited = true, true
	}
}

// Ran reports whether the call is known to have run.
func (o *Outcome) Ran() bool { return !o.Failed || o.Exited }

// Package reply holds the shapes of reply that several agents share.
package reply

import (
	"slices"
	"strings"

	"safety-net/agents/internal/toolcall"
	"safety-net/core/agent"
	"safety-net/core/rule"
)

// Print writes each object on a line, and nothing for one that is empty.
func Print(objects ...agent.Object) agent.Output {
	var out agent.Output
	for _, object := range objects {
		if text := object.String(); text != "{}" {
			out.Stdout = append(out.Stdout, text+"\n"...)
		}
	}
	return out
}

// Claude is Claude Code's form, for an agent with these events. It never says
// "allow", which would skip the user's own permission prompt.
func Claude(r agent.Reply, events toolcall.Events) agent.Output {
	var specific any
	if r.Verdict != rule.Allow {
		specific = agent.Object{
			"hookEventName", events.Call,
			"permissionDecision", r.Verdict.String(), "permissionDecisionReason", r.Message,
		}
	} else if r.Note != "" || r.Replacement.Exists() {
		specific = agent.Object{
			"hookEventName", events.NameFor(r), "additionalContext", r.Note, "updatedToolOutput", r.Replacement.Value(),
		}
	}
	return Print(agent.Object{"hookSpecificOutput", specific, "systemMessage", r.Notice})
}

// AsReason is a replacement, and the note, for an agent that can only withhold an
// output and tell the model why. It is never empty, which would withhold nothing.
func AsReason(r agent.Reply) string {
	return Join("The call has run. This is its output, as safety-net passes it on:", r.Replacement.Text(), r.Note)
}

// Decision is {"decision", "reason"}, or silence, for an agent that has no
// field for a notice. ask is its word for asking.
func Decision(r agent.Reply, ask string) agent.Output {
	switch r.Verdict {
	case rule.Allow:
		return agent.Output{Stderr: r.Notice}
	case rule.Ask:
		return Print(agent.Object{"decision", ask, "reason", Full(r)})
	}
	return Print(agent.Object{"decision", "deny", "reason", Full(r)})
}

// Relayed is the note and the notice, for an agent in which only the model can pass a notice on.
func Relayed(r agent.Reply) string {
	if r.Notice == "" {
		return r.Note
	}
	return Join(r.Note, "Tell the user: "+r.Notice)
}

// Full is the message followed by the notice.
func Full(r agent.Reply) string { return strings.TrimSpace(Join(r.Message, r.Notice)) }

// Join makes a paragraph of each text that is not empty.
func Join(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n\n")
}

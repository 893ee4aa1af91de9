package toolcall

import (
	"safety-net/core/agent"
)

// Events is an agent's names for its events. One that it lacks is empty.
type Events struct {
	Call, Start, Prompt, Result, TurnEnd string
	// Failure takes the place of Result after a call that failed. Its output cannot be replaced.
	Failure string
}

// ClaudeEvents is Claude Code's names, which several agents have adopted.
var ClaudeEvents = Events{
	Call: "PreToolUse", Start: "SessionStart", Prompt: "UserPromptSubmit",
	Result: "PostToolUse", Failure: "PostToolUseFailure", TurnEnd: "Stop",
}

// KindOf is the kind of the event with this name. A payload that names none is a call.
func (e Events) KindOf(name string) agent.Kind {
	switch name {
	case "", e.Call:
		return agent.Call
	case e.Start:
		return agent.SessionStart
	case e.Prompt:
		return agent.Prompt
	case e.Result, e.Failure:
		return agent.Result
	case e.TurnEnd:
		return agent.TurnEnd
	}
	return agent.Other
}

// NameFor is the name of the event that a reply answers.
func (e Events) NameFor(r agent.Reply) string {
	switch {
	case r.Kind == agent.SessionStart:
		return e.Start
	case r.Kind == agent.Prompt:
		return e.Prompt
	case r.Kind == agent.Result && r.Failed && e.Failure != "":
		return e.Failure
	case r.Kind == agent.Result:
		return e.Result
	case r.Kind == agent.TurnEnd:
		return e.TurnEnd
	}
	return e.Call
}

// Reports makes an entry for each event that is a report. The entry must pass
// option to the hook, ahead of the agent's flag.
func (e Events) Reports(entry func(event, option string) agent.Entry) []agent.Entry {
	var entries []agent.Entry
	for _, event := range []string{e.Prompt, e.Result, e.Failure, e.TurnEnd} {
		if event != "" {
			made := entry(event, e.KindOf(event).Option())
			made.Report = event
			entries = append(entries, made)
		}
	}
	return entries
}

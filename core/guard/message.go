package guard

import (
	"fmt"
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/policy"
	"safety-net/core/redact"
	"safety-net/core/rule"
	"safety-net/core/support/self"
	"safety-net/core/support/word"
)

// shownLength is how much of a command a refusal repeats.
const shownLength = 200

// Reason says what is at stake and what to do instead. It is empty for an allowed call.
func (d *Decision) Reason() string {
	if d.Finding == nil {
		return ""
	}
	return strings.TrimSpace(d.loss() + " " + d.wayOn())
}

func (d *Decision) loss() string {
	loss, _ := d.Finding.Stakes()
	return redact.Text(word.Show(loss))
}

func (d *Decision) wayOn() string {
	_, wayOn := d.Finding.Stakes()
	return d.Spell(word.Show(wayOn))
}

// Spell rewrites the `safety-net …` commands in text so that they work here.
func (d *Decision) Spell(text string) string {
	if d.Places == nil {
		return text
	}
	return self.Spell(d.Places.Host, text)
}

// Notes tell what the configuration has to do with the verdict: that it is on trial
// or an administrator's, that trusting the project would have let the call through, or
// that a file is at fault.
func (d *Decision) Notes() []string {
	var notes []string
	if o := d.Observed; o != nil {
		notes = append(notes, "The policy only observes. Enforced, it would "+o.Verdict.String()+" this by "+o.RuleID+".")
	}
	if d.Finding != nil && d.Finding.Managed != "" {
		notes = append(notes, "This comes from the managed policy in "+redact.Printable(d.Finding.Managed)+
			", which only an administrator can change.")
	}
	if d.trustWouldHelp() {
		notes = append(notes, d.Spell("The project's settings would allow this, but the user has not trusted them. "+
			"The user can review them by running `safety-net policy trust` in a terminal."))
	}
	if warning := d.ConfigWarning(); warning != "" {
		notes = append(notes, warning)
	}
	return notes
}

// HowToAllow tells how the user can let the call through, given its id in the log.
func (d *Decision) HowToAllow(logID string) string {
	lasts := "once"
	if d.Finding.Approval.Subject != "" {
		lasts = "for the rest of this session"
	}
	return d.Spell("If this stop is mistaken, the user can let the same call through " + lasts +
		" by running `safety-net allow " + logID + "` in a terminal.")
}

func (d *Decision) trustWouldHelp() bool {
	if d.Finding == nil || d.Failure != nil || d.Finding.Rule.Is(rule.Catastrophic) || len(d.Policy.Pending()) == 0 {
		return false
	}
	return CheckWith(d.Places.Host, d.Call, policy.Options{Trusting: true}.Load).Verdict == rule.Allow
}

// ConfigWarning names the first fault in the configuration, or is empty.
func (d *Decision) ConfigWarning() string {
	if d.Policy == nil || !d.Policy.Degraded() {
		return ""
	}
	// A problem names fields, not their values, and redaction would take its cause for a secret.
	warning := redact.Printable(fmt.Sprintf("Config warning: %.600s", d.Policy.Problems[0]))
	if more := len(d.Policy.Problems) - 1; more > 0 {
		warning += d.Spell(fmt.Sprintf(" (and %d more; see `safety-net status`)", more))
	}
	return warning
}

// Segment is the part of the call that was stopped, as written and redacted.
func (d *Decision) Segment() string {
	if d.Finding == nil {
		return ""
	}
	return redact.Text(word.Show(d.Finding.Effect.Step.Text))
}

// Message is what the agent and the user read about a stopped call. Notes are
// paragraphs to add before the closing advice.
func (d *Decision) Message(notes ...string) string {
	if d.Finding == nil {
		return ""
	}
	heading := "BLOCKED by safety-net"
	if d.Verdict == rule.Ask {
		heading = "safety-net asks for approval"
	}
	// Claude Code shows a person only the first line.
	paragraphs := []string{heading + ": " + redact.Printable(d.loss())}
	if wayOn := d.wayOn(); wayOn != "" {
		paragraphs = append(paragraphs, "Instead: "+redact.Printable(wayOn))
	}
	paragraphs = append(paragraphs, "Rule: "+d.Finding.Rule.ID)
	add := func(label, text string) {
		if text != "" {
			paragraphs = append(paragraphs, label+": "+redact.Excerpt(word.Show(text), shownLength))
		}
	}
	e, whole := d.Finding.Effect, d.Call.Summary()
	if len(d.Call.Scripts) == 0 {
		add("Tool", d.Call.Tool)
	} else {
		add("Command", whole)
		if e.Step.Text != strings.TrimSpace(whole) {
			add("Segment", e.Step.Text)
		}
	}
	add("In script", e.Step.Script)
	add("On", e.Step.Remote)
	if e.Kind != effect.Operate {
		add("Path", e.Path)
	}
	if d.Finding.Shows != "" {
		paragraphs = append(paragraphs, d.Finding.Shows)
	}
	if d.stoppedForEmptyValue() {
		paragraphs = append(paragraphs,
			"That is the path when the variables in it are empty, and they are not known to be set.")
	}
	if e.Step != nil && e.Step.IfUnset {
		paragraphs = append(paragraphs,
			"That is what it does with its variable empty, and that is not known to be set. Write it as `${NAME:?}`.")
	}
	return strings.Join(append(append(paragraphs, notes...), d.advice()), "\n\n")
}

func (d *Decision) stoppedForEmptyValue() bool {
	e := d.Finding.Effect
	return e.Path != "" && e.Path == e.IfEmpty
}

func (d *Decision) advice() string {
	const noDetours = " Do not reach the same result another way, such as a script, another tool or different spelling."
	switch {
	case d.Verdict == rule.Ask:
		return "If this is declined, use the safer way above or go on with other work." + noDetours
	case d.Finding.Verdict == rule.Ask:
		return "A person has to approve this, and none can be asked here. " +
			"Tell the user what you need, so that they can allow it or run it themselves." + noDetours
	case d.stoppedForEmptyValue():
		return "Set the variables in the same command, or write `${NAME:?}` so that an empty one is an error." + noDetours
	}
	switch d.Finding.Rule.Intent {
	case rule.HardStop:
		return "Drop this step, tell the user that it was stopped, and go on with other work." + noDetours
	case rule.UseAlternative:
		return "Go on with the safer way named above." + noDetours
	case rule.ScopeDown:
		return "Name a narrower target, or ask the user if the wide one is really needed." + noDetours
	case rule.StopAndExplain:
		return "Simplify the command, or tell the user what you were trying to do." + noDetours
	}
	return "If this is really needed, ask the user to run it themselves." + noDetours
}

package guard

import (
	"fmt"
	"slices"

	"safety-net/core/agent/call"
	"safety-net/core/checkpoint"
	"safety-net/core/checkpoint/target"
	"safety-net/core/host"
	"safety-net/core/host/place"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/judge"
	"safety-net/core/policy"
	"safety-net/core/rule"
	"safety-net/core/support/self"
	"safety-net/core/support/word"
)

// Checkpoint saves what the call may change, unless it certainly changes nothing.
// It returns a notice for the user if that failed.
func (d *Decision) Checkpoint() string {
	if d.Places == nil || d.Policy == nil || !d.Policy.Checkpoints.Enabled || d.ReadOnly() {
		return ""
	}
	change := checkpoint.Change{
		Call: &d.Call, Steps: d.Trace.Steps, Effects: d.Trace.Effects,
		Partial: d.Failure != nil, Asked: d.Verdict == rule.Ask, Promises: d.promises, Spent: d.took,
	}
	for _, f := range d.Findings {
		if f.Verdict == rule.Ask && f.Rule.ID == rule.RmUnsaved {
			change.KnownLosses = append(change.KnownLosses, f.Effect.Path)
		}
	}
	d.saved = checkpoint.Before(d.Places, d.Policy.Checkpoints, change)
	return d.saved.Notice
}

// WayBack tells the model how to get back the session's own work, if the call throws
// that away. It is "" otherwise, and before [Decision.Checkpoint].
func (d *Decision) WayBack() string {
	discards := func(f judge.Finding) bool { return f.DiscardsOwnWork }
	if d.saved.Step == 0 || !slices.ContainsFunc(d.Findings, discards) {
		return ""
	}
	command := fmt.Sprintf("%s revert %d", self.Command(d.Places.Host), d.saved.Step)
	if d.saved.Root != target.ProjectRoot(d.Places) {
		command += " --root " + word.Quote(d.saved.Root)
	}
	return "safety-net: this discards work of this session. `" + command + "` brings it back."
}

// ReadOnly reports whether the call certainly changes no file.
func (d *Decision) ReadOnly() bool {
	if d.Failure != nil || d.Call.Opaque {
		return false
	}
	for _, step := range d.Trace.Steps {
		if !step.NoOtherEffects {
			return false
		}
	}
	for _, e := range d.Trace.Effects {
		changes := e.Kind.Changes() || e.Kind == effect.Revise || e.Kind == effect.Discard
		if e.Kind == effect.Operate || changes && (e.Remote || d.Places.Of(e.Path) != place.Temporary) {
			return false
		}
	}
	return true
}

// Prompted enters what the user has asked for in the history.
func Prompted(h *host.Host, c *call.Call, text string) error {
	places := Locate(h, *c)
	return checkpoint.Prompted(places, policy.Load(places).Checkpoints, c, text)
}

// TurnEnded enters in the history that the agent has stopped work.
func TurnEnded(h *host.Host, c *call.Call) error {
	places := Locate(h, *c)
	return checkpoint.TurnEnded(places, policy.Load(places).Checkpoints, c)
}

// RecordResult enters in the history what a call has changed. It says what the call has
// destroyed although no checkpoint has a copy, or "" if there is nothing to say.
func RecordResult(places *place.Map, p *policy.Policy, c *call.Call, mayNotHaveRun bool) string {
	// Its checkpoint was entered for the call as it was judged.
	judged := withoutIdleRequest(asDeclared(*c, p))
	losses, err := checkpoint.After(places, p.Checkpoints, &judged, mayNotHaveRun)
	if len(losses) == 0 && err != nil {
		return "safety-net: it is not known whether this call changed files that have no copy: " + err.Error()
	}
	return checkpoint.DescribeLosses(losses)
}

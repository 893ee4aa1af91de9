package guard

import (
	"safety-net/core/agent/call"
	"safety-net/core/checkpoint"
	"safety-net/core/host"
	"safety-net/core/host/place"
	"safety-net/core/internal/effect"
	"safety-net/core/policy"
	"safety-net/core/rule"
)

// Checkpoint saves what the call may change, unless it certainly changes nothing.
// It returns a notice for the user if that failed.
func (d *Decision) Checkpoint() string {
	if d.Places == nil || d.Policy == nil || !d.Policy.Checkpoints.Enabled || d.ReadOnly() {
		return ""
	}
	change := checkpoint.Change{Call: &d.Call, Steps: d.Trace.Steps, Effects: d.Trace.Effects, Partial: d.Failure != nil}
	for _, f := range d.Findings {
		if f.Verdict == rule.Ask && f.Rule.ID == rule.RmUnsaved {
			change.KnownLosses = append(change.KnownLosses, f.Effect.Path)
		}
	}
	return checkpoint.Before(d.Places, d.Policy.Checkpoints, change)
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

// UnsavedLosses says what a call that has run has destroyed although no checkpoint has
// a copy. It is "" if there is nothing to say.
func UnsavedLosses(h *host.Host, c *call.Call) string {
	places := Locate(h, *c)
	losses, err := checkpoint.LossesAfter(places, policy.Load(places).Checkpoints, c)
	if len(losses) == 0 && err != nil {
		return "safety-net: it is not known whether this call changed files that have no copy: " + err.Error()
	}
	return checkpoint.DescribeLosses(losses)
}

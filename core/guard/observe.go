package guard

import (
	"safety-net/core/internal/judge"
	"safety-net/core/rule"
)

// Observation is the stop that a call was spared, because the policy is on trial.
type Observation struct {
	Verdict rule.Verdict
	RuleID  string
	// Reason and Segment are those of the refusal that the call would have had.
	Reason, Segment string
	// Managed is the administrator's file that the stop comes from, if any.
	Managed string
}

// observe lets a concluded call pass, as far as the policies that stop it only observe.
func (d *Decision) observe() {
	if d.Finding == nil || d.Policy == nil || !d.Policy.Observing {
		return
	}
	spared := Observation{d.Verdict, d.Finding.Rule.ID, d.Reason(), d.Segment(), d.Finding.Managed}
	for i := range d.Findings {
		if f := &d.Findings[i]; f.Verdict != rule.Allow && !d.standsInTrial(f) {
			f.Verdict, f.Waived = rule.Allow, "the policy only observes; it would "+f.Verdict.String()
		}
	}
	d.settle()
	if d.Finding == nil {
		d.Observed = &spared
	}
}

// standsInTrial reports whether a finding stops a call even in trial mode. A failure of
// the guard does, since what could not be checked may be catastrophic.
func (d *Decision) standsInTrial(f *judge.Finding) bool {
	return f.Rule.Is(rule.Catastrophic) || f.Rule.ProtectsGuard() || f.Managed != "" && !d.Policy.Floor.Observing
}

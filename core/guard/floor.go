package guard

import (
	"slices"

	"safety-net/core/internal/judge"
	"safety-net/core/rule"
)

// addFloor judges the call once more, under the administrator's policy alone. The
// stops come first among the findings, so that a refusal names the policy that the
// user cannot change. The facts are shared, since they do not depend on who asks.
func (d *Decision) addFloor(j judge.Judge) {
	floor := d.Policy.Floor
	// A trial of the floor adds nothing for a user who has chosen to enforce.
	if floor == nil || floor.Observing && !d.Policy.Observing {
		return
	}
	j.Policy, j.Secrets = floor, floor.Secrets(d.Places)
	var stops []judge.Finding
	for _, f := range j.Findings(d.Trace.Steps, d.Trace.Effects) {
		if f.Verdict != rule.Allow && !f.Rule.Is(rule.Catastrophic) {
			f.Managed = d.Policy.ManagedSource(f.Rule)
			stops = append(stops, f)
		}
	}
	type subject struct {
		step       any
		rule, path string
	}
	subjectOf := func(f judge.Finding) subject { return subject{f.Effect.Step, f.Rule.ID, f.Effect.Path} }
	verdicts := map[subject]rule.Verdict{}
	for _, f := range stops {
		verdicts[subjectOf(f)] = f.Verdict
	}
	isRepeat := func(f judge.Finding) bool {
		verdict, stopped := verdicts[subjectOf(f)]
		return stopped && f.Verdict <= verdict
	}
	d.Findings = slices.Concat(stops, slices.DeleteFunc(d.Findings, isRepeat))
}

// deniedByFloor reports whether the administrator's policy denies the call, so that
// no permit can let it through. Where that policy only asks, a permit is the answer.
func (d *Decision) deniedByFloor() bool {
	return slices.ContainsFunc(d.Findings, func(f judge.Finding) bool { return f.Managed != "" && f.Verdict == rule.Deny })
}

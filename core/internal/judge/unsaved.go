package judge

import (
	"slices"

	"safety-net/core/checkpoint/target"
	"safety-net/core/internal/effect"
	"safety-net/core/rule"
)

// Unsaved judges the effects that no checkpoint could undo, and returns all the
// findings so far. It follows [Judge.Findings].
func (j *Judge) Unsaved(effects []effect.Effect) []Finding {
	for _, e := range target.Unsaved(j.Places, effects, j.Policy.Checkpoints) {
		r := rule.Get("rm.unsaved")
		if !slices.ContainsFunc(j.findings, func(f Finding) bool { return f.Rule == r && f.Effect.Path == e.Path }) {
			j.report(r, e, "")
		}
	}
	return j.findings
}

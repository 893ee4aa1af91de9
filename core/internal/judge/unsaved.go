package judge

import (
	"slices"

	"safety-net/core/internal/effect"
	"safety-net/core/rule"
)

// unsaved judges the effects that no checkpoint could undo.
func (j *Judge) unsaved(effects []effect.Effect) {
	for _, e := range j.Facts.Unsaved(effects) {
		isReported := func(f Finding) bool { return f.Rule.ID == rule.RmUnsaved && f.Effect.Path == e.Path }
		if !slices.ContainsFunc(j.findings, isReported) {
			j.flag(rule.RmUnsaved, e)
		}
	}
}

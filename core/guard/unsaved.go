package guard

import (
	"safety-net/core/judge"
	"safety-net/core/rule"
)

// findUnsaved adds a finding for each delete or overwrite that a checkpoint could not undo.
func (d *Decision) findUnsaved(j *judge.Judge) {
	// A call that is denied anyway is not worth walking its targets.
	if worst := judge.Worst(d.Findings); worst == nil || worst.Verdict != rule.Deny {
		d.Findings = j.Unsaved(d.Trace.Effects)
	}
}

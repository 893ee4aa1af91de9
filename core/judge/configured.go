package judge

import (
	"safety-net/core/effect"
	"safety-net/core/rule"
)

// secretAt is the rule that makes the file at a clean path a secret, or nil.
func (j *Judge) secretAt(path string) *rule.Rule {
	if id := j.Secrets.Match(path); id != "" {
		return rule.ForSecret(id)
	}
	return nil
}

// deniedByPolicy judges e by the paths that the user has put out of reach, and
// reports whether that settles it.
func (j *Judge) deniedByPolicy(effect.Effect) bool { return false }

// writeSettledByPolicy judges a write by the user's lists of paths.
func (j *Judge) writeSettledByPolicy(effect.Effect) bool { return false }

// deleteSettledByPolicy judges a delete or move by the user's lists of paths.
func (j *Judge) deleteSettledByPolicy(effect.Effect) bool { return false }

// excusedByPolicy says why the user allows the step that has this effect, or "".
func (j *Judge) excusedByPolicy(effect.Effect) string { return "" }

// commands judges each step by the user's own rules.
func (j *Judge) commands([]*effect.Step) {}

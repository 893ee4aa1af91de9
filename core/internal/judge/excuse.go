package judge

import (
	"safety-net/core/host/place"
	"safety-net/core/internal/effect"
	"safety-net/core/rule"
)

// excuse says why e passes although it breaks r, or is "".
func (j *Judge) excuse(r *rule.Rule, e effect.Effect) string {
	if why := j.excusedByPlace(r, e); why != "" {
		return why
	}
	if onlyLooksHarmful(r, e) {
		return "the words only look like a command"
	}
	if why := j.excusedInScript(r, e); why != "" {
		return why
	}
	if why := j.excusedByException(r, e); why != "" || r.Is(rule.Catastrophic) || r.Is(rule.Explicit) {
		return why
	}
	return j.excusedByPolicy(r, e)
}

// onlyLooksHarmful reports whether e rests on a guess, and risks too little to be
// stopped on one.
func onlyLooksHarmful(r *rule.Rule, e effect.Effect) bool {
	if e.Step.Guess != effect.LaterWords && e.Step.Guess != effect.CodeLiteral {
		return false
	}
	return !r.Is(rule.Irreversible) || r.Verdict != rule.Deny && e.Kind != effect.Operate
}

// excusedByPolicy says why the user allows the step that has this effect, or is "".
func (j *Judge) excusedByPolicy(r *rule.Rule, e effect.Effect) string {
	switch {
	case j.Policy.SecretReads && e.Kind <= effect.Disclose:
		return "the policy allows reading secrets"
	case j.Policy.FeatureForcePush && j.pushesFeatureBranch(e):
		return "the policy allows it on a feature branch"
	case e.Kind == effect.Delete && j.mayBeLost(r, e):
		return "allow_paths covers it"
	}
	if entry := j.Policy.AllowedCommand(e.Step, j.Source); entry != "" {
		return "allow_commands has " + entry
	}
	return ""
}

// mayBeLost reports whether the user has given up the path that e deletes, so that
// it needs no checkpoint. A list that protects the same path wins.
func (j *Judge) mayBeLost(r *rule.Rule, e effect.Effect) bool {
	isListed := r.ID == rule.GuardrailsProtectedPath || r.ID == rule.GuardrailsAskPath
	return !isListed && j.expendable(e) && j.ownAt(e.Path) == place.NotOwn && j.secretOf(e) == nil
}

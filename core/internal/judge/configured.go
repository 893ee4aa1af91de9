package judge

import (
	"safety-net/core/host/place"
	"safety-net/core/internal/effect"
	"safety-net/core/policy"
	"safety-net/core/rule"
	"safety-net/core/support/word"
)

// listed is the entry that covers e's file under either of its names. With
// orInside, it may also be one for something inside a folder that e takes whole.
func (j *Judge) listed(list policy.PathList, e effect.Effect, orInside bool) string {
	if len(list) == 0 || e.Remote {
		return ""
	}
	for _, path := range []string{e.Path, e.Named} {
		if entry := list.Covering(path); entry != "" {
			return entry
		}
	}
	if folder, every := contentsOf(e.Path); orInside && (e.Recursive || every) {
		return list.Inside(folder, j.Facts.Exists)
	}
	return ""
}

// deniedByPolicy judges e by the paths that the user has put out of reach, and
// reports whether that settles it.
func (j *Judge) deniedByPolicy(e effect.Effect) bool {
	if len(j.Policy.Denied) == 0 {
		return false
	}
	entry := j.listed(j.Policy.Denied, e, j.takesFolder(e))
	if entry == "" {
		return false
	}
	// In a trial the call may still run, so a graver rule must have its say.
	return j.report(policy.DeniedPathRule(entry), e) == rule.Deny && !e.Recursive && !j.Policy.Observing
}

// changeListed judges a change by the protected_paths and ask_paths of guardrails.json.
func (j *Judge) changeListed(e effect.Effect) {
	if entry := j.listed(j.Policy.Protected, e, true); entry != "" {
		j.report(&rule.Rule{
			ID: rule.GuardrailsProtectedPath, Verdict: rule.Deny, Intent: rule.HardStop,
			Reason: "guardrails.json protects this path from changes (protected_paths: " + entry + ").",
		}, e)
	} else if entry := j.listed(j.Policy.Asked, e, true); entry != "" {
		j.report(&rule.Rule{
			ID: rule.GuardrailsAskPath, Verdict: rule.Ask, Intent: rule.ManualOnly,
			Reason: "guardrails.json wants a person to approve changes to this path (ask_paths: " + entry + ").",
			Safer:  "Write the proposal to another file for the user to look at.",
		}, e)
	}
}

// allowed reports whether a list lifts the rules for the file that e really reaches.
func (j *Judge) allowed(list policy.PathList, e effect.Effect) bool {
	return len(list) > 0 && !e.Remote && word.Verifiable(e.Path) && list.Covering(e.Path) != ""
}

// writeSettledByPolicy judges a write by the user's lists of paths.
func (j *Judge) writeSettledByPolicy(e effect.Effect) bool {
	if j.allowed(j.Policy.Exempted, e) {
		return true
	}
	j.changeListed(e)
	// Where all may be deleted, writing needs no approval either.
	return j.allowed(j.Policy.DeleteAllowed, e) && j.placeOf(e) == place.Outside && !place.InAGitFolder(e.Path)
}

// deleteSettledByPolicy judges a delete or move by the user's lists of paths.
func (j *Judge) deleteSettledByPolicy(e effect.Effect) bool {
	if !j.allowed(j.Policy.Exempted, e) {
		j.changeListed(e)
	}
	return j.expendable(e)
}

// expendable reports whether the user has listed e's path as one that may be
// lost. That never gives up the project as a whole, or the guard's files in it.
func (j *Judge) expendable(e effect.Effect) bool {
	if !j.allowed(j.Policy.Exempted, e) && !j.allowed(j.Policy.DeleteAllowed, e) {
		return false
	}
	folder, _ := contentsOf(e.Path)
	return !j.Places.Within(folder, j.Places.Project) && len(j.Places.OwnFilesIn(folder)) == 0
}

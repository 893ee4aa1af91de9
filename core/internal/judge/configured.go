package judge

import (
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/host/place"
	"safety-net/core/internal/effect"
	"safety-net/core/policy"
	"safety-net/core/rule"
	"safety-net/core/support/word"
)

// secretAt is the rule that makes the file at a clean path a secret, or nil.
func (j *Judge) secretAt(path string) *rule.Rule {
	if entry := j.Policy.Denied.Covering(path); entry != "" {
		return deniedPath(entry)
	}
	id := j.Secrets.Match(path)
	if id == "" && (j.Policy.SecretsOff || j.Policy.SecretGlobs.Covering(path) == "") {
		return nil
	}
	// No list of paths lifts the protection of an agent's own sign-in.
	if !strings.HasPrefix(id, "secret.cli.") && (j.Policy.SecretsAllowed.Covering(path) != "" || j.Policy.Exempted.Covering(path) != "") {
		return nil
	}
	if id == "" {
		id = "secret.guardrails-glob"
	}
	return rule.ForSecret(id)
}

func deniedPath(entry string) *rule.Rule {
	return &rule.Rule{
		ID: policy.DenyPath, Verdict: rule.Deny, Intent: rule.HardStop, Traits: rule.Irreversible,
		Reason: "The policy puts this path out of reach (deny_paths: " + entry + ").",
	}
}

// listed is the entry that covers e's file under either of its names. With
// holding, it may also be one for something inside the folder that e takes whole.
func (j *Judge) listed(list policy.PathList, e effect.Effect, holding bool) string {
	if len(list) == 0 || e.Remote {
		return ""
	}
	for _, path := range []string{e.Path, e.Named} {
		if entry := list.Covering(path); entry != "" {
			return entry
		}
	}
	if folder, every := contentsOf(e.Path); holding && (e.Recursive || every) {
		return list.Inside(folder, func(path string) bool { return j.Places.Disk.Kind(path) != disk.Missing })
	}
	return ""
}

// deniedByPolicy judges e by the paths that the user has put out of reach, and
// reports whether that settles it.
func (j *Judge) deniedByPolicy(e effect.Effect) bool {
	if len(j.Policy.Denied) == 0 {
		return false
	}
	// A search of the whole project stays allowed, as it does with a .env there.
	folder, _ := contentsOf(e.Path)
	entry := j.listed(j.Policy.Denied, e, e.Kind.Changes() || e.Kind != effect.Use && j.Places.Of(folder) != place.Project)
	if entry == "" {
		return false
	}
	e.Rule = policy.DenyPath
	j.report(deniedPath(entry), e, "")
	return j.findings[len(j.findings)-1].Verdict == rule.Deny && !e.Recursive
}

// changeListed judges a change by the protected_paths and ask_paths of guardrails.json.
func (j *Judge) changeListed(e effect.Effect) {
	if entry := j.listed(j.Policy.Protected, e, true); entry != "" {
		e.Rule = "guardrails.protected-path"
		j.report(&rule.Rule{
			ID: e.Rule, Verdict: rule.Deny, Intent: rule.HardStop,
			Reason: "guardrails.json protects this path from changes (protected_paths: " + entry + ").",
		}, e, "")
	} else if entry := j.listed(j.Policy.Asked, e, true); entry != "" {
		e.Rule = "guardrails.ask-path"
		j.report(&rule.Rule{
			ID: e.Rule, Verdict: rule.Ask, Intent: rule.ManualOnly,
			Reason: "guardrails.json wants a person to approve changes to this path (ask_paths: " + entry + ").",
			Safer:  "Write the proposal to another file for the user to look at.",
		}, e, "")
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

package judge

import (
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/rule"
	"safety-net/core/support/word"
)

// Leniency for scripts.
//
// A project's scripts and build files were written by people, for many occasions,
// and are run every day. They compute their paths, load secrets into variables and
// write to caches elsewhere. If they were judged as the agent's own commands are,
// hardly a build would run. So at the standard level, only an effect that is certain
// and cannot be undone counts in one. Tracing reports the same effects wherever the
// code comes from, and all the leniency is in this file.

// lenient reports whether e comes from a stored file, at a level that trusts those.
func (j *Judge) lenient(e effect.Effect) bool { return e.Step.Script != "" && !j.Policy.FailClosed }

// excusedInScript says why an effect of a stored script does not count, or is "".
func (j *Judge) excusedInScript(r *rule.Rule, e effect.Effect) string {
	switch {
	case e.Step.Script == "":
		return ""
	case e.Purpose == effect.Testing && !j.lenient(e):
		return "" // Only the file's name says that it is a test.
	case e.Purpose == effect.Testing && r.Is(rule.InProduction) && !e.Step.Unlikely:
		return "" // What is in production is not a test's own.
	case e.Purpose != effect.NoPurpose && !r.Is(rule.Explicit):
		return "the script only " + e.Purpose.String()
	case j.cleansBuildOutput(r, e):
		return "the script only deletes build output"
	case !j.lenient(e):
		return ""
	case e.Step.Unlikely:
		return "the script is not expected to get there"
	case isGit(e) && e.Path != "" && !e.Remote && !j.Facts.IsStoredFolder(e.Path):
		return "the script works in a repository of its own"
	case e.Step.Guess != effect.Certain || !irreversible(r, e):
		return "in a script, only what is certain and cannot be undone counts"
	}
	return ""
}

func irreversible(r *rule.Rule, e effect.Effect) bool {
	switch {
	case r.Secret():
		// Scripts make and remove their own test keys.
		isKey := strings.HasPrefix(r.ID, "secret.ext")
		return e.Kind == effect.Disclose && (e.Exists || !isKey) || e.Kind == effect.Delete && e.Exists && !isKey
	case r.ID == rule.RmOutsideProject:
		return e.Kind == effect.Delete && e.Exists
	case r.Gate == rule.ParanoidRm:
		return true
	}
	return r.Is(rule.Irreversible) && (e.Kind != effect.Delete || word.Verifiable(e.Path))
}

// mayBeEmpty reports whether a delete must also be judged as it would be with its
// unknown values empty. A script is trusted to set its own variables.
func (j *Judge) mayBeEmpty(e effect.Effect) bool {
	return e.IfEmpty != "" && !word.StartsUnknown(e.IfEmpty) && !j.lenient(e)
}

// mayClimbOut reports whether a path such as "$TMPDIR/../x" must be taken to leave
// the temporary folder, as it does on some machines. A script knows its own layout.
func (j *Judge) mayClimbOut(e effect.Effect) bool { return e.Climbs && !j.lenient(e) }

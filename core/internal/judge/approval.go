package judge

import (
	"cmp"
	"slices"
	"strings"

	"safety-net/core/host/paths"
	"safety-net/core/host/place"
	"safety-net/core/internal/effect"
	"safety-net/core/policy/permit"
	"safety-net/core/policy/session"
	"safety-net/core/rule"
	"safety-net/core/support/word"
)

// An approval lasts for the session.
//
// Once a person has let an asked call run, the session is not asked the same thing
// again. How far "the same" reaches depends on the rule. A rule that has no entry here,
// such as any that deletes data or changes the guard, asks each time.

// approvalFor is what approving e would cover for the rest of the session. It is the
// zero value if that is nothing.
func (j *Judge) approvalFor(r *rule.Rule, e effect.Effect) session.Entry {
	switch {
	case r.Is(rule.Review):
		return session.Entry{Kind: session.ReviewPaths, Subject: cmp.Or(j.otherWorkTree(e), j.Places.Project)}
	case r.Is(rule.ApprovedOnce) && e.Operation != nil:
		return operationApproval(e)
	case r.ID == rule.GuardrailsAskPath && e.Kind != effect.Delete && word.Known(e.Path):
		return session.Entry{Kind: session.File, Subject: e.Path}
	case r.ID != rule.WriteOutsideProject:
		return session.Entry{}
	case e.Remote && word.Known(e.Step.Remote):
		return session.Entry{Kind: session.Host, Subject: e.Step.Remote}
	case e.Remote || !word.Verifiable(e.Path) || j.Places.AffectsEverything(e.Path) || j.Places.AffectsEverything(e.Named):
		return session.Entry{}
	case j.Places.Of(paths.Dir(e.Path)) == place.RootOrHome:
		return session.Entry{Kind: session.File, Subject: e.Path}
	}
	return session.Entry{Kind: session.Folder, Subject: paths.Dir(e.Path)}
}

func operationApproval(e effect.Effect) session.Entry {
	op := e.Operation
	subject := strings.Join([]string{op.Tool, op.String(), op.Target.Alias, e.Step.Remote}, " ")
	for _, stop := range e.Step.Route {
		subject += " through " + stop.String()
	}
	if op.Target.String() == "" { // The tool finds its target in the folder that it runs in.
		subject += " in " + e.Step.Dir
	}
	if !word.Known(subject) {
		return session.Entry{}
	}
	// The memory is a file, and a target may hold a credential.
	return session.Entry{Kind: session.Operation, Subject: permit.Fingerprint(subject)}
}

// isApproved reports whether an earlier approval covers all that this one would.
func (j *Judge) isApproved(needed session.Entry) bool {
	if needed.Subject == "" {
		return false
	}
	return slices.ContainsFunc(j.Facts.Remembered(), func(given session.Entry) bool {
		bothFolders := given.Kind == session.Folder && needed.Kind == session.Folder
		return given == needed || bothFolders && j.Places.Within(given.Subject, needed.Subject)
	})
}

package judge

import (
	"cmp"
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/policy"
	"safety-net/core/rule"
	"safety-net/core/support/word"
)

// ExceptionFor is the narrowest entry of a policy that lets e pass in spite of r. It
// reports false when too little is known of the target to recognise it again.
func ExceptionFor(r *rule.Rule, e effect.Effect, project string) (policy.Exception, bool) {
	target := map[string]string{"path": e.Path, "machine": e.Step.Remote}
	var t effect.Target
	if e.Operation != nil {
		t = e.Operation.Target
		target["host"], target["context"], target["database"] = cmp.Or(t.Host, t.Remote), t.Context, t.Database
		target["branch"], target["name"] = t.Branch, t.Name
		if t.Namespace != "" {
			target["context"] += "/" + t.Namespace
		}
		if len(t.Paths) > 0 {
			target["path"] = strings.Join(t.Paths, " ")
		}
	}
	isNamed := t.Database != "" || t.Name != "" || len(t.Paths) > 0 || t.Branch != "" && t.Branch != effect.CurrentBranch
	if e.Kind == effect.Operate && !isNamed {
		target["command"] = e.Step.Command()
	}
	// A name means one thing on a given server, and else only within the project.
	isOnServer := t.Host != "" && isNamed
	if !isOnServer && (target["path"] == "" || e.Remote) {
		target["project"] = project
	}
	exception := policy.Exception{Rule: r.ID, Target: target}
	for _, value := range target {
		if !word.Known(value) {
			return exception, false
		}
	}
	return exception, !r.Is(rule.Catastrophic) && r.ID != rule.GuardFailure
}

// excusedByException says which of the user's exceptions covers e, or is "".
func (j *Judge) excusedByException(r *rule.Rule, e effect.Effect) string {
	if j.Policy.Settings.Find(policy.Exceptions) == nil {
		return ""
	}
	if exception, ok := ExceptionFor(r, e, policy.Identity(j.Places)); ok && j.Policy.Excepts(exception) {
		return "the policy has an exception for it"
	}
	return ""
}

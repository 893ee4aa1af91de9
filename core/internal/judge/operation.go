package judge

import (
	"strings"

	"safety-net/core/host/place"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/secret"
	"safety-net/core/rule"
	"safety-net/core/support/word"
)

// operation judges an operation by the rule for its verb.
func (j *Judge) operation(e effect.Effect) {
	if e.Does(effect.StoreMask) {
		j.report(rule.ForSecret(secret.MaskWritten), e)
		return
	}
	r := rule.ForVerb(e.Operation.Verb)
	if r == nil || e.Does(effect.PushWithLease) && !j.reachesMainBranch(e.Operation.Target) {
		return
	}
	if r.Is(rule.InProduction) && j.production(e) == "" {
		return
	}
	j.report(r, e)
}

// isWholeCall reports whether the call is this one command, so that nothing runs before it.
func (j *Judge) isWholeCall(step *effect.Step) bool {
	return step.Script == "" && step.Text == strings.TrimSpace(j.Source)
}

func isGit(e effect.Effect) bool { return e.Operation != nil && e.Operation.Tool == "git" }

// excusedByPlace says why an operation is harmless where it happens, or is "".
func (j *Judge) excusedByPlace(r *rule.Rule, e effect.Effect) string {
	if isConfinedToContainer(e) {
		return "it happens in a container that is thrown away"
	}
	if e.Operation == nil || e.Path == "" {
		return ""
	}
	isLocalGit := isGit(e) && !e.Remote
	// The other work trees of a repository share its branches and stashes.
	staysInWorkTree := r.Is(rule.LocalDiscard) && !e.Operation.Target.BeyondWorkTree
	switch {
	case j.placeOf(e) == place.Temporary &&
		(staysInWorkTree || e.Does(effect.RemoveWorkTree) || !isLocalGit || !j.Facts.Repository(e.Path).Linked()):
		return "it happens in a temporary folder"
	case j.Policy.WorktreeMode && staysInWorkTree && isLocalGit && e.Step.FullyKnown() && j.Facts.IsLinkedWorkTree(e.Path):
		return "worktree mode allows it in a linked work tree"
	}
	return ""
}

func isMainBranch(name string) bool { return name == "main" || name == "master" }

// reachesMainBranch reports whether a push is likely to change main or master.
func (j *Judge) reachesMainBranch(target effect.Target) bool {
	branch := target.Branch
	if branch == effect.CurrentBranch || !word.Known(branch) {
		branch = j.Facts.Branch(target.Repository)
	}
	return isMainBranch(branch) || branch == "*"
}

// pushesFeatureBranch reports whether a push certainly leaves main and master alone.
func (j *Judge) pushesFeatureBranch(e effect.Effect) bool {
	if !e.Does(effect.PushByForce) && !e.Does(effect.DeleteRemoteBranch) {
		return false
	}
	branch := e.Operation.Target.Branch
	if branch == effect.CurrentBranch {
		// The branch on disk counts only if nothing can have changed it first.
		if !j.isWholeCall(e.Step) {
			return false
		}
		branch = j.Facts.Branch(e.Operation.Target.Repository)
	}
	return branch != "" && word.Known(branch) && !strings.Contains(branch, "*") && !isMainBranch(branch)
}

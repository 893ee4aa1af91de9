package judge

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/facts"
	"safety-net/core/rule"
	"safety-net/core/support/self"
	"safety-net/core/support/show"
)

// What a stopped git command would lose, and what to do instead.
//
// A rule's own wording has to fit every repository. Here it is replaced by what is
// true of this one, with a way on that works in the state that it is in. None of
// this changes a verdict.

// stakes is a refusal's first sentence and its way on. An empty one leaves the rule's.
type stakes struct{ loss, wayOn string }

func (j *Judge) gitStakes(op *effect.Operation) stakes {
	t := op.Target
	switch op.Verb {
	case effect.ResetHard, effect.ResetMerge:
		return j.discardingAll(t, "git reset --keep "+j.quote(cmp.Or(t.Revision, "HEAD")))
	case effect.CheckOutByForce, effect.SwitchByForce, effect.SwitchDiscarding:
		return j.discardingAll(t, "git checkout "+j.quote(cmp.Or(t.Revision, "HEAD")))
	case effect.OverwriteWorkTree, effect.CheckOutListedPaths:
		return j.discardingAll(t, "")
	case effect.CheckOutPaths, effect.CheckOutPathsFromCommit, effect.CheckOutPossiblePaths,
		effect.RestorePaths, effect.RestoreWorkTreePaths:
		return j.discardingPaths(t)
	case effect.RemoveChangedFiles:
		return j.removingByForce(t)
	case effect.CleanUntracked:
		return j.cleaning(t)
	case effect.AbortMerge, effect.AbortRebase:
		return j.aborting(t)
	case effect.RemoveWorkTree:
		return j.removingWorkTree(t)
	case effect.DeleteBranch, effect.MoveBranch:
		return j.losingBranch(op)
	case effect.DropStash, effect.ClearStashes:
		return j.losingStashes(op)
	case effect.PushByForce:
		return j.overwritingRemote(t)
	}
	return stakes{}
}

// listed names a few files, as in "3 files: a, b, c".
func listed(count string, names []string) string {
	const most = 5
	text := count + ": " + strings.Join(names[:min(len(names), most)], ", ")
	if len(names) > most {
		text += ", …"
	}
	return text
}

func namesOf(changes []facts.Change) []string {
	names := make([]string, len(changes))
	for i, c := range changes {
		names[i] = c.Name
	}
	return names
}

// pathspecs spells files below the top of the work tree for a command that is run in t's folder.
func (j *Judge) pathspecs(t effect.Target, names []string) string {
	const most = 20
	if len(names) > most {
		return "FILE…"
	}
	spelled := slices.Clone(names)
	if t.Repository != j.Facts.Repository(t.Repository).Top {
		for i, name := range names {
			spelled[i] = ":/" + name
		}
	}
	return j.quote(spelled...)
}

func (j *Judge) mayLift(id string) bool {
	return !j.Policy.FailClosed && !j.Policy.Insists(rule.Get(id)) && j.Policy.Checkpoints.Enabled
}

// discardingAll is for the commands that discard whatever is there. Harmless is the
// one that does the same job when there is nothing to lose.
func (j *Judge) discardingAll(t effect.Target, harmless string) stakes {
	t.Paths = nil
	changes, ok := j.Facts.Changes(t.Repository, nil)
	switch {
	case !ok:
		return stakes{}
	case len(changes) > 0:
		return j.discarding(t, changes)
	}
	s := stakes{loss: "There are no uncommitted changes now, but this command would discard any without a check."}
	s.wayOn = "Leave this step out, or name the files that you mean."
	if harmless != "" {
		s.wayOn = "Use `" + harmless + "`, which does the same here and refuses to lose anything."
	}
	return s
}

func (j *Judge) discardingPaths(t effect.Target) stakes {
	if len(t.Paths) == 0 {
		return j.discardingAll(t, "")
	}
	changes, ok := j.Facts.Overwritten(t.Repository, t.Revision, t.Paths)
	switch {
	case j.Facts.Repository(t.Repository).Top == "":
		return stakes{}
	case j.bringsInOthersWork(t):
		return stakes{
			"An earlier part of this call brings in changes that this session did not make, and this could discard them.",
			"Run that part in a call of its own, and then look at `git status`.",
		}
	case !ok:
		return stakes{
			"Git does not track or watch all of these paths, so there is no telling what this would discard.",
			"See what has changed with `git status --short`, and name those files exactly.",
		}
	case len(changes) > 0:
		return j.discarding(t, changes)
	case j.namesWholeTree(t) && t.Revision != "" && j.mayLift(rule.GitCheckoutRefPath):
		return stakes{
			"There are no uncommitted changes now, but this names the whole work tree and would discard any.",
			"List the files with `git diff --name-only " + j.quote(t.Revision) + "`, and name them or their folders.",
		}
	}
	s := stakes{"These files have no uncommitted changes now, but this command would discard any.", "Leave this step out."}
	if t.Revision != "" {
		s.wayOn = "Read the other version with `git show " + j.quote(t.Revision) + ":FILE`, and write it to the file."
	}
	return s
}

// discarding is the stakes of losing changes that are there.
func (j *Judge) discarding(t effect.Target, changes []facts.Change) stakes {
	all, others := namesOf(changes), j.othersChanges(t, changes)
	s := stakes{loss: "This would discard the changes in " + listed(show.Count(len(all), "file"), all) + "."}
	if len(others) > 0 {
		count := show.Count(len(others), "file") + " that this session did not make"
		s.loss = "This would discard changes in " + listed(count, others) + "."
	}
	halfway := j.Facts.InProgress(t.Repository)
	switch {
	case halfway != "" && len(t.Paths) == 0 && j.mayLift(rule.GitMergeAbort):
		s.wayOn = "To give up the " + halfway + ", use `git " + halfway + " --abort`."
	case slices.ContainsFunc(changes, func(c facts.Change) bool { return c.Conflict }):
		s.wayOn = "See the conflicts with `git diff`, edit each file to what it should be, and `git add` it."
	case len(others) == 0 && j.mayLift(rule.GitRestoreWorktree):
		s.wayOn = "They are this session's own, so discard them by name: `git restore --staged --worktree -- " +
			j.pathspecs(t, all) + "`."
	case len(others) == 0:
		s.wayOn = "Set them aside with `git stash push -- " + j.pathspecs(t, all) + "`."
	default:
		// A stash would take the other changes away from under whoever is making them.
		s.wayOn = "Leave those changes in place. See them with `git diff HEAD -- " + j.pathspecs(t, others) + "`, " +
			"and take back only your own with `safety-net revert` or by editing the files."
	}
	return s
}

func (j *Judge) removingByForce(t effect.Target) stakes {
	changes, ok := j.Facts.Changes(t.Repository, t.Paths)
	switch {
	case !ok || len(t.Paths) == 0:
		return stakes{}
	case len(changes) == 0:
		return stakes{
			"These files have no uncommitted changes now, but force would delete them with any.",
			"Use `git rm -r -- " + j.quote(t.Paths...) + "`, without force.",
		}
	}
	names := namesOf(changes)
	return stakes{
		"This would delete " + listed(show.Count(len(names), "file")+" with uncommitted changes", names) + ".",
		"Use `git rm -r --cached -- " + j.quote(t.Paths...) + "`, which keeps the files; a plain `rm` saves them first.",
	}
}

func (j *Judge) cleaning(t effect.Target) stakes {
	names, ok := j.Facts.Untracked(t.Repository, t.Paths)
	switch {
	case !ok:
		return stakes{}
	case t.Ignored:
		return stakes{
			"This would delete the files that git ignores, which is where settings and local data are kept.",
			"List them with `git clean -ndx`, then remove by name those that should go.",
		}
	case len(names) == 0:
		return stakes{
			"There are no untracked files now, but this command would delete any without a check.",
			"Leave this step out; `git clean -nd` shows that there is nothing to remove.",
		}
	}
	count := show.Count(len(names), "untracked path")
	return stakes{loss: "This could delete " + listed(count+", of which git has no copy", names) + "."}
}

func (j *Judge) aborting(t effect.Target) stakes {
	halfway := j.Facts.InProgress(t.Repository)
	switch {
	case j.Facts.Repository(t.Repository).Top == "":
		return stakes{}
	case halfway == "":
		return stakes{
			"No merge or rebase is in progress here, so there is no telling what this would abort.",
			"Check with `git status`, and leave this step out if there is nothing to abort.",
		}
	}
	return stakes{loss: "This would throw away the " + halfway + " in progress, with the conflicts resolved so far."}
}

func (j *Judge) removingWorkTree(t effect.Target) stakes {
	if j.Facts.Repository(t.Name).Top != t.Name || t.Name == "" {
		return stakes{}
	}
	changes, ok := j.Facts.Changes(t.Name, nil)
	untracked, _ := j.Facts.Untracked(t.Name, nil)
	names, folder := append(namesOf(changes), untracked...), j.quote(t.Name)
	switch {
	case !ok:
		return stakes{}
	case len(names) == 0:
		return stakes{
			"That work tree has no uncommitted changes now, but force would delete it with any.",
			"Use `git worktree remove " + folder + "`, without force.",
		}
	}
	return stakes{
		"This would delete a work tree with " + listed("uncommitted changes in "+show.Count(len(names), "path"), names) + ".",
		"Keep them with `git -C " + folder + " stash push --include-untracked`, then remove it without force.",
	}
}

func (j *Judge) losingBranch(op *effect.Operation) stakes {
	t := op.Target
	exists, known := j.Facts.HasBranch(t.Repository, t.Branch)
	count, counted := j.commitsLost(t)
	switch {
	case known && !exists && op.Verb == effect.DeleteBranch:
		return stakes{
			"There is no branch " + t.Branch + " here, so there is no telling what this would delete.",
			"Check the name with `git branch --list`.",
		}
	case !counted || count == 0:
		return stakes{}
	}
	kept := j.quote("kept/" + t.Branch)
	s := stakes{loss: "This would lose " + show.Count(count, "commit") + " that only the branch " + t.Branch + " has."}
	s.wayOn = "Keep them first with `git branch " + kept + " " + j.quote(t.Branch) + "`, and then try again."
	if !j.mayLift(rule.GitBranchForceDelete) {
		s.wayOn = "Move the branch out of the way with `git branch -m " + j.quote(t.Branch) + " " + kept + "`."
	}
	return s
}

func (j *Judge) losingStashes(op *effect.Operation) stakes {
	count, ok := j.Facts.Stashes(op.Target.Repository)
	switch {
	case !ok:
		return stakes{}
	case count == 0:
		return stakes{"There is no stash now, but this command would delete any without a check.", "Leave this step out."}
	case op.Verb == effect.ClearStashes:
		return stakes{loss: "This would delete all stashed work: " + strconv.Itoa(count) + " in `git stash list`."}
	}
	return stakes{loss: "This would delete " + op.Target.Name + ", which may hold changes that this session did not make."}
}

func (j *Judge) overwritingRemote(t effect.Target) stakes {
	branch := t.Branch
	if branch == effect.CurrentBranch {
		branch = j.Facts.Branch(t.Repository)
	}
	remote, revision := cmp.Or(t.Remote, "origin"), cmp.Or(t.Revision, "HEAD")
	count, ok := j.Facts.CommitsOverwritten(t.Repository, remote, branch, revision)
	push := j.quote(remote, revision+":"+branch)
	switch {
	case !ok:
		return stakes{}
	case count == 0:
		return stakes{
			"As of the last fetch this overwrites nothing, but force would overwrite whatever has been pushed since.",
			"Use `git push " + push + "`, which needs no force.",
		}
	}
	s := stakes{loss: "This would overwrite " + show.Count(count, "commit") + " on " + remote + "/" + branch + "."}
	s.wayOn = "If the branch is your own, use `git push --force-with-lease " + push + "`."
	if isMainBranch(branch) {
		s.wayOn = "Push to a branch of your own, as in `git push " + j.quote(remote, revision+":refs/heads/proposal") + "`."
	}
	return s
}

// quote writes the arguments of a command that a refusal suggests.
func (j *Judge) quote(args ...string) string { return self.Quote(j.Places.Host, args...) }

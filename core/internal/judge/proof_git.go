package judge

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"safety-net/core/host/paths"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/facts"
)

// pathsHoldNoWork is the proof for checking out or restoring named paths.
func (j *Judge) pathsHoldNoWork(t effect.Target) proof {
	if len(t.Paths) == 0 || t.BeyondWorkTree || j.namesWholeTree(t) || j.bringsInOthersWork(t) {
		return proof{}
	}
	changes, ok := j.Facts.Overwritten(t.Repository, t.Revision, t.Paths)
	switch {
	case !ok:
		return proof{}
	case len(changes) == 0:
		return proof{fact: "the files have no uncommitted changes"}
	case !j.Facts.WillSaveChanges(t.Repository, changes):
		return proof{}
	case j.stashesFirst(t):
		return proof{fact: "the call stashes the changes first"}
	case len(j.othersChanges(t, changes)) > 0:
		return proof{}
	case !slices.ContainsFunc(changes, func(c facts.Change) bool { return !c.Conflict }):
		return proof{fact: "the files are in conflict, and the checkpoint holds them"}
	}
	return proof{fact: "only this session has changed the files", discardsOwnWork: true}
}

// othersChanges names the changed files that may hold work from outside this session.
func (j *Judge) othersChanges(t effect.Target, changes []facts.Change) []string {
	var names []string
	for _, c := range changes {
		// Without a revision the files come from the index, so what is staged stays.
		keepsIndex := t.Revision == "" && len(t.Paths) > 0
		if !c.Conflict && !j.Facts.ChangedBySessionAlone(t.Repository, c, keepsIndex) {
			names = append(names, c.Name)
		}
	}
	return names
}

// namesWholeTree reports whether the paths are the top of the work tree, or all that is in it.
func (j *Judge) namesWholeTree(t effect.Target) bool {
	top := j.Facts.Repository(t.Repository).Top
	var names []string
	for _, name := range t.Paths {
		folder, _ := contentsOf(name)
		if j.Places.Within(j.Facts.Real(folder), top) {
			return true
		}
		if paths.Dir(name) == top {
			names = append(names, j.Places.Host.Key(path.Base(name)))
		}
	}
	return len(names) > 0 && j.coversVisible(top, names, false)
}

// earlierIn is [Judge.earlier] for git operations that may act on t's work tree.
func (j *Judge) earlierIn(t effect.Target, verbs ...effect.Verb) []effect.Effect {
	top := j.Facts.Repository(t.Repository).Top
	return slices.DeleteFunc(j.earlier(verbs...), func(e effect.Effect) bool {
		other := j.Facts.Repository(e.Operation.Target.Repository).Top
		return other != "" && other != top
	})
}

// bringsInOthersWork reports whether an earlier command of the call may put changes
// into the paths that are not this session's own.
func (j *Judge) bringsInOthersWork(t effect.Target) bool {
	if len(j.earlierIn(t, effect.UndoCommits)) > 0 {
		return true
	}
	stack := j.newStashStack(t)
	for _, e := range j.earlierIn(t, stashVerbs...) {
		position, ok := stack.apply(e.Operation)
		if !e.Does(effect.ApplyStash) && !e.Does(effect.PopStash) || ok && position == madeByCall {
			continue
		}
		if !ok {
			return true
		}
		files, ok := j.Facts.Stashed(t.Repository, position, t.Paths)
		if !ok || !j.Facts.StashedBySessionAlone(t.Repository, files) {
			return true
		}
	}
	return false
}

// stashesFirst reports whether the call has just stashed all changes.
func (j *Judge) stashesFirst(t effect.Target) bool {
	earlier := j.earlierIn(t, stashVerbs...)
	if len(earlier) == 0 {
		return false
	}
	last := earlier[len(earlier)-1]
	return last.Does(effect.PushStash) && last.Operation.Target.Repository != "" && len(last.Operation.Target.Paths) == 0
}

var stashVerbs = []effect.Verb{effect.PushStash, effect.ApplyStash, effect.PopStash, effect.DropStash}

// stashStack follows what the commands of a call do to the list of stashes. Each
// entry is the position that the stash had before the call, or madeByCall.
type stashStack struct {
	entries []int
	// pushes is false when the work tree is clean, so that `git stash` makes no stash.
	pushes func() bool
}

const madeByCall = -1

func (j *Judge) newStashStack(t effect.Target) *stashStack {
	const deepest = 64
	stack := &stashStack{pushes: func() bool {
		changes, _ := j.Facts.Changes(t.Repository, nil)
		return len(changes) > 0
	}}
	for position := range deepest {
		stack.entries = append(stack.entries, position)
	}
	return stack
}

// apply follows one operation, and returns the entry that it acts on.
func (s *stashStack) apply(op *effect.Operation) (entry int, ok bool) {
	if op.Verb == effect.PushStash {
		if s.pushes() {
			s.entries = slices.Insert(s.entries, 0, madeByCall)
		}
		return madeByCall, true
	}
	at, err := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(op.Target.Name, "stash@{"), "}"))
	if err != nil || at < 0 || at >= len(s.entries) {
		s.entries = nil // Nothing is known of the positions any more.
		return 0, false
	}
	entry = s.entries[at]
	if op.Verb != effect.ApplyStash {
		s.entries = slices.Delete(s.entries, at, at+1)
	}
	return entry, true
}

func (j *Judge) stashIsOwn(t effect.Target) proof {
	stack := j.newStashStack(t)
	for _, e := range j.earlierIn(t, stashVerbs...) {
		stack.apply(e.Operation)
	}
	position, ok := stack.apply(&effect.Operation{Verb: effect.DropStash, Target: t})
	if !ok || !j.Facts.WillSaveChanges(t.Repository, nil) {
		return proof{}
	}
	var isOwn bool
	if position == madeByCall {
		changes, _ := j.Facts.Changes(t.Repository, nil)
		isOwn = len(j.othersChanges(t, changes)) == 0 && j.Facts.WillSaveChanges(t.Repository, changes) &&
			!j.bringsInOthersWork(t) && !j.stashesUntracked(t)
	} else {
		files, ok := j.Facts.Stashed(t.Repository, position, nil)
		isOwn = ok && j.Facts.StashedBySessionAlone(t.Repository, files)
	}
	if !isOwn {
		return proof{}
	}
	return proof{fact: "the stash holds only this session's changes", discardsOwnWork: true}
}

// stashesUntracked reports whether the call stashes files that git does not track.
func (j *Judge) stashesUntracked(t effect.Target) bool {
	return slices.ContainsFunc(j.earlierIn(t, effect.PushStash), func(e effect.Effect) bool {
		return e.Operation.Target.Untracked
	})
}

// abortIsSaved does not ask whether anything is in progress: agents abort as a precaution,
// and git then does nothing.
func (j *Judge) abortIsSaved(t effect.Target) proof {
	changes, ok := j.Facts.Changes(t.Repository, nil)
	if !ok || !j.Facts.WillSaveChanges(t.Repository, changes) {
		return proof{}
	}
	isHalfway := j.Facts.InProgress(t.Repository) != "" || len(j.earlierIn(t, effect.StartMerge)) > 0
	return proof{fact: "the checkpoint holds the files and git's state", discardsOwnWork: isHalfway && len(changes) > 0}
}

func (j *Judge) branchHoldsNoWork(e effect.Effect) proof {
	t := e.Operation.Target
	exists, known := j.Facts.HasBranch(t.Repository, t.Branch)
	createsIt := func(other effect.Effect) bool { return other.Operation.Target.Branch == t.Branch }
	switch {
	case !known:
		return proof{}
	case !exists && e.Does(effect.MoveBranch):
		return proof{fact: "the call creates the branch"}
	case !exists && slices.ContainsFunc(j.earlierIn(t, effect.CreateBranch, effect.MoveBranch), createsIt):
		return proof{fact: "the call has created the branch"}
	case !exists:
		return proof{}
	}
	if len(j.earlierIn(t, effect.SwitchBranch)) > 0 && strings.HasPrefix(t.Revision, "HEAD") {
		t.Revision = "" // HEAD is somewhere else by then.
	}
	if count, ok := j.commitsLost(t); ok && count == 0 {
		return proof{fact: "its commits stay on another branch or a remote"}
	}
	if j.Facts.SessionMadeBranch(t.Repository, t.Branch) && j.Facts.WillSaveChanges(t.Repository, nil) {
		return proof{fact: "this session made the branch", discardsOwnWork: true}
	}
	return proof{}
}

// commitsLost counts the commits that only a branch has. Two branches must not vouch
// for each other, so those that the call has deleted or moved by then do not count.
func (j *Judge) commitsLost(t effect.Target) (int, bool) {
	var leaving []string
	for _, other := range j.earlier(effect.DeleteBranch, effect.MoveBranch) {
		leaving = append(leaving, other.Operation.Target.Branch)
	}
	// The branch's new tip keeps commits too, unless git does not know it yet.
	if count, ok := j.Facts.CommitsOnlyOn(t.Repository, t.Branch, leaving, t.Revision); ok {
		return count, true
	}
	return j.Facts.CommitsOnlyOn(t.Repository, t.Branch, leaving, "")
}

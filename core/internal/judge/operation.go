package judge

import (
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/host/place"
	"safety-net/core/internal/effect"
	"safety-net/core/rule"
	"safety-net/core/support/word"
)

// operation judges what a program model has already named.
func (j *Judge) operation(e effect.Effect) {
	r := rule.Get(e.Rule)
	if e.Path == "" {
		j.report(r, e, "")
		return
	}
	var repository place.Repository
	if strings.HasPrefix(r.ID, "git.") && !e.Remote {
		repository = j.Places.RepositoryOf(e.Path)
	}
	// The other work trees of a repository share its branches and stashes.
	local := r.Is(rule.LocalDiscard) && !e.Recursive
	switch {
	case j.placeOf(e) == place.Temporary && (!repository.Linked() || local || r.ID == "git.worktree-remove-force"):
		j.report(r, e, "it happens in a temporary folder")
	case j.lenient(e) && strings.HasPrefix(r.ID, "git.") && !e.Remote && (j.Places.Disk.Planned(e.Path) || j.Places.Disk.Kind(e.Path) != disk.Folder):
		j.report(r, e, "the script works in a repository of its own")
	case j.Policy.WorktreeMode && local && word.Known(strings.Join(e.Step.Args, "")) && repository.Verified(j.Places.Disk):
		j.report(r, e, "worktree mode allows it in a linked work tree")
	default:
		j.report(r, e, "")
	}
}

package place

import (
	"cmp"
	"strings"

	"safety-net/core/host"
	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/internal/git"
)

// Repository is a git work tree. It is the zero value where there is none.
type Repository struct {
	Top    string
	Git    string // this work tree's own metadata
	Common string // what all work trees share; differs from Git in a linked one
}

// Linked reports whether the work tree was made by `git worktree add`.
func (r Repository) Linked() bool { return r.Git != r.Common }

// RepositoryOf finds the work tree that holds the real folder dir.
func (m *Map) RepositoryOf(dir string) Repository { return FindRepository(m.Disk, dir) }

// FindRepository finds the work tree that holds the real folder dir.
func FindRepository(view *disk.View, dir string) Repository {
	for ; paths.IsAbs(dir); dir = paths.Dir(dir) {
		entry := paths.Child(dir, ".git")
		switch view.Kind(entry) {
		case disk.Folder, disk.Link:
			entry = view.Real(entry, true)
			return Repository{dir, entry, entry}
		case disk.File:
			found := Repository{Top: dir, Git: pointer(view, entry, "gitdir:")}
			found.Common = cmp.Or(pointer(view, paths.Child(found.Git, "commondir"), ""), found.Git)
			return found
		}
		if paths.IsRoot(dir) {
			break
		}
	}
	return Repository{}
}

// pointer reads one of git's files that hold a path.
func pointer(view *disk.View, file, prefix string) string {
	text, err := view.Text(file)
	target := strings.TrimSpace(strings.TrimPrefix(text, prefix))
	if err != nil || target == "" {
		return ""
	}
	return view.Real(paths.Abs(paths.Dir(file), target), true)
}

// Branch is the branch that is checked out, or "".
func (r Repository) Branch(h *host.Host, view *disk.View) string {
	head, _ := view.Text(paths.Child(r.Git, "HEAD"))           // unreadable is like detached
	if strings.TrimSpace(head) == "ref: refs/heads/.invalid" { // the refs are in the reftable format
		head = "ref: " + git.ReftableHead(h, r.Git)
	}
	if branch, ok := strings.CutPrefix(strings.TrimSpace(head), "ref: refs/heads/"); ok {
		return branch
	}
	return ""
}

// Verified reports whether the repository knows this linked work tree as its own.
func (r Repository) Verified(view *disk.View) bool {
	return r.Linked() && pointer(view, paths.Child(r.Git, "gitdir"), "") == paths.Child(r.Top, ".git")
}

// Repository is the one that the project lies in.
func (m *Map) Repository() Repository {
	if m.git == nil {
		found := m.RepositoryOf(m.Project)
		m.git = &found
	}
	return *m.git
}

// otherWorkTree is the top of the work tree that holds dir, if that shares the project's
// repository but is not the project's own.
func (m *Map) otherWorkTree(dir string) string {
	own, other := m.RepositoryOf(m.Project), m.RepositoryOf(dir)
	if other.Top == own.Top || other.Common != own.Common || other.Linked() && !other.Verified(m.Disk) {
		return ""
	}
	return other.Top
}

// InAGitFolder reports whether p is, or lies in, the ".git" of any repository.
func InAGitFolder(p string) bool { return strings.Contains(p+"/", "/.git/") }

// IsLocalIgnoreList reports whether p is the ignore list in a git folder, which is never committed.
func IsLocalIgnoreList(p string) bool {
	return InAGitFolder(p) && strings.HasSuffix(p, "/info/exclude")
}

func (m *Map) inGitFolder(p string) bool {
	repository := m.Repository()
	return m.Project != "" && m.Within(paths.Child(m.Project, ".git"), p) ||
		m.Within(repository.Git, p) || m.Within(repository.Common, p)
}

// HoldsGitFolder reports whether the project's git metadata lies below p.
func (m *Map) HoldsGitFolder(p string) bool {
	repository := m.Repository()
	return m.Within(p, repository.Git) || m.Within(p, repository.Common)
}

// Worktrees lists the work trees of the project's repository, the main one too.
func (m *Map) Worktrees() []string { return m.Repository().WorkTrees(m.Disk) }

// WorkTrees lists the tops of the repository's work trees, the main one too.
func (r Repository) WorkTrees(view *disk.View) []string {
	common := r.Common
	if common == "" {
		return nil
	}
	var tops []string
	if strings.HasSuffix(common, "/.git") {
		tops = append(tops, paths.Dir(common))
	}
	for _, item := range view.List(common + "/worktrees") {
		if entry := pointer(view, common+"/worktrees/"+item.Name+"/gitdir", ""); entry != "" {
			tops = append(tops, paths.Dir(entry))
		}
	}
	return tops
}

package facts

import "safety-net/core/host/place"

// Repository is the work tree that holds a folder, or the zero value.
func (f *Facts) Repository(dir string) place.Repository { return f.places.RepositoryOf(dir) }

// IsLinkedWorkTree reports whether dir lies in a work tree that was made by
// `git worktree add`, and that its repository still knows.
func (f *Facts) IsLinkedWorkTree(dir string) bool { return f.Repository(dir).Verified(f.places.Disk) }

// Branch is the branch that is checked out in dir before the call, or "".
func (f *Facts) Branch(dir string) string {
	repository := f.Repository(dir)
	if repository.Top == "" {
		return ""
	}
	return repository.Branch(f.places.Host, f.places.Disk)
}

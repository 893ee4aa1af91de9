package facts

import (
	"slices"
	"strconv"
	"strings"

	"safety-net/core/support/word"
)

// Branch is the branch that is checked out in dir before the call, or "".
func (f *Facts) Branch(dir string) string {
	repository := f.Repository(dir)
	if repository.Top == "" {
		return ""
	}
	return repository.Branch(f.places.Host, f.places.Disk)
}

// HasBranch reports whether a local branch exists, and whether git could tell.
func (f *Facts) HasBranch(dir, branch string) (exists, known bool) {
	output, ok := f.git(dir, "for-each-ref", "--format=%(refname)", "refs/heads/")
	// Where file names ignore case, so do the names of branches.
	key := f.places.Host.Key
	return slices.Contains(strings.Fields(key(output)), key("refs/heads/"+branch)), ok && word.Known(branch)
}

// CommitsOnlyOn counts the commits of a branch that no other branch or remote has.
// The branches in leaving are not counted on, and the revision, if any, is.
func (f *Facts) CommitsOnlyOn(dir, branch string, leaving []string, revision string) (int, bool) {
	args := []string{"refs/heads/" + branch, "--not", "--exclude=" + branch}
	for _, name := range leaving {
		args = append(args, "--exclude="+name)
	}
	args = append(args, "--branches", "--remotes")
	if revision != "" {
		args = append(args, "--end-of-options", revision)
	}
	return f.countCommits(dir, args...)
}

// CommitsOverwritten counts the commits of a remote's branch, as of the last fetch,
// that a revision lacks.
func (f *Facts) CommitsOverwritten(dir, remote, branch, revision string) (int, bool) {
	return f.countCommits(dir, "refs/remotes/"+remote+"/"+branch, "^"+revision)
}

func (f *Facts) countCommits(dir string, selection ...string) (int, bool) {
	output, ok := f.git(dir, slices.Concat([]string{"rev-list", "--count"}, selection, []string{"--"})...)
	count, err := strconv.Atoi(output)
	return count, ok && err == nil
}

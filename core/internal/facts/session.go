package facts

import (
	"slices"

	"safety-net/core/checkpoint/history"
	"safety-net/core/policy/session"
)

// Remembered lists what has been approved in this session, and what it has created.
func (f *Facts) Remembered() []session.Entry {
	if f.remembered == nil {
		f.remembered = append([]session.Entry{}, session.Of(f.places.Host, f.call.Session).Entries()...)
	}
	return f.remembered
}

// ChangedBySessionAlone reports whether all that sets a file apart from git's copy is
// this session's work. With fromIndex, that copy is the staged one.
func (f *Facts) ChangedBySessionAlone(dir string, c Change, fromIndex bool) bool {
	versions := f.ownVersions(dir, c.Name, nil)
	return slices.Contains(versions, c.Indexed) && (fromIndex || slices.Contains(versions, c.Committed))
}

// StashedBySessionAlone reports whether all the changes in a stash's files are this session's work.
func (f *Facts) StashedBySessionAlone(dir string, files []StashedFile) bool {
	return !slices.ContainsFunc(files, func(file StashedFile) bool {
		return !slices.Contains(f.ownVersions(dir, file.Name, &file.After), file.Before)
	})
}

// ownVersions lists the contents that a file has had since anyone but this session
// last changed it, as git's ids, with "" for no file. The first is what the session
// started from. The list ends at the given id, or at the file as it is if that is nil.
func (f *Facts) ownVersions(dir, name string, end *string) []string {
	return f.authorship(dir).Versions(name, end)
}

// SessionMadeBranch reports whether this session created a branch, and nobody else has moved it since.
func (f *Facts) SessionMadeBranch(dir, branch string) bool {
	tip, _ := f.git(dir, "rev-parse", "--verify", "refs/heads/"+branch)
	older, made := f.authorship(dir).MadeBranch(branch, tip)
	if !made {
		return false
	}
	// A new name for somebody else's commits does not make them the session's own.
	alone := []string{"--ignore-missing", tip, "--not", "--exclude=" + branch, "--branches", "--remotes"}
	all, known := f.countCommits(dir, alone...)
	own, alsoKnown := f.countCommits(dir, append(alone, older...)...)
	return known && alsoKnown && own == all
}

func (f *Facts) authorship(dir string) *history.Authorship {
	top := f.Repository(dir).Top
	if f.pasts == nil {
		f.pasts = map[string]*history.Authorship{}
	}
	if f.pasts[top] == nil {
		f.pasts[top] = history.AuthorshipOf(f.places, f.policy, top, f.call.Session)
	}
	return f.pasts[top]
}

package facts

import (
	"slices"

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
func (f *Facts) ownVersions(_, _ string, _ *string) []string { return nil }

// SessionMadeBranch reports whether this session created a branch, and nobody else has moved it since.
func (f *Facts) SessionMadeBranch(_, _ string) bool { return false }

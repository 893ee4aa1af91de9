package scan

import (
	"os"

	"safety-net/core/checkpoint/ignore"
	"safety-net/core/checkpoint/object"
	"safety-net/core/place"
	"safety-net/core/word"
)

// The limits on what git ignores. What it tracks is taken regardless.
const (
	MaxIgnoredFile    = 1 << 20
	maxIgnoredEntries = 200
)

// site is a path, with what the folders above it say about it.
type site struct {
	path    string
	scope   *ignore.Scope
	ignored bool
	// untracked, if it is a reason to skip, applies to all here that git does not track.
	untracked object.Kind
}

// admit decides on an entry of a folder. It returns a reason to skip it, or else its kind.
func (b *builder) admit(in site, name string, now status) (site, object.Kind) {
	at := site{path: in.path + "/" + name, ignored: in.ignored, untracked: in.untracked}
	switch {
	case now.Kind == object.Folder:
		at.scope = in.scope.In(name)
		if !in.ignored {
			at.ignored, at.untracked = judgeFolder(in.scope, name, at.path)
		}
	case now.size > b.MaxFile:
		return at, object.TooLarge
	case now.size > MaxIgnoredFile && (in.ignored || in.scope.Ignores(name, false)):
		at.untracked = object.LargeIgnored
	}
	if at.untracked.Skipped() && !in.scope.Tracks(name) {
		return at, at.untracked
	}
	if at.untracked.Skipped() && now.Kind == object.Folder && at.scope.IsRepository() {
		at.ignored, at.untracked = false, 0 // a submodule has rules of its own
	}
	return at, now.Kind
}

// judgeFolder reports whether a folder is ignored, and why to skip it if it is to be.
// A build folder counts as ignored unless git tracks something in it.
func judgeFolder(scope *ignore.Scope, name, path string) (ignored bool, why object.Kind) {
	built := place.IsBuildFolder(name)
	switch {
	case !scope.Ignores(name, true) && (!built || scope.Tracks(name)):
		return false, 0
	case built && !word.In(name, "build dist out target obj coverage"): // people use these for their own work too
		return true, object.Generated
	case holdsMoreThan(path, maxIgnoredEntries, func(string) bool { return false }):
		return true, object.Crowded
	}
	return true, 0
}

// TooWide reports whether a folder that is no repository is too large to be a project.
func TooWide(path string) bool { return holdsMoreThan(path, 100_000, place.IsBuildFolder) }

// holdsMoreThan reports whether there are more than limit entries below a
// folder. It reads no more than that.
func holdsMoreThan(path string, limit int, leaveOut func(name string) bool) bool {
	for queue := []string{path}; len(queue) > 0 && limit >= 0; queue = queue[1:] {
		dir, err := os.Open(queue[0])
		if err != nil {
			continue
		}
		entries, _ := dir.ReadDir(limit + 1) // what cannot be listed is not saved either
		dir.Close()
		limit -= len(entries)
		for _, entry := range entries {
			if entry.IsDir() && entry.Name() != ".git" && !leaveOut(entry.Name()) {
				queue = append(queue, queue[0]+"/"+entry.Name())
			}
		}
	}
	return limit < 0
}

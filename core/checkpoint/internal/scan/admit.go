package scan

import (
	"os"
	"path"
	"strings"

	"safety-net/core/checkpoint/internal/ignore"
	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/host/place"
	"safety-net/core/support/word"
)

// The limits on what git ignores. What it tracks is taken regardless.
const (
	smallFile         = 1 << 20
	maxIgnoredEntries = 200
)

// site is a path, with what the folders above it say about it.
type site struct {
	path    string
	scope   *ignore.Scope
	ignored bool
	built   bool // it lies in a build folder
	// untracked, if it is a reason to skip, applies to all here that git does not track.
	untracked object.Kind
}

// admit decides on an entry of a folder. It returns a reason to skip it, or else its kind.
func (b *builder) admit(in site, old object.Entry, now status) (site, object.Kind) {
	name := old.Name
	at := site{path: in.path + "/" + name, ignored: in.ignored, untracked: in.untracked}
	switch {
	case now.Kind == object.Folder:
		at.scope, at.built = in.scope.In(name), in.built || place.IsBuildFolder(name)
		if !in.ignored {
			at.ignored, at.untracked = judgeFolder(in.scope, name, at.path)
		}
	case now.size > b.MaxFile:
		return at, object.TooLarge
	case now.size > smallFile && (in.ignored || in.scope.Ignores(name, false)) && !b.takesLargeIgnored(in, old, now):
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

// takesLargeIgnored reports whether a large ignored file may be somebody's data,
// and has room. Only a young generation takes such files, or those that a build
// writes anew each time would push out older checkpoints. Databases get more
// room, and one that has been saved goes on being saved, also after a failed read.
func (b *builder) takesLargeIgnored(in site, old object.Entry, now status) bool {
	name := strings.ToLower(old.Name)
	extension := strings.TrimPrefix(path.Ext(name), ".")
	if kind, _, _ := strings.Cut(extension, "-"); word.In(kind, "db db3 sqlite sqlite3 duckdb wal mdb accdb realm rdb aof") {
		return old.Kind == object.File || old.Kind == object.Unreadable || b.hasRoom(now.size, 2*b.IgnoredRoom)
	}
	isProgram := extension == "" && now.Mode&0o100 != 0
	if in.built || isProgram || strings.Contains(name, ".log.") ||
		word.In(extension, "log o a so dylib dll exe lib pdb pch rlib node wasm jar war test map tsbuildinfo") {
		return false
	}
	return b.hasRoom(now.size, b.IgnoredRoom)
}

// hasRoom reports whether a file leaves the store within a size. A scan that has lost
// its cache cannot tell which files are there already, so it counts only what it takes.
func (b *builder) hasRoom(size, room int64) bool {
	if !b.lostCache {
		return b.Objects.IsSmallerThan(room - size)
	}
	fits := b.retaken.Add(size) <= room
	if !fits {
		b.retaken.Add(-size)
	}
	return fits
}

// judgeFolder reports whether a folder is ignored, and why to skip it if it is to be.
// A build folder counts as ignored unless git tracks something in it.
func judgeFolder(scope *ignore.Scope, name, at string) (ignored bool, why object.Kind) {
	built := place.IsBuildFolder(name)
	switch {
	case !scope.Ignores(name, true) && (!built || scope.Tracks(name)):
		return false, 0
	case built && !word.In(name, "build dist out target obj coverage"): // people use these for their own work too
		return true, object.Generated
	case holdsMoreThan(at, maxIgnoredEntries, func(string) bool { return false }):
		return true, object.Crowded
	}
	return true, 0
}

// TooWide reports whether a folder that is no repository is too large to be a project.
func TooWide(top string) bool { return holdsMoreThan(top, 100_000, place.IsBuildFolder) }

// holdsMoreThan reports whether there are more than limit entries below a
// folder. It reads no more than that.
func holdsMoreThan(top string, limit int, leaveOut func(name string) bool) bool {
	for queue := []string{top}; len(queue) > 0 && limit >= 0; queue = queue[1:] {
		dir, err := os.Open(queue[0])
		if err != nil {
			continue
		}
		entries, _ := dir.ReadDir(limit + 1) // what cannot be listed is not saved either
		dir.Close()
		limit -= len(entries)
		for _, entry := range entries {
			if entry.IsDir() && !place.IsHistory(entry.Name()) && !leaveOut(entry.Name()) {
				queue = append(queue, queue[0]+"/"+entry.Name())
			}
		}
	}
	return limit < 0
}

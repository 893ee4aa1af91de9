package target

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"safety-net/core/checkpoint/internal/regenerable"
	"safety-net/core/host"
	"safety-net/core/host/paths"
	"safety-net/core/host/place"
	"safety-net/core/internal/effect"
	"safety-net/core/support/word"
)

// Walker finds the files of targets. It leaves out what a tool can make again.
type Walker struct {
	places *place.Map
	files  host.FS
	// Deadline is when it gives up, and then TimedOut is set.
	Deadline time.Time
	TimedOut bool

	folders map[[2]string]regenerable.Folder // by root and path
}

// NewWalker prepares to walk the targets of one call, for at most some time.
func NewWalker(places *place.Map, longest time.Duration) *Walker {
	return &Walker{places: places, files: places.Host.FS, Deadline: time.Now().Add(longest)}
}

// HasTime reports whether the deadline is still ahead.
func (w *Walker) HasTime() bool {
	w.TimedOut = w.TimedOut || time.Now().After(w.Deadline)
	return !w.TimedOut
}

// folder describes a folder at or below a root.
func (w *Walker) folder(root, at string) regenerable.Folder {
	found, known := w.folders[[2]string{root, at}]
	switch {
	case known:
		return found
	case len(at) > len(root):
		found = w.folder(root, paths.Dir(at)).In(path.Base(at))
	case isWorkTree(w.places, w.places.RepositoryOf(root).Top):
		found = regenerable.Top(w.places.Host, w.places.RepositoryOf(root).Top, root)
	default:
		found = regenerable.Top(w.places.Host, "", root)
	}
	if w.folders == nil {
		w.folders = map[[2]string]regenerable.Folder{}
	}
	w.folders[[2]string{root, at}] = found
	return found
}

// Paths lists the files and folders that a target stands for.
func (w *Walker) Paths(t *Target) []string {
	among := t.Effect.Among
	switch {
	case t.Pattern != nil:
		return w.search(t, w.folder(t.Root, t.Path), t.Pattern, nil)
	case among != nil && among.Archive != "":
		return w.replacedByArchive(t.Path, among)
	case among != nil && among.Folder != "":
		return w.replacedByCopy(among.Folder, t.Path, nil)
	}
	return []string{t.Path}
}

// search adds the paths below a folder that match a pattern.
func (w *Walker) search(t *Target, in regenerable.Folder, pattern, found []string) []string {
	takesFolders := t.Effect.Recursive || strings.Contains(t.Effect.Path, word.Every)
	anyDepth := strings.Contains(pattern[0], word.Some)
	next := pattern
	if pattern[0] == word.Some && len(pattern) > 1 {
		next = pattern[1:]
	}
	glob := strings.ToLower(word.Fill(next[0], "*"))
	entries, _ := w.files.ReadDir(in.Path) // what cannot be listed matches nothing
	for _, entry := range entries {
		name := entry.Name()
		matches, _ := path.Match(glob, strings.ToLower(name))
		rest := pattern
		switch {
		case entry.IsDir() && place.IsHistory(name):
			// The root's own history has rules of its own.
			if t.Effect.Kind == effect.Delete && strings.HasSuffix(t.Effect.Path, word.Every) && in.Path != t.Root {
				found = append(found, paths.Child(in.Path, name))
			}
			continue
		case matches && len(next) == 1 && (takesFolders || !entry.IsDir()):
			found = append(found, paths.Child(in.Path, name))
			continue
		case !entry.IsDir() || !anyDepth && (!matches || len(next) == 1):
			continue
		case !anyDepth:
			rest = next[1:]
		}
		if sub, skipped := in.Enter(name); !skipped && w.HasTime() {
			found = w.search(t, sub, rest, found)
		}
	}
	return found
}

// replacedByCopy adds the files in the folder to that have a namesake in from.
func (w *Walker) replacedByCopy(from, to string, found []string) []string {
	entries, _ := w.files.ReadDir(from) // what cannot be listed is not copied
	for _, entry := range entries {
		at := to + "/" + entry.Name()
		info, err := w.files.Lstat(at)
		switch {
		case err != nil || place.IsHistory(entry.Name()):
		case !info.IsDir():
			found = append(found, at)
		case entry.IsDir() && w.HasTime():
			found = w.replacedByCopy(from+"/"+entry.Name(), at, found)
		}
	}
	return found
}

// Walk visits a path of a target and all below it, a folder before its contents, until
// visit returns false. It visits a .git but nothing in it. It reports whether it got to the end.
func (w *Walker) Walk(t *Target, top string, visit func(string, fs.FileInfo) bool) bool {
	info, err := w.files.Lstat(top)
	if err != nil {
		return true
	}
	// A file that is edited by hand is somebody's work wherever it lies.
	isEdit := t.Effect.Kind != effect.Delete && t.Effect.Kind != effect.Discard && t.Effect.Among == nil
	if !info.IsDir() && isEdit && t.Pattern == nil && info.Size() <= smallFile {
		return visit(top, info)
	}
	if len(top) <= len(t.Root) {
		return w.walkIn(t, w.folder(t.Root, top), visit)
	}
	return w.walkEntry(t, w.folder(t.Root, paths.Dir(top)), path.Base(top), info, visit)
}

// smallFile is the largest file that is saved before an edit although a tool can make it again.
const smallFile = 1 << 20

func (w *Walker) walkEntry(
	t *Target, in regenerable.Folder, name string, info fs.FileInfo, visit func(string, fs.FileInfo) bool,
) bool {
	at, among := paths.Child(in.Path, name), t.Effect.Among
	if among != nil && slices.ContainsFunc(among.Except, func(spared string) bool { return paths.Within(spared, at) }) {
		return true
	}
	byGit := among != nil && (among.Ignored || among.Untracked)
	switch {
	case place.IsHistory(name):
		isSpared := byGit && (!among.Repositories || in.Path == t.Path)
		return isSpared || visit(at, info)
	case info.IsDir():
	case in.SkipsFile(name) || info.Size() < t.sizeOver:
		return true
	case byGit && (in.Tracks(name) || in.Ignores(name) && !among.Ignored || !in.Ignores(name) && !among.Untracked):
		return true
	default:
		return visit(at, info)
	}
	sub, skipped := in.Enter(name)
	if !skipped {
		return byGit && sub.Ignored && !among.Ignored || visit(at, info) && w.walkIn(t, sub, visit)
	}
	for _, repository := range sub.Repositories() {
		if t.Risk == Certain && !byGit && !w.Walk(t, repository, visit) {
			return false
		}
	}
	return true
}

func (w *Walker) walkIn(t *Target, folder regenerable.Folder, visit func(string, fs.FileInfo) bool) bool {
	entries, _ := w.files.ReadDir(folder.Path) // the call cannot list it either
	for _, entry := range entries {
		info, err := w.files.Lstat(paths.Child(folder.Path, entry.Name()))
		if !w.HasTime() || err == nil && !w.walkEntry(t, folder, entry.Name(), info, visit) {
			return false
		}
	}
	return true
}

package target

import (
	"io/fs"
	"iter"
	"path"
	"strings"

	"safety-net/core/host"
	"safety-net/core/host/place"
	"safety-net/core/internal/effect"
	"safety-net/core/policy"
	"safety-net/core/support/word"
)

// MaxEntries is how many files and folders the targets of one call may hold.
const MaxEntries = 50_000

// maxSearched bounds the search for a pattern's matches.
const maxSearched = 200_000

// Paths lists the files and folders that the target stands for.
func (t *Target) Paths(files host.FS) []string {
	if t.Pattern == nil {
		return []string{t.Path}
	}
	s := search{files: files, takesFolders: t.Effect.Recursive || strings.Contains(t.Effect.Path, word.Every)}
	s.in(t.Path, t.Pattern)
	return s.found
}

type search struct {
	files        host.FS
	takesFolders bool
	searched     int
	found        []string
}

func (s *search) in(folder string, pattern []string) {
	anyDepth := strings.Contains(pattern[0], word.Some)
	next := pattern
	if pattern[0] == word.Some && len(pattern) > 1 {
		next = pattern[1:]
	}
	glob := strings.ToLower(word.Fill(next[0], "*"))
	entries, _ := s.files.ReadDir(folder) // what cannot be listed matches nothing
	for _, entry := range entries {
		name := entry.Name()
		if s.searched++; s.searched > maxSearched {
			return
		}
		if entry.IsDir() && (place.IsHistory(name) || place.IsBuildFolder(name)) {
			continue
		}
		matches, _ := path.Match(glob, strings.ToLower(name))
		switch at := folder + "/" + name; {
		case matches && len(next) == 1 && (s.takesFolders || !entry.IsDir()):
			s.found = append(s.found, at)
		case !entry.IsDir():
		case anyDepth:
			s.in(at, pattern)
		case matches && len(next) > 1:
			s.in(at, next[1:])
		}
	}
}

// Walk yields a path and all below it, a folder before its contents. It leaves
// out build folders below the path, and yields a .git but nothing in it.
func Walk(files host.FS, top string) iter.Seq2[string, fs.FileInfo] {
	return func(yield func(string, fs.FileInfo) bool) {
		var walk func(string) bool
		walk = func(at string) bool {
			info, err := files.Lstat(at)
			if err != nil {
				return true
			}
			if more := yield(at, info); !more || !info.IsDir() || place.IsHistory(path.Base(at)) {
				return more
			}
			entries, _ := files.ReadDir(at) // the call cannot list it either
			for _, entry := range entries {
				if (!entry.IsDir() || !place.IsBuildFolder(entry.Name())) && !walk(at+"/"+entry.Name()) {
					return false
				}
			}
			return true
		}
		walk(top)
	}
}

// Budget counts what one call's targets take.
type Budget struct {
	Limits  policy.Checkpoints
	bytes   int64
	entries int
}

// Admit reports whether there is room for a file, and takes the room.
func (b *Budget) Admit(info fs.FileInfo) bool {
	var size int64
	if info.Mode().IsRegular() {
		size = info.Size()
	}
	if b.entries++; b.Exhausted() || size > b.Limits.MaxFile || b.bytes+size > b.Limits.MaxTargets {
		return false
	}
	b.bytes += size
	return true
}

// Exhausted reports whether nothing more can be admitted.
func (b *Budget) Exhausted() bool { return b.entries > MaxEntries }

// Unsaved finds the effects that destroy what no checkpoint can hold: more than
// the limits allow, or the history of a nested repository.
func Unsaved(places *place.Map, effects []effect.Effect, limits policy.Checkpoints) []effect.Effect {
	var lost []effect.Effect
	budget, files := Budget{Limits: limits}, places.Host.FS
	counted := map[string]bool{}
	fits := func(t *Target) bool {
		for _, top := range t.Paths(files) {
			for at, info := range Walk(files, top) {
				isHistory := info.IsDir() && place.IsHistory(path.Base(at))
				if isHistory || !counted[at] && !budget.Admit(info) && limits.Enabled {
					return false
				}
				if counted[at] = true; budget.Exhausted() {
					return true
				}
			}
		}
		return true
	}
	for _, t := range Of(places, effects) {
		if t.Needed && (len(lost) == 0 || lost[len(lost)-1].Path != t.Effect.Path) && !fits(&t) {
			lost = append(lost, t.Effect)
		}
	}
	return lost
}

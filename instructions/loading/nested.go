package loading

import (
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"safety-net/core/host/paths"
	"safety-net/core/host/place"
	"safety-net/core/support/background"
	"safety-net/core/support/word"
)

// searchTime bounds the wait on a slow disk.
const searchTime = time.Second

// subfolders lists the folders below the session's that hold anything for Claude
// Code. It goes level by level, so that a search cut short misses only the deepest.
func (s *scanner) subfolders() []string {
	if paths.IsRoot(s.Dir) || s.Host.Home != "" && s.within(s.Dir, s.real(s.Host.Home)) {
		s.Unsearched = "a home folder is not searched"
		return nil
	}
	deadline := time.Now().Add(searchTime)
	var found []string
	for level := []string{s.Dir}; len(level) > 0; {
		listings := s.listAll(level, deadline)
		var next []string
		for i, listing := range listings {
			if !listing.done {
				s.Unsearched = "the search ran out of time, so deeper files may be missing"
			}
			if listing.relevant && level[i] != s.Dir {
				found = append(found, level[i])
			}
			next = append(next, listing.folders...)
		}
		level = next
	}
	slices.Sort(found)
	return found
}

type listing struct {
	done, relevant bool
	folders        []string
}

func (s *scanner) listAll(dirs []string, deadline time.Time) []listing {
	listings := make([]listing, len(dirs))
	var taken atomic.Int64
	var workers background.Group
	for range min(len(dirs), runtime.GOMAXPROCS(0), 8) {
		workers.Go(func() {
			for i := int(taken.Add(1)) - 1; i < len(dirs) && time.Now().Before(deadline); i = int(taken.Add(1)) - 1 {
				listings[i] = s.listOne(dirs[i])
			}
		})
	}
	workers.Wait()
	return listings
}

func (s *scanner) listOne(dir string) listing {
	result := listing{done: true}
	entries, _ := s.Host.FS.ReadDir(dir) // what we cannot list, Claude cannot read
	for _, entry := range entries {
		name := entry.Name()
		isNamed := func(wanted string) bool { return name == wanted || s.Host.FoldCase && strings.EqualFold(name, wanted) }
		switch {
		case slices.ContainsFunc([]string{"CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".claude"}, isNamed):
			result.relevant = true
		// Other people's code has instructions that the user can do nothing about.
		case entry.IsDir() && !place.IsBuildFolder(name) && !word.In(name, ".git .hg .svn .jj vendor site-packages"):
			result.folders = append(result.folders, paths.Child(dir, name))
		}
	}
	return result
}

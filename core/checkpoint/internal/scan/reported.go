package scan

import (
	"slices"
	"strings"

	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/host/place"
)

// A monitor's report lets a scan compare only some folders with the disk. The report is
// a hint where to look, and never says what is there.
//
// The monitor hears of a write only under the name that the writer used, and not at all
// on some mounted file systems. So a folder with a hard link, or on another device, is
// unwatched: every scan compares it. The same goes for one with a file that is too large
// or cannot be read, whose loss must not be missed. And after a folder has been moved, the
// monitor may go on using its old name. So a report of a change that is not on the disk
// puts the whole report in doubt.

// unwatchedKinds are the entries that make their folder unwatched.
const unwatchedKinds = Kinds(1<<object.TooLarge | 1<<object.Unreadable)

// compareReported marks the folders that differ among those that may. It returns false
// if that is in doubt, and all have to be compared.
func (b *builder) compareReported(c *cache) bool {
	s := selection{cache: c, chosen: map[*folder]bool{}, entered: map[*folder]bool{}}
	c.each(c.root, func(f *folder) bool { return f.hasUnwatched }, func(f *folder) {
		if f.isUnwatched {
			s.choose(f)
		}
	})
	for _, name := range b.Suspects {
		s.add(name)
	}
	var reported []*folder
	for _, name := range b.Report.Paths {
		if f, isScanned := s.add(name); isScanned {
			reported = append(reported, f)
		}
	}
	if c.isTorn {
		return false
	}
	hasNewIgnoreRules, err := b.compare(s.folders)
	return err == nil && !hasNewIgnoreRules && !slices.ContainsFunc(reported, func(f *folder) bool { return !f.changed })
}

// selection is the folders to compare.
type selection struct {
	cache   *cache
	folders []*folder
	chosen  map[*folder]bool
	entered map[*folder]bool // those that are chosen with all below them
}

func (s *selection) choose(f *folder) {
	if !s.chosen[f] {
		s.chosen[f], s.folders = true, append(s.folders, f)
	}
}

// add chooses the nearest known folder at or above a path, and returns it. If the path is
// that folder, it may have been replaced, so all below it are chosen too. A path is not
// scanned if it lies inside something that scans leave out.
func (s *selection) add(name string) (f *folder, isScanned bool) {
	f = s.cache.root
	for rest := name; rest != ""; {
		var part string
		part, rest, _ = strings.Cut(rest, "/")
		child := f.child(part)
		if child == nil || !s.cache.read(child) {
			s.choose(f)
			return f, rest == "" || !place.IsHistory(part) && f.gapAt(part, name) == nil
		}
		f = child
	}
	s.cache.each(f, func(below *folder) bool { return !s.entered[below] }, func(below *folder) {
		s.entered[below] = true
		s.choose(below)
	})
	return f, true
}

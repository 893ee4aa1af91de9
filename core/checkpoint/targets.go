package checkpoint

import (
	"errors"
	"io/fs"
	"path"
	"time"

	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/checkpoint/internal/scan"
	"safety-net/core/checkpoint/target"
	"safety-net/core/host/paths"
	"safety-net/core/host/place"
	"safety-net/core/internal/effect"
)

// JournalSuffixes end the names of the files that SQLite and DuckDB keep beside a database.
var JournalSuffixes = [...]string{"-wal", "-shm", "-journal", ".wal"}

// targetSaver saves the parts of a call's targets that its scan lacks.
type targetSaver struct {
	*Session
	tree      *scan.Tree // nil without a scan
	mayRotate bool

	budget  *target.Budget
	walker  *target.Walker
	seen    map[string]bool
	listing []byte
	kinds   scan.Kinds // of the listing's entries
	lost    []object.Entry
}

func (s *targetSaver) saveAll(targets []target.Target) error {
	// The agent waits this long at most, which is well inside the hook's own deadline.
	const forLosses, forTheRest = 8 * time.Second, 100 * time.Millisecond
	if len(targets) == 0 {
		return nil
	}
	longest := forLosses
	if !s.began.IsZero() { // The verdict, the wait for the store and the scan count too.
		const inAll, atLeast = 10 * time.Second, 2 * time.Second
		longest = min(forLosses, max(inAll-time.Since(s.began), atLeast))
	}
	s.budget, s.walker = target.NewBudget(s.places, s.limits), target.NewWalker(s.places, longest)
	s.seen, s.objects.Disk = map[string]bool{}, object.Allow(s.space().ForTargets())
	for i := range targets {
		t := &targets[i]
		if t.Risk == target.Touched && (i == 0 || targets[i-1].Risk != target.Touched) {
			s.walker = target.NewWalker(s.places, forTheRest)
		}
		if err := s.saveTarget(t); err != nil {
			return err
		}
		if s.walker.TimedOut && t.Risk == target.Certain {
			s.lost = append(s.lost, object.Entry{Name: "a part of " + t.Path, Kind: object.Pending})
		}
	}
	return nil
}

func (s *targetSaver) saveTarget(t *target.Target) error {
	if s.tree != nil && len(s.tree.Gaps(t.Below(t.Path))) == 0 {
		return nil
	}
	if s.tree != nil && s.walker.TimedOut && t.Risk == target.Certain {
		return nil // The scan lists what it lacks, and the loss is reported.
	}
	for _, at := range s.walker.Paths(t) {
		gaps := []object.Entry{{Name: t.Below(at)}}
		if s.tree != nil {
			gaps = s.tree.Gaps(t.Below(at))
		}
		for _, gap := range gaps {
			if t.Risk == target.Touched && len(s.seen) > 0 && len(gaps) > 1 && !s.walker.HasTime() {
				return nil
			}
			if err := s.saveGap(t, gap.Name); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *targetSaver) saveGap(t *target.Target, name string) (err error) {
	if name == "" {
		return nil
	}
	top := paths.Child(s.Root, name)
	info, statErr := s.places.Host.FS.Lstat(top)
	if statErr != nil {
		s.addAbsent(name)
		return nil
	}
	visit := func(at string, info fs.FileInfo) bool {
		err = s.saveEntry(t, at, info)
		return err == nil
	}
	s.walker.Walk(t, top, visit)
	if info.Mode().IsRegular() && t.Pattern == nil && top == t.Path {
		for _, suffix := range JournalSuffixes {
			if err == nil {
				s.walker.Walk(t, top+suffix, visit)
			}
		}
	}
	return err
}

func (s *targetSaver) saveEntry(t *target.Target, at string, info fs.FileInfo) (err error) {
	e := object.Describe(info.Mode())
	e.Name = t.Below(at)
	if s.seen[e.Name] || place.IsHistory(info.Name()) {
		return nil
	}
	why := s.budget.Admit(t, info)
	if why == 0 && t.Risk != target.Touched && !s.walker.HasTime() {
		why = object.Pending
	}
	if why == 0 && (e.Kind == object.File || e.Kind == object.Link) {
		source := object.Source{Path: at, Size: info.Size()}
		if s.mayRotate || t.Risk == target.Touched && source.IsLarge() {
			source.Limit = s.generationLimit()
		}
		e.ID, err = scan.Save(s.objects, e.Kind, source)
	}
	switch {
	case errors.Is(err, object.ErrUnreadable):
		why = object.Unreadable
	case errors.Is(err, object.ErrNoSpace):
		why = object.NoSpace
	case errors.Is(err, object.ErrFull) && t.Risk == target.Touched && info.Size() > object.Trifle:
		why = object.NoRoom
	case err != nil:
		return err
	}
	if why != 0 && !info.IsDir() {
		known := object.Unsaved{Size: info.Size(), Modified: info.ModTime().UnixNano()}
		if why == object.TooLarge {
			known.Check = object.Start(at)
		}
		e.Kind, e.ID = why, known.ID()
		if t.Risk == target.Certain {
			s.lost = append(s.lost, e)
		}
	}
	s.add(e)
	return nil
}

// addAbsent notes a file that the call will make, or the first of the new folders that it needs.
func (s *targetSaver) addAbsent(name string) {
	s.add(object.Entry{Name: s.firstNew(name), Kind: object.Absent})
}

// firstNew is the topmost folder above a path that does not exist, or else the path.
func (s *Session) firstNew(name string) string {
	for ; path.Dir(name) != "."; name = path.Dir(name) {
		if s.places.Disk.Stored(paths.Child(s.Root, path.Dir(name))) {
			break
		}
	}
	return name
}

// claims saves the list of the paths that a call is known to change. They tell whose a
// change is when calls overlap.
func (s *Session) claims(targets []target.Target) (object.ID, error) {
	var listing []byte
	for i := range targets {
		t := &targets[i]
		if name := t.Below(t.Path); name != "" && t.Pattern == nil && t.Effect.Kind != effect.Read {
			listing = object.Entry{Name: s.firstNew(name)}.Append(listing)
		}
	}
	if listing == nil {
		return object.ID{}, nil
	}
	return s.objects.Put(listing)
}

func (s *targetSaver) add(e object.Entry) {
	if !s.seen[e.Name] {
		s.seen[e.Name], s.listing = true, e.Append(s.listing)
		s.kinds |= scan.KindsOf(e.Kind)
	}
}

package history

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"safety-net/core/checkpoint"
	"safety-net/core/checkpoint/internal/gitstate"
	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/host/paths"
)

// certainty is how well it is known that a step made a change.
type certainty uint8

const (
	certain certainty = iota
	// probable is for a step without a result, or one beside which another session was at work.
	probable
	// disputed is for a change that is as likely to be somebody else's.
	disputed
)

// origin is the step that a change is put down to.
type origin struct {
	step *step
	// seen is the place in the ledger where the change first shows.
	seen      int
	certainty certainty
}

// edit is what a step did to one path.
type edit struct {
	origin
	name          string
	before, after object.Entry
}

// move is what a step did to git's state.
type move struct {
	origin
	gitstate.Move
	from, to object.ID // the whole states
}

// edits lists the paths that a step changed, among the chosen ones.
func (s *step) edits(chosen selection) ([]edit, error) {
	if s.Event == checkpoint.Away || s.mayNotHaveRun && s.isNarrow() {
		return nil, nil
	}
	f := editFinder{step: s, chosen: chosen, named: map[string]bool{}}
	err := f.amongNamed()
	if err == nil && !s.isNarrow() {
		err = s.eachInterval(func(from, to int, then, now *checkpoint.Line) error {
			f.from, f.to = from, to
			return f.folder("", then.Tree, now.Tree)
		})
	}
	if err != nil {
		return nil, fmt.Errorf("step %d cannot be read: %w", s.Number, err)
	}
	slices.SortStableFunc(f.edits, func(a, b edit) int { return strings.Compare(a.name+"/", b.name+"/") })
	return f.edits, nil
}

// eachInterval visits each pair of neighbouring scans during a step.
func (s *step) eachInterval(visit func(from, to int, then, now *checkpoint.Line) error) error {
	from, then := s.begin, s.Line
	for to := from + 1; to <= s.end; to++ {
		now, err := s.view.sighting(to)
		if err == nil && !now.Tree.IsZero() {
			err = visit(from, to, then, now)
			from, then = to, now
		}
		if err != nil {
			return err
		}
	}
	return nil
}

type editFinder struct {
	*step
	chosen   selection
	from, to int             // the sightings that are being compared
	named    map[string]bool // the paths that need no scan to compare
	edits    []edit
}

// amongNamed compares the paths that the step saved one by one, or was limited to.
func (f *editFinder) amongNamed() error {
	lists := []object.ID{f.Targets}
	if f.isNarrow() {
		lists = append(lists, f.Claims)
	}
	if f.result != nil {
		lists = append(lists, f.result.Targets)
	}
	names := map[string]bool{}
	for _, id := range lists {
		entries, err := f.view.listing(id)
		if err != nil {
			return err
		}
		for _, e := range entries {
			names[e.Name] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if !f.chosen.reaches(name) {
			continue
		}
		before, wasKnown, err := f.view.entryIn(f.Line, name)
		after, seen, isKnown, laterErr := f.entryAfter(name)
		if err := errors.Join(err, laterErr); err != nil {
			return err
		}
		// What lies in a folder that scans enter is theirs to compare, interval by interval.
		isScanned := !f.isNarrow() && before.Kind == object.Folder && !before.ID.IsZero()
		if wasKnown && isKnown && !isScanned {
			f.from, f.to = f.begin, seen
			err = f.entry(name, before, after)
		}
		if err != nil {
			return err
		}
	}
	for _, e := range f.edits {
		names[e.name] = true
	}
	f.named = names
	return nil
}

// entryAfter finds what a step left at a path. Without a result, that is the next that is seen of it.
func (s *step) entryAfter(name string) (e object.Entry, seen int, known bool, err error) {
	for seen = s.end; seen < len(s.view.lines); seen++ {
		e, known, err = s.view.entryIn(&s.view.lines[seen], name)
		if known || err != nil || s.result != nil {
			return e, seen, known, err
		}
	}
	present, err := s.view.sighting(seen)
	if err == nil {
		e, known, err = s.view.entryIn(present, name)
	}
	if !known || e.Kind.Skipped() {
		e = s.view.current(name)
	}
	return e, seen, true, err
}

// entryIn finds a path in a sighting, and reports whether that tells anything of it.
func (v *view) entryIn(l *checkpoint.Line, name string) (e object.Entry, known bool, err error) {
	targets, err := v.byName(l.Targets)
	if e, listed := targets[name]; listed || err != nil {
		return e, listed, err
	}
	if !l.Tree.IsZero() {
		e, err = v.lookUp(l.Tree, name)
		if !e.Kind.Skipped() || e.Name == path.Base(name) {
			return e, true, err
		}
	}
	for above := path.Dir(name); above != "."; above = path.Dir(above) {
		if folder, listed := targets[above]; listed {
			return object.Entry{}, !folder.Kind.Skipped(), nil
		}
	}
	return object.Entry{}, false, nil
}

func (v *view) byName(id object.ID) (map[string]object.Entry, error) {
	if known, ok := v.named[id]; ok || id.IsZero() {
		return known, nil
	}
	listing, err := v.listing(id)
	entries := make(map[string]object.Entry, len(listing))
	for _, e := range listing {
		entries[e.Name] = e
	}
	if err == nil {
		v.named[id] = entries
	}
	return entries, err
}

// current describes what is at a path now.
func (v *view) current(name string) object.Entry {
	info, err := os.Lstat(v.path(name))
	if err != nil || v.blocker(name) != "" {
		return object.Entry{}
	}
	now := v.onDisk(name, object.Entry{})
	if now.Kind == object.File {
		now.ID = v.hash(name, info.Size())
	}
	return now
}

// folder compares two listings, either of which may be zero.
func (f *editFinder) folder(at string, thenID, nowID object.ID) error {
	if thenID == nowID {
		return nil
	}
	then, thenErr := f.view.listing(thenID)
	now, nowErr := f.view.listing(nowID)
	err := errors.Join(thenErr, nowErr)
	for err == nil && len(then)+len(now) > 0 {
		var before, after object.Entry
		takesThen := len(now) == 0 || len(then) > 0 && then[0].Name <= now[0].Name
		takesNow := len(then) == 0 || len(now) > 0 && now[0].Name <= then[0].Name
		if takesThen {
			before, then = then[0], then[1:]
		}
		if takesNow {
			after, now = now[0], now[1:]
		}
		if before != after {
			err = f.entry(path.Join(at, max(before.Name, after.Name)), before, after)
		}
	}
	return err
}

func (f *editFinder) entry(name string, before, after object.Entry) error {
	if !f.chosen.reaches(name) || isTemporary(name) || f.isElsewhere(name) {
		return nil
	}
	before.Name, after.Name = "", ""
	isListed := f.named[name]
	if f.from == f.begin && f.isNarrow() {
		f.named[name] = true // A folder's contents may be named too.
	}
	isSame := f.view.isSame(before, after)
	if !isListed && !isSame && f.chosen.holds(name) {
		if how, isOwn := f.share(name, f.from, f.to); isOwn {
			f.edits = append(f.edits, edit{origin{f.step, f.to, how}, name, before, after})
		}
	}
	// A folder without a listing was not entered, which does not make it empty.
	isUnlisted := func(e object.Entry) bool { return e.Kind.Skipped() || e.Kind == object.Folder && e.ID.IsZero() }
	if isUnlisted(before) || isUnlisted(after) {
		return nil
	}
	return f.folder(name, listingOf(before), listingOf(after))
}

func listingOf(e object.Entry) object.ID {
	if e.Kind != object.Folder {
		return object.ID{}
	}
	return e.ID
}

// isElsewhere reports whether a path lies in a work tree that has the step in its own store.
func (s *step) isElsewhere(name string) bool {
	return slices.ContainsFunc(s.Elsewhere, func(root string) bool {
		return paths.Below(s.view.Root(), root) && paths.Below(root, s.view.path(name))
	})
}

// isSame compares two entries, but not what lies in folders. One that was skipped
// differs only where that can be told.
func (v *view) isSame(a, b object.Entry) bool {
	if a.Kind == object.Absent || b.Kind == object.Absent {
		return a.Kind == b.Kind
	}
	first, isFirstUnsaved := a.Unsaved()
	second, isSecondUnsaved := b.Unsaved()
	switch {
	case isFirstUnsaved && isSecondUnsaved:
		return first.Size == second.Size && first.Modified == second.Modified
	case isFirstUnsaved || isSecondUnsaved:
		return false
	case a.Kind.Skipped() || b.Kind.Skipped():
		return true
	}
	return a.Kind == b.Kind && a.Mode == b.Mode && (a.Kind == object.Folder || v.sameContents(a.ID, b.ID))
}

// moves lists what a step did to git's state.
func (s *step) moves() (moves []move, err error) {
	if s.Git.IsZero() || s.isNarrow() && !s.isOwn() {
		return nil, nil
	}
	err = s.eachInterval(func(from, to int, then, now *checkpoint.Line) error {
		if then.Git == now.Git || then.Git.IsZero() || now.Git.IsZero() {
			return nil
		}
		how, isOwn := s.share("", from, to)
		if !isOwn {
			return nil
		}
		found, err := gitstate.Compare(s.view.gitState(then.Git), s.view.gitState(now.Git))
		for _, m := range found {
			moves = append(moves, move{origin{s, to, how}, m, then.Git, now.Git})
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("git's state at step %d cannot be read: %w", s.Number, err)
	}
	return moves, nil
}

func (v *view) gitState(id object.ID) *gitstate.State { return gitstate.Load(id, v.read) }

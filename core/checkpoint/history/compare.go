package history

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"safety-net/core/checkpoint"
	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/host/paths"
)

// state is the project at a checkpoint: the first scan from then on, overlaid
// with what the calls in between were about to change. Building on the scan
// before it would lose the edits since that scan.
type state struct {
	record  checkpoint.Record
	tree    object.ID
	overlay map[string]object.Entry
}

func (v *view) stateAt(at int, chosen selection) (*state, error) {
	s := &state{record: v.records[at], overlay: map[string]object.Entry{}}
	for _, r := range v.records[at:] {
		// The user has switched branches since, so no later scan shows this state.
		if s.tree.IsZero() && r.Branch != s.record.Branch {
			break
		}
		targets, err := v.listing(r.Targets)
		if err != nil && s.tree.IsZero() {
			return nil, fmt.Errorf("checkpoint %d cannot be read: %w", r.Number, err)
		}
		for _, e := range targets {
			if _, known := s.overlay[e.Name]; known || !chosen.reaches(e.Name) || s.hides(e.Name) {
				continue
			}
			// Of what the scan skipped, the earliest copy since is the best there is.
			scanned, _ := v.lookUp(s.tree, e.Name)
			if s.tree.IsZero() || scanned.Kind.Skipped() && v.mayStandFor(e, scanned, r.Number == s.record.Number) {
				s.overlay[e.Name] = e
			}
		}
		s.tree = cmp.Or(s.tree, r.Tree)
	}
	if v.now != nil {
		s.tree = cmp.Or(s.tree, v.now.ID)
	}
	return s, nil
}

// mayStandFor reports whether a target's entry may be taken for a file that a scan
// skipped. A later call's may not if it shows that the file was lost before that call.
func (v *view) mayStandFor(saved, skipped object.Entry, isSameCall bool) bool {
	was, known := skipped.Unsaved()
	if !known || isSameCall || saved.Kind == object.Link {
		return true
	}
	_, size, err := v.holder(saved.ID)
	return saved.Kind == object.File && err == nil && size == was.Size
}

// hides reports whether the overlay has something other than a folder above a path.
func (s *state) hides(name string) bool {
	for name = path.Dir(name); name != "."; name = path.Dir(name) {
		if e, ok := s.overlay[name]; ok && e.Kind != object.Folder {
			return true
		}
	}
	return false
}

func (v *view) entryAt(s *state, name string) (object.Entry, error) {
	if e, ok := s.overlay[name]; ok || s.hides(name) {
		return e, nil
	}
	return v.lookUp(s.tree, name)
}

// change is a path that is not as it was.
type change struct {
	name      string
	then, now object.Entry
	// blocker is a path above it that is no folder now.
	blocker string
	// respelled is the name that it has now, if that differs from name only in its spelling.
	respelled string
	// apart names a database or journal that this file belongs with, and that cannot be restored.
	apart string
	// isNewJournal is set for a journal that would ruin its database once that is restored.
	isNewJournal bool
	err          error
}

type comparison struct {
	*view
	state   *state
	chosen  selection
	changes map[string]change
}

// compare lists the changes since a state, each folder before its contents.
func (v *view) compare(s *state, chosen selection) ([]change, error) {
	c := comparison{v, s, chosen, map[string]change{}}
	if !s.tree.IsZero() {
		now := object.Entry{Kind: object.Folder}
		if v.now != nil {
			now.ID = v.now.ID
		}
		if err := c.folder("", s.tree, now); err != nil {
			return nil, fmt.Errorf("checkpoint %d cannot be read: %w", s.record.Number, err)
		}
	}
	for name, then := range s.overlay {
		if blocker := v.blocker(name); blocker == "" {
			c.note(name, then, v.onDisk(name, then))
		} else if then.Kind != object.Absent && c.chosen.holds(name) {
			c.changes[name] = change{name: name, then: then, blocker: blocker}
		}
	}
	c.joinDatabases()
	return slices.SortedFunc(maps.Values(c.changes), byPath), nil
}

// byPath puts each folder right before its contents.
func byPath(a, b change) int { return strings.Compare(a.name+"/", b.name+"/") }

// folder compares a listing with now, which has no id if the scan skipped it.
func (c *comparison) folder(at string, then object.ID, now object.Entry) error {
	before, err := c.listing(then)
	if err != nil {
		return err
	}
	after, err := c.listing(now.ID)
	if err != nil {
		return err
	}
	for _, e := range after {
		if entryNamed(before, e.Name).Kind == object.Absent {
			c.entry(path.Join(at, e.Name), object.Entry{}, e)
		}
	}
	for _, e := range before {
		name, found := path.Join(at, e.Name), entryNamed(after, e.Name)
		if !e.Kind.Skipped() && (found.Kind.Skipped() || now.Kind == object.Folder && now.ID.IsZero()) {
			found = c.onDisk(name, e)
		}
		c.entry(name, e, found)
	}
	return nil
}

func (c *comparison) entry(name string, then, now object.Entry) {
	overlaid, isOverlaid := c.state.overlay[name]
	if !c.chosen.reaches(name) || isOverlaid && overlaid.Kind != object.Folder {
		return
	}
	if !isOverlaid {
		c.note(name, then, now)
	}
	if then.Kind == object.Folder && then.ID != now.ID && (now.Kind == object.Folder || now.Kind == object.Absent) {
		if err := c.folder(name, then.ID, now); err != nil {
			c.changes[name] = change{name: name, then: then, now: now, err: err}
		}
	}
}

func (c *comparison) note(name string, then, now object.Entry) {
	same := then.Kind == now.Kind && then.Mode == now.Mode
	switch {
	case then.Kind.Skipped():
		same = same && then.ID == now.ID || then.FateAt(c.path(name)) == object.Intact
	case then.Kind != object.Folder:
		same = same && c.sameContents(then.ID, now.ID)
	}
	// A folder above the selection matters only if it has to be made again.
	wanted := c.chosen.holds(name) || then.Kind == object.Folder && now.Kind != object.Folder
	if !same && wanted {
		c.changes[name] = change{name: name, then: then, now: now}
	}
}

func (v *view) isTooLarge(name string) bool {
	info, err := os.Lstat(v.path(name))
	return err == nil && !v.session.CanSave(info.Size())
}

func (v *view) path(name string) string { return paths.Child(v.Root(), name) }

func (v *view) blocker(name string) (found string) {
	for name = path.Dir(name); name != "."; name = path.Dir(name) {
		if info, err := os.Lstat(v.path(name)); err == nil && !info.IsDir() {
			found = name
		}
	}
	return found
}

// onDisk describes a path that the scan does not. A file gets an id only if it
// may equal then, since it can be of any size.
func (v *view) onDisk(name string, then object.Entry) object.Entry {
	info, err := os.Lstat(v.path(name))
	if err != nil {
		return object.Entry{}
	}
	now := object.Describe(info.Mode())
	if now.Kind == object.Link {
		target, _ := os.Readlink(v.path(name))
		now.ID = object.Sum([]byte(target))
	} else if now.Kind == object.File && then.Kind == object.File {
		if _, size, _ := v.holder(then.ID); size == info.Size() {
			now.ID = v.hash(name, size)
		}
	}
	return now
}

func (v *view) hash(name string, size int64) object.ID {
	if id, known := v.hashes[name]; known {
		return id
	}
	file, err := os.Open(v.path(name))
	if err != nil {
		return object.ID{}
	}
	defer file.Close()
	hash := object.NewHash(size)
	_, _ = io.CopyN(hash, file, size) // a part has another id
	v.hashes[name] = object.ID(hash.Sum(nil))
	return v.hashes[name]
}

// choose finds a checkpoint and the changes since. Unless one is named, it is the
// newest with a change that counts, since the call that asks has a checkpoint too.
func (v *view) choose(which string, chosen selection, counts func(change) bool) (*state, []change, error) {
	if which == LastSeen {
		s, err := v.lastSeen(chosen)
		if err != nil {
			return nil, nil, err
		}
		changes, err := v.compare(s, chosen)
		return s, changes, err
	}
	first, last := 0, len(v.records)-1
	if which != "" {
		at, err := named(v.records, which)
		if err != nil {
			return nil, nil, err
		}
		first, last = at, at
	}
	for at := last; at >= first; at-- {
		s, err := v.stateAt(at, chosen)
		if err != nil {
			return nil, nil, err
		}
		changes, err := v.compare(s, chosen)
		if err != nil || which != "" || slices.ContainsFunc(changes, counts) {
			return s, changes, err
		}
	}
	return nil, nil, ErrUnchanged
}

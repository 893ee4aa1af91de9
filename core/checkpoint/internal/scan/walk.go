package scan

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"

	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/checkpoint/internal/regenerable"
	"safety-net/core/host/paths"
	"safety-net/core/host/place"
	"safety-net/core/support/background"
)

// draft is a folder that is being rebuilt, and whose files may still have to be saved.
type draft struct {
	path  string // from the top, which is "."
	stamp stamp
	slots []slot
	old   *folder // nil if it is new
	// isUnwatched is set if it has a hard link, or lies on another device.
	isUnwatched bool
}

// slot is one entry of a draft. A subfolder has a draft of its own if it has changed.
type slot struct {
	object.Entry
	stamp stamp
	child *folder
	draft *draft
}

func (f *folder) slots() []slot {
	if f == nil {
		return nil
	}
	slots, children := make([]slot, 0, len(f.stamps)/8), f.children
	for i, e := range object.Entries(f.listing) {
		s := slot{Entry: e, stamp: f.stampAt(i)}
		if e.Kind == object.Folder {
			s.child, children = children[0], children[1:]
		}
		slots = append(slots, s)
	}
	return slots
}

func namesIn(path string) ([]string, error) {
	dir, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	names, err := dir.Readdirnames(-1)
	slices.Sort(names)
	return names, err
}

// location is a folder, with what git's rules and tools' marks say of it. Those take as long
// to read as a small project does to scan, so that waits until they are needed.
type location struct {
	path   string
	judged func() regenerable.Folder
}

func (l location) in(name string) location {
	return location{paths.Child(l.path, name), sync.OnceValue(func() regenerable.Folder { return l.judged().In(name) })}
}

// worthSharing is how many entries a walk of known folders takes before it wakes another processor.
const worthSharing = 500

// walk drafts a folder, reusing what still holds of old, which may be nil.
func (b *builder) walk(at location, old *folder) (*draft, error) {
	open, own, err := anywhere.open(at.path)
	if err != nil {
		return nil, fmt.Errorf("%w: %s: %w", object.ErrUnreadable, at.path, err)
	}
	defer open.close()
	d := &draft{path: "." + at.path[len(b.Root):], stamp: own.settled(b.started), slots: old.slots(), old: old}
	changed := old == nil || old.changed
	if old == nil || own.stamp != old.stamp {
		d.slots, err = b.list(at.path, d.slots)
		if err != nil {
			return nil, fmt.Errorf("%w: %w", object.ErrUnreadable, err)
		}
		changed = true
	}
	if d.path == "." {
		b.device = own.device
	}
	d.isUnwatched = own.device != b.device || !changed && old.isUnwatched
	b.walked.Add(int64(len(d.slots)))
	var group background.Group
	for i := range d.slots {
		s := &d.slots[i]
		if !changed && (s.child == nil || !s.child.stale) {
			continue
		}
		now, err := open.lstat(s.Name)
		d.isUnwatched = d.isUnwatched || now.isHardLink
		switch {
		case errors.Is(err, fs.ErrNotExist):
			s.Kind, d.stamp = object.Absent, 0
		case err != nil:
			s.skip(object.Unreadable, 0)
		case b.holds(s, now):
		case now.Kind == object.Folder && s.child != nil && b.walked.Load() < worthSharing:
			b.updateFolder(at, s, now)
		case now.Kind == object.Folder:
			b.share(&group, func() { b.updateFolder(at, s, now) })
		default:
			b.updateFile(at, s, now)
		}
	}
	group.Wait()
	return d, nil
}

// list reads a folder's names, and keeps what is known about each.
func (b *builder) list(path string, known []slot) ([]slot, error) {
	names, err := namesIn(path)
	slots := make([]slot, 0, len(names))
	for _, name := range names {
		if place.IsHistory(name) || b.excludes(path, name) {
			continue
		}
		i, found := slices.BinarySearchFunc(known, name, func(s slot, name string) int {
			return strings.Compare(s.Name, name)
		})
		if found {
			slots = append(slots, known[i])
		} else {
			slots = append(slots, slot{Entry: object.Entry{Name: name}})
		}
	}
	return slots, err
}

func (b *builder) excludes(folder, name string) bool {
	all := []string{b.Exclude, b.Repository.Git, b.Repository.Common}
	return slices.ContainsFunc(all, func(excluded string) bool {
		return strings.HasSuffix(excluded, name) && excluded == folder+"/"+name
	})
}

// holds reports whether what is known about an entry is still true.
func (b *builder) holds(s *slot, now status) bool {
	if s.child != nil {
		return now.Kind == object.Folder && !s.child.stale
	}
	return s.stamp == now.stamp && !b.again.Has(s.Kind)
}

// share runs work on another processor if one is free, and else on this one.
func (b *builder) share(group *background.Group, work func()) {
	select {
	case b.helpers <- struct{}{}:
		group.Go(func() {
			defer func() { <-b.helpers }()
			work()
		})
	default:
		work()
	}
}

func (s *slot) skip(why object.Kind, until stamp) {
	*s = slot{Entry: object.Entry{Name: s.Name, Kind: why}, stamp: until}
}

// leaveOut is [slot.skip] for a file whose loss must be seen.
func (s *slot) leaveOut(why object.Kind, path string, now status) {
	s.skip(why, now.stamp)
	s.Mode, s.ID = now.Mode, now.unsaved(path).ID()
}

func (s *slot) leaveOutAsTooLarge(path string, now status) {
	s.skip(object.TooLarge, now.stamp)
	s.Mode, s.ID = now.Mode, object.Unsaved{Size: now.size, Modified: now.modified, Check: object.Start(path)}.ID()
}

func (b *builder) updateFile(in location, s *slot, now status) {
	if now.isHardLink {
		b.metHardLink.Store(true)
	}
	old, settled := s.Entry, now.settled(b.started)
	source := object.Source{
		Path: in.path + "/" + s.Name, Size: now.size, Stamp: uint64(settled), OnlyClone: now.size > b.MaxFile,
	}
	// A small change to a file that was saved before is not worth reading git's rules for.
	isRoutine := old.Kind == object.File && now.size <= 64<<10
	switch {
	case now.Kind == object.Special:
		s.skip(object.Special, settled)
	case !isRoutine && in.judged().SkipsFile(s.Name):
		s.skip(object.Generated, settled)
	case source.OnlyClone && (b.Objects.CanClone == nil || !b.Objects.CanClone()):
		s.leaveOutAsTooLarge(source.Path, now)
	default:
		if !isRoutine {
			source.Ignored = in.judged().Ignores(s.Name) && !in.judged().Tracks(s.Name)
		}
		if old.Kind == object.File {
			source.Previous = old.ID
		}
		*s = slot{Entry: object.Entry{Name: s.Name, Kind: now.Kind, Mode: now.Mode}, stamp: settled}
		b.enqueue(job{slot: s, old: old, now: now, source: source})
	}
}

func (b *builder) updateFolder(in location, s *slot, now status) {
	const surelyWalked = 5000
	settled := now.settled(b.started)
	at := in.in(s.Name)
	// A folder that was entered before, and has the same names, is entered again.
	isRoutine := s.child != nil && s.child.stamp == now.stamp && !b.hasNewIgnoreRules
	if !isRoutine && at.judged().Regenerable && !in.judged().Tracks(s.Name) {
		s.skip(object.Generated, settled)
		return
	}
	// A folder that was begun is kept, or each late scan would lose the last one's work.
	mayWait := s.child == nil && b.walked.Load() > surelyWalked
	if mayWait && b.isPast(at.judged().Ignored || b.Filling || s.Kind == object.Pending) {
		s.skip(object.Pending, settled)
		return
	}
	child, err := b.walk(at, s.child)
	switch {
	case errors.Is(err, fs.ErrPermission) && !b.Host.Windows:
		s.skip(object.Unreadable, settled) // A change of owner or mode changes the stamp.
	case err != nil:
		s.skip(object.Unreadable, 0)
	default:
		*s = slot{Entry: object.Entry{Name: s.Name, Kind: now.Kind, Mode: now.Mode}, stamp: settled, draft: child}
	}
}

// assemble writes the listings of a draft and of those below it.
func (b *builder) assemble(d *draft) (_ *folder, err error) {
	f := &folder{summary: summary{path: d.path}, isRead: true, stamp: d.stamp}
	listing, stamps := make([]byte, 0, 48*len(d.slots)), make([]byte, 0, 8*len(d.slots))
	for _, s := range d.slots {
		if s.Kind == object.Absent {
			continue
		}
		if s.draft != nil {
			s.child, err = b.assemble(s.draft)
			if err != nil {
				return nil, err
			}
			s.ID = s.child.id
		}
		listing, stamps = s.Append(listing), binary.LittleEndian.AppendUint64(stamps, uint64(s.stamp))
		f.count++
		f.ownKinds |= KindsOf(s.Kind)
		if s.child != nil {
			f.children = append(f.children, s.child)
			f.count += s.child.count
			f.kinds |= s.child.kinds
			f.hasUnwatched = f.hasUnwatched || s.child.hasUnwatched
		}
	}
	f.kinds |= f.ownKinds
	f.isUnwatched = d.isUnwatched || f.ownKinds&unwatchedKinds != 0
	f.hasUnwatched = f.hasUnwatched || f.isUnwatched
	f.listing, f.stamps = string(listing), stamps
	if d.old != nil && d.old.listing == f.listing {
		f.id = d.old.id
		return f, nil
	}
	f.id, err = b.Objects.Put(listing)
	return f, err
}

package scan

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/host/place"
	"safety-net/core/support/background"
)

type builder struct {
	Config
	started    time.Time
	review     bool          // the rules for skipping may have changed
	helpers    chan struct{} // holds a token for each extra goroutine
	unfinished atomic.Uint32
	lostCache  bool         // the store was filled by scans that are forgotten
	retaken    atomic.Int64 // bytes of large ignored files since
}

// slot is one entry of a folder that is being rebuilt.
type slot struct {
	object.Entry
	stamp stamp
	child *folder
	err   error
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

// build makes the folder at a site, reusing what still holds of old, which may be nil.
func (b *builder) build(at site, old *folder) (*folder, error) {
	open, own, err := anywhere.open(at.path)
	if err != nil {
		return nil, fmt.Errorf("%w: %s: %w", object.ErrUnreadable, at.path, err)
	}
	defer open.close()
	slots, changed := old.slots(), old == nil || old.changed
	if old == nil || own.stamp != old.stamp {
		if slots, err = b.list(at.path, slots); err != nil {
			return nil, fmt.Errorf("%w: %w", object.ErrUnreadable, err)
		}
		changed = true
	}
	var group background.Group
	for i := range slots {
		s := &slots[i]
		if !changed && (s.child == nil || !s.child.stale) {
			continue
		}
		now, err := open.lstat(s.Name)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			s.Kind, own.stamp = object.Absent, 0
		case err != nil:
			s.skip(object.Unreadable, 0)
		case b.holds(s, now):
		case now.Kind == object.Folder || now.size > 64<<10:
			b.share(&group, func() { b.update(at, s, now) })
		default:
			b.update(at, s, now)
		}
	}
	group.Wait()
	return b.assemble(&folder{path: "." + at.path[len(b.Root):], stamp: own.settled(b.started)}, slots, old)
}

// list reads a folder's names, and keeps what is known about each.
func (b *builder) list(path string, known []slot) ([]slot, error) {
	names, err := namesIn(path)
	slots := make([]slot, 0, len(names))
	for _, name := range names {
		if place.IsHistory(name) || b.excludes(path, name) {
			continue
		}
		if i, found := slices.BinarySearchFunc(known, name, func(s slot, name string) int { return strings.Compare(s.Name, name) }); found {
			slots = append(slots, known[i])
		} else {
			slots = append(slots, slot{Entry: object.Entry{Name: name}})
		}
	}
	return slots, err
}

func (b *builder) excludes(folder, name string) bool {
	return slices.ContainsFunc([]string{b.Exclude, b.Repository.Git, b.Repository.Common}, func(excluded string) bool {
		return strings.HasSuffix(excluded, name) && excluded == folder+"/"+name
	})
}

// holds reports whether what is known about an entry is still true.
func (b *builder) holds(s *slot, now status) bool {
	if s.child != nil {
		return now.Kind == object.Folder && !s.child.stale
	}
	// What found no room waits for the next generation, or every review would fill this one.
	return s.stamp == now.stamp && (!b.review || !s.Kind.Skipped() || s.Kind == object.NoRoom)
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

func (b *builder) update(in site, s *slot, now status) {
	settled := now.settled(b.started)
	at, why := b.admit(in, s.Entry, now)
	if why.Skipped() {
		s.skip(why, settled)
		return
	}
	// A folder that was begun is kept, or each late scan would lose the last one's work.
	if s.child == nil && !b.Deadline.IsZero() && time.Now().After(b.Deadline) {
		b.unfinished.Store(uint32(object.Pending))
		s.skip(object.Pending, 0)
		return
	}
	old := s.child
	*s = slot{Entry: object.Entry{Name: s.Name, Kind: now.Kind, Mode: now.Mode}, stamp: settled}
	if now.Kind != object.Folder {
		s.ID, s.err = Save(b.Objects, at.path, now.Kind, now.size)
	} else if s.child, s.err = b.build(at, old); s.err == nil {
		s.ID = s.child.id
	}
	switch {
	case errors.Is(s.err, object.ErrUnreadable) && errors.Is(s.err, fs.ErrPermission) && !b.Host.Windows:
		s.skip(object.Unreadable, settled) // a change of owner or mode changes the stamp
	case errors.Is(s.err, object.ErrUnreadable):
		s.skip(object.Unreadable, 0)
	case errors.Is(s.err, object.ErrFull) && b.Filling:
		b.unfinished.CompareAndSwap(0, uint32(object.NoRoom))
		s.skip(object.NoRoom, now.stamp)
	}
}

// Save stores a file's bytes or a link's target.
func Save(objects *object.Store, path string, kind object.Kind, size int64) (object.ID, error) {
	if kind == object.File {
		return objects.PutFile(path, size)
	}
	target, err := os.Readlink(path)
	if err != nil {
		return object.ID{}, fmt.Errorf("%w: %w", object.ErrUnreadable, err)
	}
	return objects.Put([]byte(target))
}

func (b *builder) assemble(f *folder, slots []slot, old *folder) (_ *folder, err error) {
	listing, stamps := make([]byte, 0, 48*len(slots)), make([]byte, 0, 8*len(slots))
	for _, s := range slots {
		if err = cmp.Or(err, s.err); s.Kind == object.Absent {
			continue
		}
		listing, stamps = s.Append(listing), binary.LittleEndian.AppendUint64(stamps, uint64(s.stamp))
		if f.count++; s.child != nil {
			f.children, f.count = append(f.children, s.child), f.count+s.child.count
		}
	}
	f.listing, f.stamps = string(listing), stamps
	if old != nil && old.listing == f.listing {
		f.id = old.id
	} else if err == nil {
		f.id, err = b.Objects.Put(listing)
	}
	return f, err
}

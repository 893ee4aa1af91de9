package history

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"syscall"

	"safety-net/core/checkpoint"
	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/checkpoint/internal/scan"
)

// view is an open store, and the project as it is now.
type view struct {
	*History
	*reader
	session *checkpoint.Session
	mode    access
	lines   []checkpoint.Line
	records []checkpoint.Record // only where a checkpoint is chosen
	now     *scan.Tree          // nil before a scan, and where there are none
	present *checkpoint.Line    // the same as a sighting, once that is asked for
	steps   *timeline

	listings map[object.ID][]object.Entry
	named    map[object.ID]map[string]object.Entry
	hashes   map[string]object.ID
	isSecret func(path string) bool
}

// access is what a store is opened for.
type access uint8

const (
	toRead access = iota
	toWrite
	// toScan saves its scan for the next call, unless the store is read-only.
	toScan
)

// ErrReadOnly is returned when a store cannot be written, as in an agent's sandbox.
var ErrReadOnly = errors.New("the checkpoints can be read here, but not written")

func (h *History) view(mode access) (*view, error) {
	none := fmt.Errorf("%w of %s", ErrNone, h.Root())
	if h.store.LastUsed().IsZero() {
		return nil, none // opening would make a store
	}
	session, err := h.openSession(mode)
	if err != nil {
		return nil, err
	}
	lines, err := h.store.Lines()
	isStep := func(l checkpoint.Line) bool { return l.Event == "" || l.Event == checkpoint.Away }
	if err == nil && !slices.ContainsFunc(lines, isStep) {
		err = none
	}
	if err != nil {
		return nil, errors.Join(err, session.Close())
	}
	return h.newView(session, mode, lines), nil
}

func (h *History) openSession(mode access) (*checkpoint.Session, error) {
	if mode == toRead {
		h.store.Settle()
		return h.store.OpenToRead(), nil
	}
	session, err := h.store.Open(checkpoint.Patience)
	switch {
	case !errors.Is(err, fs.ErrPermission) && !errors.Is(err, syscall.EROFS):
		return session, err
	case mode == toScan:
		return h.store.OpenToRead(), nil
	}
	return nil, fmt.Errorf("%w (%w)", ErrReadOnly, err)
}

func (h *History) newView(session *checkpoint.Session, mode access, lines []checkpoint.Line) *view {
	return &view{
		History: h, session: session, mode: mode, lines: lines, reader: newReader(h.places.Host, session.Generations()),
		listings: map[object.ID][]object.Entry{}, named: map[object.ID]map[string]object.Entry{},
		hashes: map[string]object.ID{},
	}
}

func (h *History) open(mode access, use func(*view) error) error {
	v, err := h.view(mode)
	if err != nil {
		return err
	}
	err = use(v)
	return errors.Join(err, v.close())
}

// openCheckpoints is [History.open] for a use that needs at least one checkpoint.
func (h *History) openCheckpoints(mode access, use func(*view) error) error {
	return h.open(mode, func(v *view) error {
		v.records = checkpoint.RecordsIn(v.lines)
		if len(v.records) == 0 {
			return fmt.Errorf("%w of %s", ErrNone, h.Root())
		}
		return use(v)
	})
}

func (v *view) close() error {
	if v.damaged && !v.session.IsReadOnly() {
		_, _ = v.repair() // the damage itself has been reported
	}
	v.reader.close()
	return v.session.Close()
}

// look scans the project and calls plan. If plan meets damage, it runs again on
// a repaired store, where all that the project still holds is saved anew.
func (v *view) look(plan func() error) (err error) {
	for again := true; ; again = false {
		v.present = nil
		v.now, err = v.scan()
		if err != nil {
			return fmt.Errorf("the present state cannot be saved, so nothing was done: %w", err)
		}
		err = plan()
		if !v.damaged || !again || v.session.IsReadOnly() {
			return err
		}
		if _, err := v.repair(); err != nil {
			return err
		}
	}
}

func (v *view) repair() (int, error) {
	v.damaged = false
	var failure error // of git, which says nothing about the objects
	damaged, err := v.session.Repair(func(id object.ID) bool {
		if failure != nil {
			return true
		}
		err := v.copyBorrowed(io.Discard, v.generations[0], id)
		if errors.Is(err, object.ErrDamaged) {
			return false
		}
		failure = err
		return true
	})
	return damaged, errors.Join(err, failure)
}

// listing decodes a folder or a list of targets. The zero id has no entries.
func (v *view) listing(id object.ID) ([]object.Entry, error) {
	entries, known := v.listings[id]
	if known || id.IsZero() {
		return entries, nil
	}
	text, err := v.read(id)
	if err != nil {
		return nil, err
	}
	for _, e := range object.Entries(text) {
		entries = append(entries, v.withLaterCopy(e))
	}
	v.listings[id] = entries
	return entries, nil
}

// withLaterCopy fills in a file that a scan left out, and a later one saved unchanged.
func (v *view) withLaterCopy(e object.Entry) object.Entry {
	if _, known := e.Unsaved(); !known {
		return e
	}
	for _, objects := range v.generations {
		if id, saved := objects.LaterCopy(e.ID); saved {
			e.Kind, e.ID = object.File, id
			if e.Mode == 0 {
				e.Kind = object.Link
			}
			break
		}
	}
	return e
}

// sameContents compares two ids. That of a clone is no digest, so then the contents are read.
func (v *view) sameContents(a, b object.ID) bool {
	if a == b || a.IsZero() || b.IsZero() {
		return a == b
	}
	_, sizeOfA, errA := v.holder(a)
	_, sizeOfB, errB := v.holder(b) // It may be the digest of a file that is not saved.
	return (errA != nil || errB != nil || sizeOfA == sizeOfB) && v.digest(a) == v.digest(b)
}

func (v *view) digest(id object.ID) object.ID {
	objects, size, err := v.holder(id)
	if err != nil || !objects.IsClone(id) {
		return id
	}
	hash := object.NewHash(size)
	if v.copy(hash, id) != nil {
		return id
	}
	return object.ID(hash.Sum(nil))
}

func entryNamed(listing []object.Entry, name string) object.Entry {
	i, found := slices.BinarySearchFunc(listing, name, func(e object.Entry, name string) int {
		return strings.Compare(e.Name, name)
	})
	if !found {
		return object.Entry{}
	}
	return listing[i]
}

// lookUp finds a path in a tree. Below a skipped folder, it finds that folder.
func (v *view) lookUp(tree object.ID, name string) (object.Entry, error) {
	e := object.Entry{Kind: object.Folder, ID: tree}
	for part := range strings.SplitSeq(name, "/") {
		if e.Kind.Skipped() {
			return e, nil
		} else if e.Kind != object.Folder {
			return object.Entry{}, nil
		}
		listing, err := v.listing(e.ID)
		if err != nil {
			return object.Entry{}, err
		}
		e = entryNamed(listing, part)
	}
	return e, nil
}

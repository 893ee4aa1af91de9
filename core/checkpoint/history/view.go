package history

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"safety-net/core/checkpoint"
	"safety-net/core/checkpoint/object"
	"safety-net/core/checkpoint/scan"
)

// view is a locked store, and the project as it is now.
type view struct {
	*History
	session *checkpoint.Session
	records []checkpoint.Record
	now     *scan.Tree // nil where there are no scans

	generations []*object.Store
	borrowed    map[*object.Store]*borrowedReader
	listings    map[object.ID][]object.Entry
	hashes      map[string]object.ID
	damaged     bool // an object could not be read since the last repair
}

func (h *History) open(use func(*view) error) error {
	if records, err := h.store.Records(); err == nil && len(records) == 0 {
		return fmt.Errorf("%w of %s", ErrNone, h.Root())
	}
	session, err := h.store.Open(checkpoint.Patience)
	if err != nil {
		return err
	}
	v := &view{
		History: h, session: session, generations: session.Generations(),
		borrowed: map[*object.Store]*borrowedReader{}, listings: map[object.ID][]object.Entry{}, hashes: map[string]object.ID{},
	}
	if v.records, err = h.store.Records(); err == nil && len(v.records) == 0 {
		err = fmt.Errorf("%w of %s", ErrNone, h.Root())
	}
	if err == nil {
		err = use(v)
	}
	if v.damaged {
		_, _ = v.repair() // the damage itself has been reported
	}
	for _, reader := range v.borrowed {
		reader.close()
	}
	return errors.Join(err, session.Close())
}

// look scans the project and calls plan. If plan meets damage, it runs again on
// a repaired store, where all that the project still holds is saved anew.
func (v *view) look(plan func() error) (err error) {
	for again := true; ; again = false {
		if v.now, err = v.session.Scan(); err != nil {
			return fmt.Errorf("the present state cannot be saved, so nothing was done: %w", err)
		}
		if err = plan(); !v.damaged || !again {
			return err
		}
		if _, err := v.repair(); err != nil {
			return err
		}
	}
}

func (v *view) repair() (int, error) {
	v.damaged = false
	return v.session.Repair(func(id object.ID) bool {
		return !errors.Is(v.copyBorrowed(io.Discard, v.generations[0], id), object.ErrDamaged)
	})
}

// holder finds the generation that has an object.
func (v *view) holder(id object.ID) (*object.Store, int64, error) {
	for _, objects := range v.generations {
		if size, err := objects.Size(id); !errors.Is(err, object.ErrDamaged) {
			return objects, size, err
		}
	}
	return nil, 0, object.ErrDamaged
}

func (v *view) copy(w io.Writer, id object.ID) error {
	objects, _, err := v.holder(id)
	if err != nil {
		return err
	}
	if err = objects.Copy(w, id); errors.Is(err, object.ErrBorrowed) {
		err = v.copyBorrowed(w, objects, id)
	}
	v.damaged = v.damaged || errors.Is(err, object.ErrDamaged)
	return err
}

func (v *view) copyBorrowed(w io.Writer, objects *object.Store, id object.ID) (err error) {
	reader := v.borrowed[objects]
	if reader == nil {
		if reader, err = readBorrowed(v.places.Host, objects); err != nil {
			return err
		}
		v.borrowed[objects] = reader
	}
	if err = reader.copy(w, id); err != nil {
		reader.close()
		delete(v.borrowed, objects)
	}
	return err
}

func (v *view) read(id object.ID) (string, error) {
	var text strings.Builder
	err := v.copy(&text, id)
	return text.String(), err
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
		entries = append(entries, e)
	}
	v.listings[id] = entries
	return entries, nil
}

func entryNamed(listing []object.Entry, name string) object.Entry {
	i, found := slices.BinarySearchFunc(listing, name, func(e object.Entry, name string) int { return strings.Compare(e.Name, name) })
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

package object

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
)

// A large file that keeps changing, such as a test database, would soon fill the one
// file that a store appends to, and nothing can be taken out of that. So its later
// versions go on shelves: small stores of their own, each for a few versions of one
// path, which can be dropped alone. The store's index says which shelf has a version.
// The present version is always on its path's newest shelf, so dropping any other
// costs only old versions of that file, and no checkpoint.

// ShelfFolder holds a store's shelves, each named by its path's key and a rising number.
const ShelfFolder = "shelves"

type shelf struct {
	key, made      int64
	copied, cloned int64 // bytes
}

func (s *Store) shelfOf(l location) *Store {
	return &Store{Folder: fmt.Sprintf("%s/%s/%d-%d", s.Folder, ShelfFolder, l.offset, l.length)}
}

func (s *Store) open(h *shelf) *Store { return s.shelfOf(location{offset: h.key, length: h.made}) }

// listShelves measures the shelves once, and keeps them sorted with the oldest first.
func (s *Store) listShelves() []*shelf {
	if s.shelves != nil {
		return s.shelves
	}
	s.shelves = []*shelf{}
	entries, _ := os.ReadDir(s.Folder + "/" + ShelfFolder) // There may be none.
	for _, entry := range entries {
		key, made, _ := strings.Cut(entry.Name(), "-")
		h := new(shelf)
		h.key, _ = strconv.ParseInt(key, 10, 64)
		h.made, _ = strconv.ParseInt(made, 10, 64)
		s.measure(h)
		s.shelves = append(s.shelves, h)
	}
	slices.SortFunc(s.shelves, func(a, b *shelf) int { return cmp.Compare(a.made, b.made) })
	return s.shelves
}

func (s *Store) measure(h *shelf) {
	folder := s.open(h).Folder
	h.copied, h.cloned = 0, 0
	if info, err := os.Lstat(folder + "/" + DataFile); err == nil {
		h.copied = info.Size()
	}
	clones, _ := os.ReadDir(folder + "/" + CloneFolder) // There may be none.
	for _, clone := range clones {
		if info, err := clone.Info(); err == nil {
			h.cloned += info.Size()
		}
	}
}

// shelfFor is where a new version of a file goes. It is nil if the shelves are full
// of the present versions of other files.
func (s *Store) shelfFor(f Source) *shelf {
	digest := Sum([]byte(f.Path))
	key := int64(binary.LittleEndian.Uint64(digest[:]) >> 1)
	s.mu.Lock()
	defer s.mu.Unlock()
	var newest *shelf
	var total, last int64
	for _, h := range s.listShelves() {
		total, last = total+h.copied, h.made
		if h.key == key {
			newest = h
		}
	}
	switch {
	case newest == nil && total > s.ShelfLimit:
		return nil
	case newest != nil && newest.copied+newest.cloned < max(2*f.Size, s.ShelfLimit/8):
		return newest
	}
	newest = &shelf{key: key, made: last + 1}
	s.shelves = append(s.shelves, newest)
	return newest
}

// shelve saves a version of a file on a shelf.
func (s *Store) shelve(h *shelf, f Source) (ID, error) {
	objects := s.open(h)
	if err := os.MkdirAll(objects.Folder, 0o700); err != nil {
		return ID{}, err
	}
	defer objects.Close()
	objects.Disk, objects.CanClone = s.Disk, s.CanClone
	id, err := objects.PutFile(Source{Path: f.Path, Size: f.Size, Stamp: f.Stamp, OnlyClone: f.OnlyClone})
	if err != nil {
		return id, err
	}
	size, err := objects.Size(id) // This also writes it.
	if err != nil {
		return id, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	before := h.copied
	s.measure(h)
	s.shelved += h.copied - before
	if err := s.load(); err != nil {
		return id, err
	}
	if l, held := s.find(id); !held || l.form == shelved {
		s.index.add(location{id: id, form: shelved, offset: h.key, length: h.made, size: size})
	}
	return id, nil
}

// copyShelved looks on each shelf that has had the contents, since any may have been dropped.
func (s *Store) copyShelved(w io.Writer, id ID) error {
	for _, l := range s.shelvedRows(id) {
		objects := s.shelfOf(l)
		if _, err := os.Lstat(objects.Folder); !errors.Is(err, fs.ErrNotExist) {
			err = objects.Copy(w, id)
			objects.Close()
			return err
		}
	}
	return ErrDropped
}

func (s *Store) shelvedRows(id ID) (rows []location) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := s.count() - 1; i >= 0; i-- {
		if row := s.row(i); form(row[idSize]) == shelved && ID(row) == id {
			rows = append(rows, parseRow(row))
		}
	}
	return rows
}

// IsDropped reports whether the store had an object, and has let it go to make room.
func (s *Store) IsDropped(id ID) bool {
	if l, err := s.locate(id); err != nil || l.form != shelved {
		return false
	}
	return !slices.ContainsFunc(s.shelvedRows(id), func(l location) bool {
		_, err := os.Lstat(s.shelfOf(l).Folder)
		return !errors.Is(err, fs.ErrNotExist)
	})
}

// HasShelved reports whether a version has been put on a shelf since the store was opened.
func (s *Store) HasShelved() bool { return s.shelves != nil }

// TrimShelves drops old versions until the shelves hold at most so many copied and
// cloned bytes, or only the newest shelf of each path is left. The path that takes
// the most room gives way first. It returns the copied bytes that it has freed.
func (s *Store) TrimShelves(copiedLimit, clonedLimit int64) (freed int64, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var copied, cloned int64
	byPath, room := map[int64][]*shelf{}, map[int64]int64{}
	for _, h := range s.listShelves() {
		copied, cloned = copied+h.copied, cloned+h.cloned
		byPath[h.key] = append(byPath[h.key], h)
		room[h.key] += h.copied + h.cloned
	}
	for copied > copiedLimit || cloned > clonedLimit {
		var oldest *shelf
		for key, shelves := range byPath {
			if len(shelves) > 1 && (oldest == nil || room[key] > room[oldest.key]) {
				oldest = shelves[0]
			}
		}
		if oldest == nil {
			break
		}
		if err := os.RemoveAll(s.open(oldest).Folder); err != nil {
			return freed, err
		}
		copied, cloned, freed = copied-oldest.copied, cloned-oldest.cloned, freed+oldest.copied
		byPath[oldest.key] = byPath[oldest.key][1:]
		room[oldest.key] -= oldest.copied + oldest.cloned
		s.shelves = slices.DeleteFunc(s.shelves, func(h *shelf) bool { return h == oldest })
	}
	return freed, nil
}

// repairShelves is [Store.Repair] for each shelf.
func (s *Store) repairShelves() (damaged int, err error) {
	for _, h := range s.listShelves() {
		objects := s.open(h)
		count, err := objects.Repair(nil)
		objects.Close()
		if err != nil {
			return damaged, err
		}
		damaged += count
	}
	return damaged, nil
}

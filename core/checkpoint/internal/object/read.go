package object

import (
	"compress/flate"
	"errors"
	"hash/adler32"
	"io"
)

// locate finds an object, and makes sure that it is on disk.
func (s *Store) locate(id ID) (location, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.load(); err != nil {
		return location{}, err
	}
	l, held := s.find(id)
	if !held {
		return l, ErrDamaged
	}
	return l, s.flush()
}

// Size is the length of an object's contents.
func (s *Store) Size(id ID) (int64, error) {
	l, err := s.locate(id)
	return l.size, err
}

// Copy writes an object's contents to w. It returns [ErrDamaged], perhaps after
// writing, if they are not what was saved, and [ErrBorrowed] if they have to be
// read from [GitFolder].
func (s *Store) Copy(w io.Writer, id ID) error {
	l, err := s.locate(id)
	if err != nil {
		return err
	}
	return s.copy(w, l)
}

func (s *Store) copy(w io.Writer, l location) (err error) {
	var contents io.Reader = io.NewSectionReader(stored{s}, l.offset, l.length)
	switch {
	case l.form == borrowed:
		return ErrBorrowed
	case l.form == cloned:
		return s.copyClone(w, l)
	case l.form == shelved:
		return s.copyShelved(w, l.id)
	case l.form > caughtUp || !s.contains(l):
		return ErrDamaged
	case l.form == deflated:
		contents = flate.NewReader(contents)
	case l.form == pieced:
		contents, err = s.joinPieces(l)
		if err != nil {
			return err
		}
	}
	return CopyChecked(w, contents, l.id, l.size)
}

func (s *Store) contains(l location) bool {
	return l.offset >= 0 && l.length >= 0 && l.length <= s.size()-l.offset
}

// CopyChecked copies size bytes, and returns [ErrDamaged] unless they have the id.
func CopyChecked(w io.Writer, contents io.Reader, id ID, size int64) error {
	hash := NewHash(size)
	buffer := pooledBuffer(pieceSize)
	defer buffers.Put(buffer)
	piece := buffer.AvailableBuffer()[:pieceSize]
	_, err := io.CopyBuffer(io.MultiWriter(hash, w), io.LimitReader(contents, size), piece)
	var corrupt flate.CorruptInputError
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.As(err, &corrupt) || err == nil && ID(hash.Sum(nil)) != id {
		return ErrDamaged
	}
	return err
}

// Repair reads every object and unlists the damaged ones, so that they are saved
// again when they are next seen. It asks intact about those that are borrowed; if
// that is nil, they only have to be there.
func (s *Store) Repair(intact func(ID) bool) (damaged int, err error) {
	if intact == nil {
		git := s.Folder + "/" + GitFolder
		own := &Lender{Objects: git + "/objects"}
		defer own.close()
		intact = func(id ID) bool { return own.lend(id, git) }
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.load(); err != nil {
		return 0, err
	}
	if err := s.flush(); err != nil {
		return 0, err
	}
	onShelves, err := s.repairShelves()
	if err != nil {
		return 0, err
	}
	var kept []byte
	sound := map[int64]int64{}
	for i := range s.count() {
		l := parseRow(s.row(i))
		switch err := s.check(l, sound); {
		case err == nil || errors.Is(err, ErrBorrowed) && intact(l.id):
			kept = l.append(kept)
		case errors.Is(err, ErrDamaged) || errors.Is(err, ErrBorrowed):
			damaged++
		default:
			return 0, err
		}
	}
	if damaged == 0 {
		return onShelves, nil
	}
	damaged += onShelves
	s.index, s.flushed = index{rows: kept}, 0
	if _, err := s.indexFile.WriteAt(kept, 0); err != nil {
		return damaged, err
	}
	return damaged, s.indexFile.Truncate(int64(len(kept)))
}

// check reads an object, unless it consists of earlier ones. See [Store.checkPieces].
func (s *Store) check(l location, sound map[int64]int64) error {
	switch l.form {
	case pieced:
		return s.checkPieces(l, sound)
	case cloned:
		return s.checkClone(l)
	case shelved, caughtUp: // These only point elsewhere.
		return nil
	}
	err := s.copy(io.Discard, l)
	if err == nil && l.form == plain {
		sound[l.offset] = l.length
	}
	return err
}

// Tail is a digest of the ends of a store's files. After a power cut a file can have
// its full size and its last time, and yet end in zeros.
func Tail(folder string) uint32 {
	const length = 64
	var ends []byte
	for _, name := range [...]string{DataFile, IndexFile} {
		ends = append(ends, End(folder+"/"+name, length)...)
	}
	return adler32.Checksum(ends)
}

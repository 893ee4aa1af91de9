package object

import (
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"os"
	"time"
)

// Some file systems can clone a file: the clone shares the original's blocks until
// either is written to. That takes no room and no time, whatever the size. A clone is
// not read, so its id is no digest of its contents, and only its size can be checked.

// CloneFolder holds a store's clones, each under its id.
const CloneFolder = "clones"

func (s *Store) clonePath(id ID) string { return s.Folder + "/" + CloneFolder + "/" + id.String() }

// cloneID is the same for as long as the file's stamp is.
func cloneID(f Source) ID {
	stamp := f.Stamp
	if stamp == 0 {
		stamp = uint64(time.Now().UnixNano())
	}
	return Sum(binary.LittleEndian.AppendUint64([]byte("\x00clone\x00"+f.Path), stamp))
}

// clone reports whether it could save a file as a clone.
func (s *Store) clone(f Source) (ID, bool) {
	id := cloneID(f)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.load() != nil {
		return id, false
	}
	if l, held := s.find(id); held && l.form == cloned {
		return id, true
	}
	if f.Limit > 0 && s.clonedBytes()+f.Size > s.CloneLimit {
		return id, false
	}
	name := s.clonePath(id)
	if os.MkdirAll(s.Folder+"/"+CloneFolder, 0o700) != nil {
		return id, false
	}
	_ = os.Remove(name) // A kill may have left it unlisted.
	err := cloneFile(f.Path, name)
	info, statErr := os.Lstat(name)
	if err != nil || statErr != nil {
		_ = os.Remove(name)
		return id, false
	}
	s.cloneTotal = s.clonedBytes() + info.Size()
	s.index.add(location{id: id, form: cloned, size: info.Size()})
	return id, true
}

func (s *Store) clonedBytes() int64 {
	if !s.clonesCounted {
		s.clonesCounted = true
		for i := range s.count() {
			if row := s.row(i); form(row[idSize]) == cloned {
				s.cloneTotal += sizeIn(row)
			}
		}
	}
	return s.cloneTotal
}

func (s *Store) copyClone(w io.Writer, l location) error {
	if err := s.checkClone(l); err != nil {
		return err
	}
	file, err := Open(s.clonePath(l.id), os.O_RDONLY)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(w, file) // Into a file, the system clones it again.
	return err
}

func (s *Store) checkClone(l location) error {
	info, err := os.Lstat(s.clonePath(l.id))
	if errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() != l.size {
		return ErrDamaged
	}
	return err
}

// IsClone reports whether an id names a clone, and so says nothing of the contents.
func (s *Store) IsClone(id ID) bool {
	l, err := s.locate(id)
	if err == nil && l.form == shelved {
		_, err = os.Lstat(s.shelfOf(l).clonePath(id))
		return err == nil
	}
	return err == nil && l.form == cloned
}

package object

import (
	"encoding/binary"
	"hash/adler32"
	"io"
	"os"
)

// Unsaved is what is known of a file that has no copy, so that its loss can be seen.
// It takes the place of the id in the file's entry. In version 1 that is all zeros.
type Unsaved struct {
	Size     int64 // stored in 48 bits
	Modified int64 // in nanoseconds since 1970
	// Check has 48 bits. For a file that is [TooLarge] it is the file's [Start]. For any
	// other it tells the file from those of the same size and time.
	Check uint64
}

const low48 = 1<<48 - 1

// ID packs u for an entry.
func (u Unsaved) ID() (id ID) {
	binary.LittleEndian.PutUint64(id[0:], uint64(u.Size&low48)|u.Check<<48)
	binary.LittleEndian.PutUint32(id[8:], uint32(u.Check>>16))
	binary.LittleEndian.PutUint64(id[12:], uint64(u.Modified))
	return id
}

// Unsaved unpacks what is known of a file that was skipped.
func (e Entry) Unsaved() (u Unsaved, known bool) {
	first := binary.LittleEndian.Uint64(e.ID[0:])
	u.Size, u.Modified = int64(first&low48), int64(binary.LittleEndian.Uint64(e.ID[12:]))
	u.Check = first>>48 | uint64(binary.LittleEndian.Uint32(e.ID[8:]))<<16
	return u, e.Kind.Skipped() && !e.ID.IsZero()
}

// Start is a digest of a file's first page, or zero if that cannot be read. A file that
// has grown and starts as before, as a log does, has probably only been added to.
func Start(path string) uint64 {
	file, err := Open(path, os.O_RDONLY)
	if err != nil {
		return 0
	}
	defer file.Close()
	page, err := io.ReadAll(io.LimitReader(file, 4096))
	if err != nil {
		return 0
	}
	return 1<<32 | uint64(adler32.Checksum(page))
}

// Fate is what has become of a file that has no copy.
type Fate uint8

// The fates.
const (
	Intact Fate = iota // or only added to
	Changed
	Gone
)

// FateAt compares a skipped entry with what is at its path now.
func (e Entry) FateAt(path string) Fate {
	info, err := os.Lstat(path)
	then, known := e.Unsaved()
	switch {
	case err != nil:
		return Gone
	case !known || info.Size() == then.Size && info.ModTime().UnixNano() == then.Modified:
		return Intact
	case e.Kind == TooLarge && info.Size() > then.Size && then.Check != 0 && Start(path) == then.Check:
		return Intact
	}
	return Changed
}

// SavedLater records that a file which earlier listings have as unsaved, under the
// id was, has now been saved as it was then.
func (s *Store) SavedLater(was, id ID) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.load(); err != nil {
		return err
	}
	row := make([]byte, rowSize)
	copy(row, was[:])
	row[idSize] = byte(caughtUp)
	copy(row[idSize+1:], id[:])
	s.index.add(parseRow(row))
	return nil
}

// LaterCopy finds what [Store.SavedLater] has recorded.
func (s *Store) LaterCopy(was ID) (ID, bool) {
	l, err := s.locate(was)
	if err != nil || l.form != caughtUp {
		return ID{}, false
	}
	return ID(l.append(nil)[idSize+1:]), true
}

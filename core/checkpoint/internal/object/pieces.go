package object

import (
	"encoding/binary"
	"fmt"
	"io"
	"os"
)

// A large file is stored in pieces, each of them once, so that a database or
// another file that changes in places takes room only for those.
const pieceSize = 64 << 10

// putLarge stores a file as the offsets of its pieces.
func (s *Store) putLarge(file *os.File, f Source) (ID, error) {
	buffer := pooledBuffer(pieceSize)
	defer buffers.Put(buffer)
	piece := buffer.AvailableBuffer()[:pieceSize]
	// A part of a file is of no use, so it must fit as a whole.
	fits, release := s.promise(f)
	defer release()
	if !fits || s.mayHoldWhole(f) {
		id, err := eachPiece(file, f.Size, piece, func([]byte) error { return nil })
		if err != nil {
			return id, err
		}
		if held, _, err := s.holds(location{id: id, size: f.Size}, !f.Ignored); held || err != nil {
			return id, err
		}
	}
	if !fits {
		return ID{}, ErrFull
	}
	var offsets []byte
	id, err := eachPiece(file, f.Size, piece, func(piece []byte) error {
		offset, err := s.putPiece(piece)
		offsets = binary.LittleEndian.AppendUint64(offsets, uint64(offset))
		return err
	})
	if err != nil {
		return id, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if l, held := s.find(id); held && l.form != shelved {
		return id, nil
	}
	// The list is an object too, so that it can be checked without its pieces.
	whole := location{id: id, form: pieced, offset: s.size(), length: int64(len(offsets)), size: f.Size}
	if err := s.add(location{id: Sum(offsets), size: whole.length}, offsets); err != nil {
		return id, err
	}
	s.index.add(whole)
	return id, nil
}

// promise keeps room for a file until release is called, if there is any.
func (s *Store) promise(f Source) (fits bool, release func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.load() != nil || s.exceeds(f.Limit, f.Size) {
		return false, func() {}
	}
	s.promised += f.Size
	return true, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.promised -= f.Size
	}
}

// mayHoldWhole reports whether a file's id is worth a pass of its own: its pieces
// would not show that the store has it, or could borrow it.
func (s *Store) mayHoldWhole(f Source) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.Lender != nil && !f.Ignored {
		return true
	}
	for i := range s.count() {
		if row := s.row(i); sizeIn(row) == f.Size && form(row[idSize]) < pieced {
			return true
		}
	}
	return false
}

// isUnchanged finds a file that has only been touched, which need not go on a shelf.
func (s *Store) isUnchanged(f Source) bool {
	l, err := s.locate(f.Previous)
	if err != nil || l.size != f.Size || l.form > pieced {
		return false
	}
	file, err := Open(f.Path, os.O_RDONLY)
	if err != nil {
		return false
	}
	defer file.Close()
	id, err := eachPiece(file, f.Size, make([]byte, pieceSize), func([]byte) error { return nil })
	return err == nil && id == f.Previous
}

// eachPiece reads a file through a buffer, and returns the id of what it read.
func eachPiece(file *os.File, size int64, buffer []byte, use func([]byte) error) (ID, error) {
	hash := NewHash(size)
	for at := int64(0); at < size; at += pieceSize {
		piece := buffer[:min(pieceSize, size-at)]
		if _, err := file.ReadAt(piece, at); err != nil {
			return ID{}, fmt.Errorf("%w: %w", ErrUnreadable, err)
		}
		hash.Write(piece)
		if err := use(piece); err != nil {
			return ID{}, err
		}
	}
	return ID(hash.Sum(nil)), nil
}

// putPiece stores a piece unless it is there, and says where.
func (s *Store) putPiece(piece []byte) (offset int64, err error) {
	id := Sum(piece)
	s.mu.Lock()
	defer s.mu.Unlock()
	if l, held := s.find(id); held && l.form == plain {
		return l.offset, nil
	}
	offset = s.size()
	return offset, s.add(location{id: id, size: int64(len(piece))}, piece)
}

// pieces lists where the pieces of a file lie.
func (s *Store) pieces(l location) ([]int64, error) {
	if !s.contains(l) || l.length != (l.size+pieceSize-1)/pieceSize*8 {
		return nil, ErrDamaged
	}
	offsets := make([]int64, l.length/8)
	return offsets, binary.Read(io.NewSectionReader(stored{s}, l.offset, l.length), binary.LittleEndian, offsets)
}

// joinPieces reads a file that is stored in pieces.
func (s *Store) joinPieces(l location) (io.Reader, error) {
	offsets, err := s.pieces(l)
	var pieces []io.Reader
	for _, offset := range offsets {
		if !s.contains(location{offset: offset}) {
			return nil, ErrDamaged
		}
		pieces = append(pieces, io.NewSectionReader(stored{s}, offset, pieceSize))
	}
	return io.MultiReader(pieces...), err
}

// checkPieces judges a file by the plain objects that were found sound, given as
// their lengths by offset. Reading each version of it whole could take minutes.
func (s *Store) checkPieces(l location, sound map[int64]int64) error {
	offsets, err := s.pieces(l)
	if err != nil {
		return err
	}
	if sound[l.offset] != l.length {
		return ErrDamaged
	}
	for i, offset := range offsets {
		if sound[offset] != min(pieceSize, l.size-int64(i)*pieceSize) {
			return ErrDamaged
		}
	}
	return nil
}

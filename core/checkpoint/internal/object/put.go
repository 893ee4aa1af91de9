package object

import (
	"bytes"
	"compress/flate"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
)

const (
	// inMemory is the largest file that is read whole.
	inMemory = 1 << 20
	// Borrowing and compressing take longer to set up than a whole ordinary
	// checkpoint, so each starts only when this much is new.
	worthBorrowing, worthCompressing = 512 << 10, 4 << 20
)

var buffers, compressors sync.Pool

func pooledBuffer(size int) *bytes.Buffer {
	buffer, ok := buffers.Get().(*bytes.Buffer)
	if !ok {
		buffer = new(bytes.Buffer)
	}
	buffer.Reset()
	buffer.Grow(size)
	return buffer
}

// Put saves a listing or a link's target, whatever the limits.
func (s *Store) Put(data []byte) (ID, error) { return s.put(data, nil) }

// Source is a regular file that is to be saved.
type Source struct {
	Path string
	// Size is what it was last seen with. No more than that is read.
	Size int64
	// Stamp, unless zero, changes whenever the file does.
	Stamp uint64
	// Previous is the id of the version that it replaces, if there is one.
	Previous ID
	// Limit, unless zero, is the size that it may not take the store past, on pain of [ErrFull].
	Limit int64
	// Ignored is set if git ignores it, so that the repository will not have it.
	Ignored bool
	// OnlyClone is set if it is too large to copy.
	OnlyClone bool
}

// IsLarge reports whether the file is stored in pieces.
func (f Source) IsLarge() bool { return f.Size > inMemory }

// PutFile saves a file. Trouble with that file, as opposed to the store, is [ErrUnreadable].
func (s *Store) PutFile(f Source) (ID, error) {
	worthCloning := f.IsLarge() || f.Ignored && f.Size > pieceSize || f.OnlyClone
	clones := worthCloning && s.CanClone != nil && s.CanClone()
	if f.OnlyClone && !clones {
		return ID{}, ErrFull
	}
	if f.IsLarge() && !f.Previous.IsZero() && s.ShelfLimit > 0 {
		if !clones && s.isUnchanged(f) {
			return f.Previous, nil
		}
		if shelf := s.shelfFor(f); shelf != nil && f.Size <= max(s.CloneLimit/4, s.ShelfLimit) {
			return s.shelve(shelf, f)
		}
	}
	if clones {
		if id, done := s.clone(f); done {
			return id, nil
		}
	}
	if f.OnlyClone || f.Ignored && s.isNewAndExceeds(f) {
		return ID{}, ErrFull
	}
	if !s.Disk.take(f.Size) {
		return ID{}, ErrNoSpace
	}
	return s.copyIn(f)
}

// isNewAndExceeds spares reading thousands of files that there is no room for.
func (s *Store) isNewAndExceeds(f Source) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.load() == nil && s.exceeds(f.Limit, f.Size) && !s.hasSize(f.Size)
}

func (s *Store) copyIn(f Source) (ID, error) {
	file, err := Open(f.Path, os.O_RDONLY)
	if err != nil {
		return ID{}, fmt.Errorf("%w: %w", ErrUnreadable, err)
	}
	defer file.Close()
	// A program may shorten the file meanwhile, as a database does its own.
	for retries := 2; ; retries-- {
		id, err := s.putOpen(file, f)
		if !errors.Is(err, io.EOF) || retries == 0 {
			return id, err
		}
		if info, err := file.Stat(); err == nil {
			f.Size = min(f.Size, info.Size())
		}
	}
}

func (s *Store) putOpen(file *os.File, f Source) (ID, error) {
	if f.IsLarge() {
		return s.putLarge(file, f)
	}
	buffer := pooledBuffer(int(f.Size))
	defer buffers.Put(buffer)
	data := buffer.AvailableBuffer()[:f.Size]
	if _, err := file.ReadAt(data, 0); err != nil {
		return ID{}, fmt.Errorf("%w: %w", ErrUnreadable, err)
	}
	return s.put(data, &f)
}

// put saves data, which is the contents of f unless that is nil.
func (s *Store) put(data []byte, f *Source) (ID, error) {
	l := location{id: Sum(data), size: int64(len(data))}
	held, offered, err := s.holds(l, f != nil && !f.Ignored)
	if held || err != nil {
		return l.id, err
	}
	if f != nil && offered > worthCompressing && !looksCompressed(data) {
		packed := pooledBuffer(0)
		defer buffers.Put(packed)
		deflate(packed, data)
		if packed.Len() < len(data) {
			data, l.form = packed.Bytes(), deflated
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if f != nil && s.exceeds(f.Limit, int64(len(data))) {
		return ID{}, ErrFull
	}
	return l.id, s.add(l, data)
}

// looksCompressed reports whether a sample has nearly every byte value, as photos and archives do.
func looksCompressed(data []byte) bool {
	const sample = 2048
	if len(data) < 2*sample {
		return false
	}
	var seen [256]bool
	values := 0
	for _, b := range data[len(data)/2:][:sample] {
		if !seen[b] {
			seen[b] = true
			values++
		}
	}
	return values > 250
}

func (s *Store) exceeds(limit, more int64) bool { return limit > 0 && s.size()+s.promised+more > limit }

// holds reports whether the store has an object for good, or could borrow it.
func (s *Store) holds(l location, mayBorrow bool) (held bool, offered int64, err error) {
	s.mu.Lock()
	err = s.load()
	if err == nil {
		found, listed := s.findToShare(l)
		held = listed && found.form != shelved
	}
	if !held {
		s.offered += l.size
	}
	offered = s.offered
	s.mu.Unlock()
	mayBorrow = mayBorrow && offered > worthBorrowing && s.Lender != nil
	if held || err != nil || !mayBorrow || !s.Lender.lend(l.id, s.Folder+"/"+GitFolder) {
		return held, offered, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	l.form = borrowed
	return true, offered, s.add(l, nil)
}

func deflate(into *bytes.Buffer, data []byte) {
	compressor, ok := compressors.Get().(*flate.Writer)
	if ok {
		compressor.Reset(into)
	} else {
		compressor, _ = flate.NewWriter(into, flate.BestSpeed) // the level is valid
	}
	_, _ = compressor.Write(data) // a buffer takes everything
	_ = compressor.Close()
	compressors.Put(compressor)
}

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

// Put saves a listing or a link's target, whatever the limit.
func (s *Store) Put(data []byte) (ID, error) { return s.put(data, false) }

// PutFile saves the regular file at path, up to the size that it was last seen with.
// Trouble with that file, as opposed to the store, is [ErrUnreadable].
func (s *Store) PutFile(path string, size int64) (ID, error) {
	file, err := Open(path, os.O_RDONLY)
	if err != nil {
		return ID{}, fmt.Errorf("%w: %w", ErrUnreadable, err)
	}
	defer file.Close()
	// A program may shorten the file meanwhile, as a database does its own.
	for retries := 2; ; retries-- {
		id, err := s.putOpen(file, size)
		if !errors.Is(err, io.EOF) || retries == 0 {
			return id, err
		}
		if info, err := file.Stat(); err == nil {
			size = min(size, info.Size())
		}
	}
}

func (s *Store) putOpen(file *os.File, size int64) (ID, error) {
	if size > inMemory {
		return s.putLarge(file, size)
	}
	buffer := pooledBuffer(int(size))
	defer buffers.Put(buffer)
	data := buffer.AvailableBuffer()[:size]
	if _, err := file.ReadAt(data, 0); err != nil {
		return ID{}, fmt.Errorf("%w: %w", ErrUnreadable, err)
	}
	return s.put(data, true)
}

func (s *Store) put(data []byte, isFile bool) (ID, error) {
	l := location{id: Sum(data), size: int64(len(data))}
	held, offered, err := s.holds(l, isFile)
	if held || err != nil {
		return l.id, err
	}
	if isFile && offered > worthCompressing {
		packed := pooledBuffer(0)
		defer buffers.Put(packed)
		if deflate(packed, data); packed.Len() < len(data) {
			data, l.form = packed.Bytes(), deflated
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if isFile && s.exceeds(int64(len(data))) {
		return ID{}, ErrFull
	}
	return l.id, s.add(l, data)
}

func (s *Store) exceeds(more int64) bool {
	if more > 64<<10 {
		more += s.Reserve
	}
	return s.Limit > 0 && s.size()+more > s.Limit
}

// holds reports whether the store has an object already, or could borrow it.
func (s *Store) holds(l location, isFile bool) (held bool, offered int64, err error) {
	s.mu.Lock()
	if err = s.load(); err == nil {
		if _, held = s.find(l.id); !held {
			s.offered += l.size
		}
	}
	offered = s.offered
	s.mu.Unlock()
	if held || err != nil || offered <= worthBorrowing || !isFile || s.Lender == nil || !s.Lender.lend(l.id, s.Folder+"/"+GitFolder) {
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

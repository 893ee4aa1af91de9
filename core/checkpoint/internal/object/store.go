package object

import (
	"errors"
	"io"
	"os"
	"sync"
)

// The files of a store.
const (
	DataFile  = "objects"
	IndexFile = "index"
	GitFolder = "git" // a bare repository that holds what is borrowed
)

// bufferSize is how much is gathered before it is written.
const bufferSize = 256 << 10

// Errors of a store.
var (
	ErrFull       = errors.New("the checkpoint store is full")
	ErrUnreadable = errors.New("the file cannot be read")
	ErrDamaged    = errors.New("its saved copy is missing or damaged")
	ErrBorrowed   = errors.New("the object is held in git's format")
)

// Store is the objects in one folder. Its methods may be called together, but
// the caller keeps other processes out. It opens nothing until it is used.
type Store struct {
	Folder string
	// Limit, unless zero, is the size past which files are refused with [ErrFull].
	// While it is first filled, its last Reserve bytes are kept for small files, which source code is.
	Limit, Reserve int64
	// Lender, unless nil, is asked for files before they are copied.
	Lender *Lender

	mu              sync.Mutex
	data, indexFile *os.File
	loaded          Loaded // the index file
	index
	flushed    int    // how much of the added rows is written
	buffer     []byte // belongs at end
	start, end int64  // the size of data when it was opened, and now
	offered    int64  // the bytes of new objects, before borrowing and compressing
}

func (s *Store) load() (err error) {
	if s.data != nil {
		return nil
	}
	if s.indexFile, err = Open(s.Folder+"/"+IndexFile, os.O_RDWR|os.O_CREATE); err != nil {
		return err
	}
	if s.loaded, err = Load(s.indexFile); err == nil {
		s.rows = s.loaded.Data[:len(s.loaded.Data)/rowSize*rowSize] // a torn row is written over
		s.data, err = Open(s.Folder+"/"+DataFile, os.O_RDWR|os.O_CREATE)
	}
	if err == nil {
		s.end, err = s.data.Seek(0, io.SeekEnd)
		s.start = s.end
	}
	if err != nil {
		s.closeFiles()
	}
	return err
}

func (s *Store) closeFiles() {
	s.data.Close()
	s.indexFile.Close()
	s.loaded.Close()
	s.data, s.indexFile, s.rows = nil, nil, nil
}

func (s *Store) size() int64 { return s.end + int64(len(s.buffer)) }

// IsSmallerThan reports whether the store holds fewer bytes than this.
func (s *Store) IsSmallerThan(size int64) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.load() == nil && s.size() < size
}

// add lists an object, which is held as these bytes.
func (s *Store) add(l location, stored []byte) error {
	l.offset, l.length = s.size(), int64(len(stored))
	s.buffer = append(s.buffer, stored...)
	s.index.add(l)
	if len(s.buffer)+len(s.added)-s.flushed < bufferSize {
		return nil
	}
	return s.flush()
}

// Flush writes what is buffered.
func (s *Store) Flush() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.flush()
}

// flush writes the objects before the rows that list them.
func (s *Store) flush() error {
	if s.flushed == len(s.added) {
		return nil
	}
	if _, err := s.data.WriteAt(s.buffer, s.end); err != nil {
		_ = s.data.Truncate(s.end) // gives a full disk its room back
		return err
	}
	s.end, s.buffer = s.end+int64(len(s.buffer)), s.buffer[:0]
	if _, err := s.indexFile.WriteAt(s.added[s.flushed:], int64(len(s.rows)+s.flushed)); err != nil {
		return err
	}
	s.flushed = len(s.added)
	return nil
}

// Close drops what was not flushed.
func (s *Store) Close() {
	s.closeFiles()
	if s.Lender != nil {
		s.Lender.close()
	}
}

// Growth is how many bytes have been written to the store.
func (s *Store) Growth() int64 { return s.end - s.start + int64(s.flushed) }

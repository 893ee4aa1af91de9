package object

import (
	"bytes"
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
	ErrNoSpace    = errors.New("the disk is nearly full")
	ErrDropped    = errors.New("this version of a large file that often changes was dropped to make room")
	ErrUnreadable = errors.New("the file cannot be read")
	ErrDamaged    = errors.New("its saved copy is missing or damaged")
	ErrBorrowed   = errors.New("the object is held in git's format")
)

// Store is the objects in one folder. Its methods may be called together, but
// the caller keeps other processes out. It opens nothing until it is used.
type Store struct {
	Folder string
	// Disk refuses files with [ErrNoSpace] when it is used up.
	Disk *Allowance
	// ShelfLimit is how many bytes the shelves may hold. With none, all versions stay in the store.
	ShelfLimit int64
	// CanClone, unless nil, is asked whether to clone large files, up to CloneLimit bytes in all.
	CanClone   func() bool
	CloneLimit int64
	// Lender, unless nil, is asked for files before they are copied.
	Lender *Lender
	// ReadOnly holds new objects in memory, and writes no file.
	ReadOnly bool

	mu              sync.Mutex
	data, indexFile *os.File
	loaded          Loaded // the index file
	index
	flushed    int    // how much of the added rows is written
	buffer     []byte // belongs at end
	start, end int64  // the size of data when it was opened, and now
	offered    int64  // the bytes of new objects, before borrowing and compressing

	promised      int64 // room that large files will take while they are being written
	cloneTotal    int64
	clonesCounted bool
	shelves       []*shelf
	shelved       int64 // bytes written to shelves
}

func (s *Store) load() (err error) {
	if s.data != nil {
		return nil
	}
	flag := os.O_RDWR | os.O_CREATE
	if s.ReadOnly {
		flag = os.O_RDONLY
	}
	s.indexFile, err = Open(s.Folder+"/"+IndexFile, flag)
	if err != nil {
		return err
	}
	s.loaded, err = Load(s.indexFile)
	if err == nil {
		s.rows = s.loaded.Data[:len(s.loaded.Data)/rowSize*rowSize] // a torn row is written over
		s.data, err = Open(s.Folder+"/"+DataFile, flag)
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

// stored is the file of objects, followed by those that are not written yet.
type stored struct{ *Store }

func (c stored) ReadAt(into []byte, offset int64) (int, error) {
	if c.ReadOnly && offset >= c.end {
		return bytes.NewReader(c.buffer).ReadAt(into, offset-c.end)
	}
	return c.data.ReadAt(into, offset)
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
	if s.flushed == len(s.added) || s.ReadOnly {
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
func (s *Store) Growth() int64 { return s.end - s.start + int64(s.flushed) + s.shelved }

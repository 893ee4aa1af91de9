package checkpoint

import (
	"encoding/binary"
	"errors"
	"hash/adler32"
	"io"
	"os"

	"safety-net/core/checkpoint/internal/gitstate"
	"safety-net/core/checkpoint/internal/monitor"
	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/checkpoint/internal/scan"
)

// phase is how the last session ended. The values are stored.
type phase uint8

const (
	finished phase = iota
	running        // or killed
	failed
)

// state is what a session leaves for the next. It is stored as it is declared,
// little-endian, after a checksum, so new fields go at the end, and
// [readState] has to know where each version's stop.
type state struct {
	Format uint8
	Phase  phase
	Filled bool // this generation's first scan is complete
	Wide   bool // the root is too large to scan
	Short  bool // scans had no room for some files

	Born, Tidied         int64 // in seconds since 1970
	Baseline, TidiedSize int64 // the generation's size when it was filled, and when last tidied
	Entries              int64 // in the last scan
	Last                 int64 // the newest checkpoint's number
	LastDigest           object.ID
	Mark                 mark

	// Version 1 ends here.

	Ceiling     int64      // the size up to which the last scan took bulk
	ScanStarted int64      // in nanoseconds since 1970
	Kinds       scan.Kinds // of the last scan's entries
	Tail        uint32     // see [object.Tail]

	Prompts      int64     // the newest prompt's number
	Running      object.ID // a digest of who made the newest call, until its result comes
	HearsResults bool      // some agent here reports results
	Git          gitstate.Last

	Monitor  monitor.Token // from just before the last scan
	FullScan int64         // when the last scan of every folder began, in nanoseconds since 1970
	Owed     owedResult
}

// mark shows whether anything else has changed a generation's files.
type mark struct{ Size, Times int64 }

// readState returns the zero state for a new store.
func readState(file *os.File) (found state, intact bool) {
	var data [512]byte
	length, err := file.ReadAt(data[:], 0) // Read would wait for a FIFO
	if length == 0 {
		return state{}, errors.Is(err, io.EOF)
	}
	size, err := binary.Decode(data[4:], binary.LittleEndian, &found)
	if found.Format == 1 {
		const sizeOfVersion1 = 89
		clear(data[4+sizeOfVersion1:])
		_, err = binary.Decode(data[4:], binary.LittleEndian, &found)
		size = sizeOfVersion1
	}
	isSound := err == nil && binary.LittleEndian.Uint32(data[:]) == adler32.Checksum(data[4:4+size])
	if !isSound || found.Format > Format {
		return state{}, false
	}
	return found, true
}

// peekState reads the state without the lock. One that is damaged, or is being written, reads as new.
func (s *Store) peekState() state {
	file, err := object.Open(s.Folder+"/"+stateFile, os.O_RDONLY)
	if err != nil {
		return state{}
	}
	defer file.Close()
	found, _ := readState(file)
	return found
}

func (s *Session) writeState() error {
	data, err := binary.Append(make([]byte, 4, 512), binary.LittleEndian, &s.state)
	if err == nil {
		binary.LittleEndian.PutUint32(data, adler32.Checksum(data[4:]))
		_, err = s.lock.WriteAt(data, 0)
	}
	return err
}

func (s *Store) mark() (m mark) {
	const packs = object.GitFolder + "/objects/pack"
	for _, name := range [...]string{object.DataFile, object.IndexFile, ledgerFile, packs} {
		if info, err := os.Lstat(s.Folder + "/" + current + "/" + name); err == nil {
			m.Size, m.Times = m.Size+info.Size(), m.Times+info.ModTime().UnixNano()
		}
	}
	return m
}

// The troubles that the next session recovers from.
const (
	wasKilled  = "a checkpoint was interrupted, so the call after it may have none"
	wasDamaged = "the checkpoint store was damaged, or copied without its files' times; " +
		"if it was damaged, older checkpoints may be incomplete"
)

// trouble is what is wrong with a store that nobody holds.
func (s *Store) trouble(found state, intact bool) string {
	switch {
	case found.Phase == running:
		return wasKilled
	case !intact || found.Phase == finished && found.Mark != s.mark():
		return wasDamaged
	case found.Phase == finished && found.Format == Format && found.Tail != object.Tail(s.Folder+"/"+current):
		return wasDamaged
	}
	return ""
}

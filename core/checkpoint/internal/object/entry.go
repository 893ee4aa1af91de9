// Package object stores the contents of files and folders, each once, under the
// id that git would give the same bytes.
//
// Objects are appended to one file and listed in another, so saving one creates
// no file and a kill leaves at worst an unlisted tail. Large files are stored in
// pieces, or cloned where the file system can, and their later versions go on
// shelves. What the project's own repository already holds is not copied: git's
// files are hard-linked. The user's own files never are.
package object

import (
	"crypto/sha1"
	"encoding/hex"
	"hash"
	"io/fs"
	"iter"
	"strconv"
	"strings"
)

// ID names an object by its contents. The zero value names none.
type ID [idSize]byte

const idSize = sha1.Size

func (id ID) String() string { return hex.EncodeToString(id[:]) }

// IsZero reports whether id names no object.
func (id ID) IsZero() bool { return id == ID{} }

// MarshalText implements [encoding.TextMarshaler].
func (id ID) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, id[:]), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (id *ID) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(id)) {
		return hex.ErrLength
	}
	_, err := hex.Decode(id[:], text)
	return err
}

// NewHash starts the id of contents of the given size.
func NewHash(size int64) hash.Hash {
	h := sha1.New()
	h.Write(append(strconv.AppendInt([]byte("blob "), size, 10), 0))
	return h
}

// Sum is the id of data.
func Sum(data []byte) ID {
	h := NewHash(int64(len(data)))
	h.Write(data)
	return ID(h.Sum(nil))
}

// Kind is what lay at a path, or else why that was not saved. The values are stored.
type Kind uint8

// The kinds.
const (
	Absent Kind = iota
	File
	Link
	Folder

	TooLarge
	LargeIgnored // only in version 1
	Crowded      // only in version 1
	Generated
	Special
	Unreadable
	Pending
	NoRoom
	NoSpace
)

// Skipped reports whether something lay there that was not saved.
func (k Kind) Skipped() bool { return k > Folder }

func (k Kind) String() string {
	return [...]string{
		"absent", "a file", "a link", "a folder",
		"it is over the size limit for one file",
		"it is ignored, over 1 MiB, and a log, build output or more than there was room for",
		"it is in an ignored folder of over 200 entries",
		"it is build output, a cache or holds installed packages",
		"it is a socket, pipe or device", "it could not be read", "the scan had not got to it yet",
		"the store was full", "the disk was nearly full",
	}[k]
}

// Entry is one line of a listing: a folder's, or that of a call's targets.
type Entry struct {
	Name string
	Kind Kind
	Mode uint16 // permissions, as chmod takes them
	ID   ID     // a file's bytes, a link's target, a folder's listing, or what is known of an [Unsaved] file
}

const entryHead = 3 + idSize

// Append adds e to a listing.
func (e Entry) Append(listing []byte) []byte {
	listing = append(listing, byte(e.Kind), byte(e.Mode), byte(e.Mode>>8))
	return append(append(append(listing, e.ID[:]...), e.Name...), 0)
}

// Entries decodes a listing.
func Entries(listing string) iter.Seq2[int, Entry] {
	return func(yield func(int, Entry) bool) {
		for i, rest := 0, listing; len(rest) > entryHead; i++ {
			e := Entry{Kind: Kind(rest[0]), Mode: uint16(rest[1]) | uint16(rest[2])<<8}
			copy(e.ID[:], rest[3:])
			e.Name, rest, _ = strings.Cut(rest[entryHead:], "\x00")
			if !yield(i, e) {
				return
			}
		}
	}
}

var specialModes = [...]fs.FileMode{fs.ModeSticky, fs.ModeSetgid, fs.ModeSetuid}

// Describe is the entry for a file of this mode, without its name and id.
func Describe(mode fs.FileMode) Entry {
	e := Entry{Kind: Special, Mode: uint16(mode.Perm())}
	for i, bit := range specialModes {
		if mode&bit != 0 {
			e.Mode |= 0o1000 << i
		}
	}
	switch {
	case mode&fs.ModeSymlink != 0:
		return Entry{Kind: Link}
	case mode.IsDir():
		e.Kind = Folder
	case mode.IsRegular():
		e.Kind = File
	}
	return e
}

// FileMode is e's permissions.
func (e Entry) FileMode() fs.FileMode {
	mode := fs.FileMode(e.Mode).Perm()
	for i, bit := range specialModes {
		if e.Mode&(0o1000<<i) != 0 {
			mode |= bit
		}
	}
	return mode
}

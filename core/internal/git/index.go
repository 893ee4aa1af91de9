// Package git reads git's own files, so that the hook need not start git: its
// settings, its index, its refs, and HEAD where refs are kept in reftables.
// What is missing or damaged reads as empty.
package git

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"unsafe"

	"safety-net/core/host"
)

const (
	maxIndex = 1 << 30

	sha1Size, sha256Size = 20, 32

	statSize = 40   // of the fields that start an entry
	extended = 0x40 // in the first byte of an entry's flags
)

// Index is the paths that git tracks in a work tree.
type Index struct {
	names      []string // sorted
	ignoreCase bool
	// files are the index, after the shared one if it is split.
	files    [][]byte
	hashSize int
}

// ReadIndex reads the index in a git folder. If it is split, what has been
// removed since the split still counts as tracked.
func ReadIndex(h *host.Host, gitFolder string, config Config) *Index {
	hashSize := HashSize(config)
	data, _ := h.FS.ReadFile(gitFolder+"/index", maxIndex)
	names, extensions := parseIndex(data, hashSize)
	files := [][]byte{data}
	if link := extension(extensions, "link"); len(link) >= hashSize {
		data, _ = h.FS.ReadFile(gitFolder+"/sharedindex."+hex.EncodeToString(link[:hashSize]), maxIndex)
		shared, _ := parseIndex(data, hashSize)
		names, files = append(shared, names...), slices.Insert(files, 0, data)
	}
	x := &Index{names, config.IsOn("core.ignorecase"), files, hashSize}
	for i, name := range names {
		names[i] = x.key(name)
	}
	slices.Sort(names)
	return x
}

// HashSize is how many bytes the ids of a repository with these settings have.
func HashSize(config Config) int {
	if config["extensions.objectformat"] == "sha256" {
		return sha256Size
	}
	return sha1Size
}

// Entry is one line of the index.
type Entry struct {
	Name string
	ID   []byte
	Mode uint16
	// Stage is zero except for the sides of a conflict.
	Stage       uint8
	IntentToAdd bool
}

// ReadEntries reads what is staged. It reports false if the index is damaged or split.
func ReadEntries(h *host.Host, gitFolder string, hashSize int) (entries []Entry, readable bool) {
	const modeAt, intentToAdd = 26, 0x20
	data, err := h.FS.ReadFile(gitFolder+"/index", maxIndex)
	if err != nil {
		return nil, errors.Is(err, fs.ErrNotExist)
	}
	extensions := walkIndex(data, hashSize, func(name string, fields []byte) {
		flags := fields[statSize+hashSize:]
		entries = append(entries, Entry{
			Name: name, ID: fields[statSize:][:hashSize], Mode: binary.BigEndian.Uint16(fields[modeAt:]),
			Stage: flags[0] >> 4 & 3, IntentToAdd: flags[0]&extended != 0 && flags[2]&intentToAdd != 0,
		})
	})
	return entries, len(extensions) >= hashSize && extension(extensions, "link") == nil
}

// Stamp is what git noted of a file when it last looked at it.
type Stamp []byte

// Describes reports whether a file still has that size and time.
func (s Stamp) Describes(info fs.FileInfo) bool {
	const secondsAt, nanosecondsAt, sizeAt = 8, 12, 36
	field := func(at int) uint32 { return binary.BigEndian.Uint32(s[at:]) }
	changed := info.ModTime()
	// Some builds of git keep no part of a second.
	return field(sizeAt) == uint32(info.Size()) && field(secondsAt) == uint32(changed.Unix()) &&
		(field(nanosecondsAt) == 0 || field(nanosecondsAt) == uint32(changed.Nanosecond()))
}

// Each visits the tracked files. One that is in conflict is visited for each of its sides.
func (x *Index) Each(visit func(name string, stamp Stamp)) {
	for _, data := range x.files {
		walkIndex(data, x.hashSize, func(name string, fields []byte) { visit(name, fields[:statSize]) })
	}
}

func (x *Index) key(name string) string {
	if x.ignoreCase {
		return strings.ToLower(name)
	}
	return name
}

// Has reports whether git tracks a path, or anything below it. A sparse index
// has one entry for a whole folder, so all in that folder counts.
func (x *Index) Has(name string) bool {
	name = x.key(name) + "/"
	if _, found := slices.BinarySearch(x.names, name[:len(name)-1]); found {
		return true
	}
	at, _ := slices.BinarySearch(x.names, name)
	return at < len(x.names) && strings.HasPrefix(x.names[at], name) ||
		at > 0 && strings.HasSuffix(x.names[at-1], "/") && strings.HasPrefix(name, x.names[at-1])
}

// parseIndex lists the names in an index.
func parseIndex(index []byte, hashSize int) (names []string, extensions []byte) {
	const usualEntry = 100
	names = make([]string, 0, len(index)/usualEntry)
	extensions = walkIndex(index, hashSize, func(name string, _ []byte) { names = append(names, name) })
	return names, extensions
}

// walkIndex reads versions 2 to 4 of the format in gitformat-index(5), and visits each
// entry's name with the bytes that the entry starts with. Both share the memory of
// index, which can be megabytes. It returns what follows the entries.
func walkIndex(index []byte, hashSize int, visit func(name string, fields []byte)) (extensions []byte) {
	const headSize = 12
	if len(index) < headSize || string(index[:4]) != "DIRC" {
		return nil
	}
	compressed, rest, name := index[7] == 4, index[headSize:], ""
	count := min(binary.BigEndian.Uint32(index[8:]), uint32(len(rest)/statSize))
	for range count {
		at, kept := statSize+hashSize+2, 0
		if len(rest) < at+2 {
			return nil
		}
		if rest[at-2]&extended != 0 {
			at += 2
		}
		if compressed {
			dropped, width := offsetNumber(rest[at:])
			at, kept = at+width, len(name)-dropped
		}
		length := bytes.IndexByte(rest[at:], 0)
		if length < 0 || kept < 0 || kept > len(name) {
			return nil
		}
		name = name[:kept] + unsafe.String(&rest[at], length)
		at += length + 1
		if !compressed {
			at = (at + 7) &^ 7
		}
		visit(name, rest)
		rest = rest[min(at, len(rest)):]
	}
	return rest
}

// extension finds the data of one of the sections that follow the entries.
func extension(sections []byte, signature string) []byte {
	const headSize = 8
	for len(sections) >= headSize {
		end := headSize + int(min(binary.BigEndian.Uint32(sections[4:]), uint32(len(sections)-headSize)))
		if string(sections[:4]) == signature {
			return sections[headSize:end]
		}
		sections = sections[end:]
	}
	return nil
}

// offsetNumber reads git's own variable-width number.
func offsetNumber(data []byte) (value, width int) {
	for i, b := range data {
		value = value<<7 | int(b&0x7f)
		if b < 0x80 {
			return value, i + 1
		}
		value++
	}
	return -1, 0
}

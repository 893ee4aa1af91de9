// Package git reads git's own files, so that the hook need not start git: its
// settings, the paths in its index, and HEAD where refs are kept in reftables.
// What is missing or damaged reads as empty.
package git

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"slices"
	"strings"
	"unsafe"

	"safety-net/core/host"
)

const (
	maxIndex = 1 << 30

	sha1Size, sha256Size = 20, 32
)

// Index is the paths that git tracks in a work tree.
type Index struct {
	names      []string // sorted
	ignoreCase bool
}

// ReadIndex reads the index in a git folder. If it is split, what has been
// removed since the split still counts as tracked.
func ReadIndex(h *host.Host, gitFolder string, config Config) *Index {
	hashSize := sha1Size
	if config["extensions.objectformat"] == "sha256" {
		hashSize = sha256Size
	}
	data, _ := h.FS.ReadFile(gitFolder+"/index", maxIndex)
	names, extensions := parseIndex(data, hashSize)
	if link := extension(extensions, "link"); len(link) >= hashSize {
		data, _ = h.FS.ReadFile(gitFolder+"/sharedindex."+hex.EncodeToString(link[:hashSize]), maxIndex)
		shared, _ := parseIndex(data, hashSize)
		names = append(shared, names...)
	}
	x := &Index{names, config.IsOn("core.ignorecase")}
	for i, name := range names {
		names[i] = x.key(name)
	}
	slices.Sort(names)
	return x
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

// parseIndex reads versions 2 to 4 of the format in gitformat-index(5). The names
// share the memory of index, which can be megabytes.
func parseIndex(index []byte, hashSize int) (names []string, extensions []byte) {
	const (
		headSize = 12
		statSize = 40
		extended = 0x40 // in the first byte of the flags
	)
	if len(index) < headSize || string(index[:4]) != "DIRC" {
		return nil, nil
	}
	compressed, rest, name := index[7] == 4, index[headSize:], ""
	count := min(binary.BigEndian.Uint32(index[8:]), uint32(len(rest)/statSize))
	names = make([]string, 0, count)
	for range count {
		at, kept := statSize+hashSize+2, 0
		if len(rest) < at+2 {
			return names, nil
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
			return names, nil
		}
		name = name[:kept] + unsafe.String(&rest[at], length)
		at += length + 1
		if !compressed {
			at = (at + 7) &^ 7
		}
		names, rest = append(names, name), rest[min(at, len(rest)):]
	}
	return names, rest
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

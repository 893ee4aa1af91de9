// Package gitfile reads git's own binary files, so that the hook need not start git.
package gitfile

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"

	"safety-net/core/host"
)

const (
	maxIndex = 1 << 30

	sha1Size, sha256Size = 20, 32
)

// Tracked lists the paths in the index of a work tree, in order. Its git folder
// and the one that all work trees share are the same for the main one.
func Tracked(h *host.Host, gitFolder, commonFolder string) []string {
	hashSize := sha1Size
	config, _ := h.ReadText(commonFolder+"/config", 1<<20) // without it, the format is the default
	if strings.Contains(strings.NewReplacer(" ", "", "\t", "", `"`, "").Replace(strings.ToLower(config)), "objectformat=sha256") {
		hashSize = sha256Size
	}
	var names []string
	files, _ := h.FS.ReadDir(gitFolder) // what cannot be read tracks nothing
	for _, file := range files {
		if file.Name() == "index" || strings.HasPrefix(file.Name(), "sharedindex.") {
			data, _ := h.FS.ReadFile(gitFolder+"/"+file.Name(), maxIndex)
			names = appendNames(names, data, hashSize)
		}
	}
	slices.Sort(names)
	return names
}

// appendNames reads versions 2 to 4 of the format in gitformat-index(5).
func appendNames(names []string, index []byte, hashSize int) []string {
	const (
		headSize = 12
		statSize = 40
		extended = 0x40 // in the first byte of the flags
	)
	if len(index) < headSize || string(index[:4]) != "DIRC" {
		return names
	}
	compressed, rest, name := index[7] == 4, index[headSize:], ""
	for range binary.BigEndian.Uint32(index[8:]) {
		at, kept := statSize+hashSize+2, 0
		if len(rest) < at+2 {
			break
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
			break
		}
		name = name[:kept] + string(rest[at:at+length])
		if at += length + 1; !compressed {
			at = (at + 7) &^ 7
		}
		names, rest = append(names, name), rest[min(at, len(rest)):]
	}
	return names
}

// offsetNumber reads git's own variable-width number.
func offsetNumber(data []byte) (value, width int) {
	for i, b := range data {
		if value = value<<7 | int(b&0x7f); b < 0x80 {
			return value, i + 1
		}
		value++
	}
	return -1, 0
}

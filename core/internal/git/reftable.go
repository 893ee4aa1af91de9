package git

import (
	"slices"
	"strings"

	"safety-net/core/host"
)

const maxTable = 256 << 20

// ReftableHead is the ref that HEAD names in a git folder that keeps its refs in
// the reftable format. It is empty if HEAD is detached or cannot be read.
func ReftableHead(h *host.Host, gitFolder string) string {
	list, _ := h.ReadText(gitFolder+"/reftable/tables.list", 1<<20) // no list, no tables
	for _, name := range slices.Backward(strings.Fields(list)) {
		table, err := h.FS.ReadFile(gitFolder+"/reftable/"+name, maxTable)
		if target, found := headIn(table); found || err != nil {
			return target
		}
	}
	return ""
}

// symbolic is the type of a record that names another ref. Those below it hold that many ids.
const symbolic = 3

// headIn reads a table's first block. Names are sorted, and only a few, such as
// AUTO_MERGE, come before HEAD.
func headIn(table []byte) (target string, found bool) {
	const longestHead, blockHead = 28, 4
	if len(table) < longestHead+blockHead || string(table[:4]) != "REFT" {
		return "", false
	}
	at, idSize := 24, sha1Size
	if table[4] == 2 {
		at = longestHead
		if string(table[24:at]) == "s256" {
			idSize = sha256Size
		}
	}
	end := uint24(table[at+1:])
	if table[at] != 'r' || end < at+blockHead || end > len(table) {
		return "", false
	}
	restarts := int(table[end-2])<<8 | int(table[end-1])
	r := reader{rest: table[at+blockHead : max(end-2-3*restarts, at+blockHead)]}
	for name := ""; name < "HEAD" && len(r.rest) > 0; {
		kept, sizeAndType := r.number(), r.number()
		name = name[:min(kept, len(name))] + r.text(sizeAndType>>3)
		r.number() // the update index
		value := ""
		if kind := sizeAndType & 7; kind == symbolic {
			value = r.text(r.number())
		} else {
			r.text(kind * idSize)
		}
		if name == "HEAD" {
			return value, true
		}
	}
	return "", false
}

func uint24(data []byte) int { return int(data[0])<<16 | int(data[1])<<8 | int(data[2]) }

// reader takes fields from a record. A damaged one uses up the rest.
type reader struct{ rest []byte }

func (r *reader) number() int {
	value, width := offsetNumber(r.rest)
	if value < 0 {
		r.rest = nil
		return 0
	}
	r.rest = r.rest[width:]
	return value
}

func (r *reader) text(length int) string {
	length = min(length, len(r.rest))
	text := string(r.rest[:length])
	r.rest = r.rest[length:]
	return text
}

package object

import (
	"encoding/binary"
	"hash/maphash"
)

// form is how an object is held. The values are stored.
type form uint8

const (
	plain form = iota
	deflated
	borrowed
	pieced
	cloned   // in a file of its own
	shelved  // on the shelf whose key and number are in the places of offset and length
	caughtUp // no object: the row leads from a file that was unsaved to its later copy
)

// location is one row of the index.
type location struct {
	id                   ID
	form                 form
	offset, length, size int64
}

const rowSize = idSize + 1 + 3*8

func (l location) append(index []byte) []byte {
	index = append(append(index, l.id[:]...), byte(l.form))
	for _, n := range [...]int64{l.offset, l.length, l.size} {
		index = binary.LittleEndian.AppendUint64(index, uint64(n))
	}
	return index
}

func parseRow(row []byte) location {
	number := func(i int) int64 { return int64(binary.LittleEndian.Uint64(row[idSize+1+8*i:])) }
	return location{ID(row), form(row[idSize]), number(0), number(1), number(2)}
}

func sizeIn(row []byte) int64 { return int64(binary.LittleEndian.Uint64(row[rowSize-8:])) }

// index finds objects among the rows of the file of that name.
type index struct {
	rows             []byte // as read
	added            []byte // since
	lookups, glances int
	// table holds row numbers plus one, at or after the place that an id's hash
	// gives. A map would take seven times the memory.
	table []uint32
	seed  maphash.Seed
	sizes map[int64]bool // of the objects, made when first asked for
}

func (x *index) count() int { return (len(x.rows) + len(x.added)) / rowSize }

func (x *index) row(i int) []byte {
	if at := i * rowSize; at < len(x.rows) {
		return x.rows[at:]
	}
	return x.added[i*rowSize-len(x.rows):]
}

// find looks up the newest row for id.
func (x *index) find(id ID) (location, bool) {
	const worthATable = 16
	x.lookups++
	if x.lookups == worthATable {
		x.makeTable()
	}
	if x.table != nil {
		if number := *x.slot(id); number != 0 {
			return parseRow(x.row(int(number - 1))), true
		}
		return location{}, false
	}
	return x.search(id, 0)
}

// findToShare is [index.find] for an object that is about to be stored. For the first few
// small ones it looks only at the newest rows, since a second copy of one costs less than
// reading the index of a large project.
func (x *index) findToShare(l location) (location, bool) {
	const small, mostGlances, newestRows = 64 << 10, 64, 1024
	if l.size > small || x.glances == mostGlances || x.table != nil {
		return x.find(l.id)
	}
	x.glances++
	return x.search(l.id, max(x.count()-newestRows, 0))
}

// search goes back through the rows, as far as the oldest that it is given.
func (x *index) search(id ID, oldest int) (location, bool) {
	for i := x.count() - 1; i >= oldest; i-- {
		if row := x.row(i); row[0] == id[0] && ID(row) == id {
			return parseRow(row), true
		}
	}
	return location{}, false
}

// hasSize reports whether a file of this size may be among the objects.
func (x *index) hasSize(size int64) bool {
	if x.sizes == nil {
		x.sizes = make(map[int64]bool, x.count())
		for i := range x.count() {
			x.sizes[sizeIn(x.row(i))] = true
		}
	}
	return x.sizes[size]
}

func (x *index) add(l location) {
	x.added = l.append(x.added)
	switch {
	case x.table == nil:
	case 2*x.count() > len(x.table):
		x.makeTable()
	default:
		*x.slot(l.id) = uint32(x.count())
	}
}

func (x *index) makeTable() {
	x.table, x.seed = make([]uint32, 3*x.count()+256), maphash.MakeSeed()
	for i := range x.count() {
		*x.slot(ID(x.row(i))) = uint32(i + 1)
	}
}

// slot is the place in the table that has id, or is free for it.
func (x *index) slot(id ID) *uint32 {
	// All bytes count, since the id of an unsaved file is no digest: it starts with the size.
	for at := uint32(maphash.Comparable(x.seed, id)); ; at++ {
		if slot := &x.table[at%uint32(len(x.table))]; *slot == 0 || ID(x.row(int(*slot-1))) == id {
			return slot
		}
	}
}

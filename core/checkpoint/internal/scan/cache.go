package scan

import (
	"encoding/binary"
	"errors"
	"os"
	"unsafe"

	"safety-net/core/checkpoint/internal/object"
)

// cache is the last scan. Its file is a head and then a record for each folder. A record
// has the [summary] of each subfolder, and the head has that of the top one. So a folder
// can be read and checked without any but those above it. And a change adds only the
// records of its folder and those above, and then a new head makes them count.
type cache struct {
	name   string
	loaded object.Loaded
	root   *folder // nil if the file is missing or torn: all is then read anew
	rules  uint64  // see [builder.rules]
	length int     // of the file
	isTorn bool    // a record has failed its check
}

// summary is what is known of a folder before its record is read.
type summary struct {
	path         string // from the top, which is "."
	count        int    // entries in it and below
	kinds        Kinds  // of those
	hasUnwatched bool   // it or a folder below it is unwatched

	offset, length uint32 // of its record, if the cache has one
	sum            uint64 // of that record
	live           uint32 // bytes in that record and those below
}

// The head has a checksum, the file's length, the rules and the top folder's summary.
const headSize = 64

// checksum takes a multiple of eight bytes.
func checksum(data []byte) uint64 {
	sum := uint64(layout)
	for ; len(data) >= 8; data = data[8:] {
		sum = mix(sum, binary.LittleEndian.Uint64(data))
	}
	return sum
}

// layout starts each checksum, so that a file in another layout counts as torn.
const layout = 4

func readCache(name string) *cache {
	c := &cache{name: name}
	if file, err := object.Open(name, os.O_RDONLY); err == nil {
		c.loaded, _ = object.Load(file) // what is not read fails the checksum
		file.Close()
	}
	if len(c.loaded.Data) < headSize {
		return c
	}
	head := fields(c.loaded.Data[:headSize])
	if sum := head.wide(); sum != checksum(head) {
		return c
	}
	c.length, c.rules = int(head.wide()), head.wide()
	root := &folder{summary: head.summary()}
	if c.length <= len(c.loaded.Data) && c.read(root) {
		c.root = root
	}
	c.isTorn = false // Without a top folder, nothing of the file is used.
	return c
}

// fields reads a record whose checksum is right.
type fields []byte

func (r *fields) bytes(length uint32) []byte {
	taken := (*r)[:length]
	*r = (*r)[length:]
	return taken
}

func (r *fields) number() uint32 { return binary.LittleEndian.Uint32(r.bytes(4)) }

func (r *fields) wide() uint64 { return binary.LittleEndian.Uint64(r.bytes(8)) }

func (r *fields) flag() bool { return r.bytes(1)[0] != 0 }

func (r *fields) text() string {
	text := r.bytes(r.number())
	return unsafe.String(unsafe.SliceData(text), len(text))
}

func (r *fields) summary() summary {
	return summary{
		path: r.text(), count: int(r.number()), kinds: Kinds(r.number()), hasUnwatched: r.flag(),
		offset: r.number(), length: r.number(), sum: r.wide(), live: r.number(),
	}
}

// read fills in a folder from its record, and reports whether that is sound.
func (c *cache) read(f *folder) bool {
	if f.isRead {
		return true
	}
	end := int(f.offset) + int(f.length)
	if end > len(c.loaded.Data) || checksum(c.loaded.Data[f.offset:end]) != f.sum {
		c.isTorn = true
		return false
	}
	r := fields(c.loaded.Data[f.offset:end])
	f.stamp, f.id = stamp(r.wide()), object.ID(r.bytes(uint32(len(f.id))))
	f.ownKinds, f.isUnwatched = Kinds(r.number()), r.flag()
	f.listing, f.stamps = r.text(), r.bytes(r.number())
	children := make([]folder, r.number())
	f.children, f.isRead = make([]*folder, len(children)), true
	for i := range children {
		children[i].summary = r.summary()
		f.children[i] = &children[i]
	}
	return true
}

// each reads and visits a folder and those below it, but enters none that is not wanted.
func (c *cache) each(f *folder, wanted func(*folder) bool, visit func(*folder)) {
	if !wanted(f) || !c.read(f) {
		return
	}
	visit(f)
	for _, child := range f.children {
		c.each(child, wanted, visit)
	}
}

// all reads and lists a folder and those below it.
func (c *cache) all(top *folder) (folders []*folder) {
	c.each(top, func(*folder) bool { return true }, func(f *folder) { folders = append(folders, f) })
	return folders
}

// encoder makes the records that a file lacks.
type encoder struct {
	records []byte
	start   int // where they go
}

func (e *encoder) number(n uint32) { e.records = binary.LittleEndian.AppendUint32(e.records, n) }

func (e *encoder) wide(n uint64) { e.records = binary.LittleEndian.AppendUint64(e.records, n) }

func (e *encoder) flag(isSet bool) {
	e.records = append(e.records, 0)
	if isSet {
		e.records[len(e.records)-1] = 1
	}
}

func (e *encoder) text(text string) {
	e.number(uint32(len(text)))
	e.records = append(e.records, text...)
}

func (e *encoder) summary(s *summary) {
	e.text(s.path)
	e.number(uint32(s.count))
	e.number(uint32(s.kinds))
	e.flag(s.hasUnwatched)
	e.number(s.offset)
	e.number(s.length)
	e.wide(s.sum)
	e.number(s.live)
}

func (e *encoder) pad() { e.records = append(e.records, make([]byte, -len(e.records)&7)...) }

func (e *encoder) encode(f *folder) {
	if f.offset != 0 && e.start > headSize {
		return
	}
	var below uint32
	for _, child := range f.children {
		e.encode(child)
		below += child.live
	}
	from := len(e.records)
	e.wide(uint64(f.stamp))
	e.records = append(e.records, f.id[:]...)
	e.number(uint32(f.ownKinds))
	e.flag(f.isUnwatched)
	e.text(f.listing)
	e.text(unsafe.String(unsafe.SliceData(f.stamps), len(f.stamps)))
	e.number(uint32(len(f.children)))
	for _, child := range f.children {
		e.summary(&child.summary)
	}
	e.pad()
	record := e.records[from:]
	f.offset, f.length, f.sum = uint32(e.start+from), uint32(len(record)), checksum(record)
	f.live = below + f.length
}

// write adds to a large file until a third of it is out of use. Any other it
// writes over: replacing or truncating a file makes ext4 and others start a write
// to disk, which takes longer than the rest of a checkpoint. It takes the top folder
// that the file has now, which may be nil.
func (c *cache) write(old *folder) error {
	e := encoder{start: c.length}
	if old == nil || !c.loaded.Mapped || c.length >= int(old.live)*3/2 {
		const bytesPerEntry = 64
		e = encoder{start: headSize, records: make([]byte, 0, bytesPerEntry*(c.root.count+4))}
		c.all(c.root)
		if c.loaded.Mapped || c.isTorn { // the tree still needs those bytes
			if err := os.Remove(c.name); err != nil || c.isTorn {
				return err
			}
		}
	}
	e.encode(c.root)
	head := encoder{records: make([]byte, 8, headSize)}
	head.wide(uint64(e.start + len(e.records)))
	head.wide(c.rules)
	head.summary(&c.root.summary)
	head.pad()
	binary.LittleEndian.PutUint64(head.records, checksum(head.records[8:]))
	file, err := object.Open(c.name, os.O_WRONLY|os.O_CREATE)
	if err != nil {
		return err
	}
	_, err = file.WriteAt(e.records, int64(e.start))
	if err == nil {
		_, err = file.WriteAt(head.records, 0)
	}
	return errors.Join(err, file.Close())
}

package scan

import (
	"encoding/binary"
	"errors"
	"os"
	"unsafe"

	"safety-net/core/checkpoint/internal/object"
)

// cache is the last scan. Its file is a head and then a record for each folder,
// which follows those of its children and has their offsets. So a change adds only
// the records of its folder and those above, and then a new head makes them count.
type cache struct {
	name    string
	loaded  object.Loaded
	root    *folder  // nil if the file is missing or torn: all is then read anew
	folders []folder // as read, the top one first
	rules   uint64   // see [builder.rules]

	length, live int    // bytes in the file, and of those in use
	sum          uint64 // of the records
}

// The numbers in the head, of eight bytes each.
const (
	headSum = 8 * iota
	headLength
	headRoot
	headFolders
	headRules
	headSize
)

// checksum goes on from sum, over a multiple of eight bytes.
func checksum(sum uint64, data []byte) uint64 {
	for ; len(data) >= 8; data = data[8:] {
		sum = mix(sum, binary.LittleEndian.Uint64(data))
	}
	return sum
}

// layout starts the checksum, so that a file in another layout counts as torn.
const layout = 3

func readCache(name string) *cache {
	c := &cache{name: name}
	if file, err := object.Open(name, os.O_RDONLY); err == nil {
		c.loaded, _ = object.Load(file) // what is not read fails the checksum
		file.Close()
	}
	data := c.loaded.Data
	if len(data) < headSize {
		return c
	}
	head := func(field int) uint64 { return binary.LittleEndian.Uint64(data[field:]) }
	if head(headLength) < headSize || head(headLength) > uint64(len(data)) {
		return c
	}
	c.length = int(head(headLength))
	c.sum = checksum(layout, data[headSize:c.length])
	if checksum(c.sum, data[headLength:headSize]) == head(headSum) {
		c.rules, c.folders = head(headRules), make([]folder, 0, head(headFolders))
		c.root = c.decode(uint32(head(headRoot)))
	}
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

func (r *fields) text() string {
	text := r.bytes(r.number())
	return unsafe.String(unsafe.SliceData(text), len(text))
}

func (c *cache) decode(offset uint32) *folder {
	r := fields(c.loaded.Data[offset:])
	c.folders = append(c.folders, folder{
		offset: offset, stamp: stamp(binary.LittleEndian.Uint64(r.bytes(8))),
		id: object.ID(r.bytes(uint32(len(object.ID{})))), count: int(r.number()), kinds: Kinds(r.number()),
		path: r.text(), listing: r.text(), stamps: r.bytes(r.number()), children: make([]*folder, r.number()),
	})
	f := &c.folders[len(c.folders)-1]
	for i := range f.children {
		f.children[i] = c.decode(r.number())
	}
	c.live += len(c.loaded.Data) - int(offset) - len(r)
	return f
}

// encoder makes the records that a file lacks.
type encoder struct {
	records []byte
	start   int // where they go
	folders int
}

func (e *encoder) number(n int) { e.records = binary.LittleEndian.AppendUint32(e.records, uint32(n)) }

func (e *encoder) encode(f *folder) {
	for _, child := range f.children {
		e.encode(child)
	}
	e.folders++
	if f.offset != 0 && e.start > headSize {
		return
	}
	f.offset = uint32(e.start + len(e.records))
	e.records = append(binary.LittleEndian.AppendUint64(e.records, uint64(f.stamp)), f.id[:]...)
	e.number(f.count)
	e.number(int(f.kinds))
	for _, text := range [...]string{f.path, f.listing, unsafe.String(unsafe.SliceData(f.stamps), len(f.stamps))} {
		e.number(len(text))
		e.records = append(e.records, text...)
	}
	e.number(len(f.children))
	for _, child := range f.children {
		e.number(int(child.offset))
	}
	e.records = append(e.records, make([]byte, -len(e.records)&7)...)
}

// write adds to a large file until a third of it is out of use. Any other it
// writes over: replacing or truncating a file makes ext4 and others start a write
// to disk, which takes longer than the rest of a checkpoint.
func (c *cache) write() error {
	e := encoder{start: c.length}
	if !c.loaded.Mapped || c.length >= c.live*3/2 {
		const bytesPerEntry = 64
		e, c.sum = encoder{start: headSize, records: make([]byte, 0, bytesPerEntry*(c.root.count+2))}, layout
		if c.loaded.Mapped { // the tree still needs those bytes
			if err := os.Remove(c.name); err != nil {
				return err
			}
		}
	}
	e.encode(c.root)
	head := make([]byte, headSum+8, headSize)
	length := uint64(e.start + len(e.records))
	for _, n := range [...]uint64{length, uint64(c.root.offset), uint64(e.folders), c.rules} {
		head = binary.LittleEndian.AppendUint64(head, n)
	}
	binary.LittleEndian.PutUint64(head, checksum(checksum(c.sum, e.records), head[headLength:]))
	file, err := object.Open(c.name, os.O_WRONLY|os.O_CREATE)
	if err != nil {
		return err
	}
	_, err = file.WriteAt(e.records, int64(e.start))
	if err == nil {
		_, err = file.WriteAt(head, 0)
	}
	return errors.Join(err, file.Close())
}

package scan

import (
	"encoding/binary"
	"hash/adler32"
	"math"
	"os"
	"path"
	"unsafe"

	"safety-net/core/checkpoint/object"
	"safety-net/core/host"
)

// folder is what a scan found in one folder.
type folder struct {
	name     string
	stamp    stamp
	id       object.ID
	count    int    // entries in it and below
	listing  string // the object that id names
	stamps   string // eight bytes for each entry
	children []*folder

	changed  bool // it differs from the disk
	stale    bool // it or a folder below it does
	hasSkips bool
	gaps     map[string]object.Kind // made when first asked, since a call may have thousands of targets here
}

func (f *folder) stampAt(i int) stamp {
	return stamp(binary.LittleEndian.Uint64([]byte(f.stamps[8*i : 8*i+8])))
}

// The cache is a checksum, the length of the rest, the stamp of the rules, and
// the folders, each followed by its children.
const cacheHead = 4 + 8

func (f *folder) encode(out []byte) []byte {
	for _, n := range [...]int{int(f.stamp >> 32), int(f.stamp), f.count, len(f.children), len(f.name), len(f.listing), len(f.stamps)} {
		out = binary.LittleEndian.AppendUint32(out, uint32(n))
	}
	out = append(append(append(append(out, f.id[:]...), f.name...), f.listing...), f.stamps...)
	for _, child := range f.children {
		out = child.encode(out)
	}
	return out
}

// decoder reads a cache whose checksum is right.
type decoder string

func (d *decoder) text(length uint32) string {
	text := string(*d)[:length]
	*d = (*d)[length:]
	return text
}

func (d *decoder) number() uint32 { return binary.LittleEndian.Uint32([]byte(d.text(4))) }

func (d *decoder) folder() *folder {
	f := &folder{stamp: stamp(d.number())<<32 | stamp(d.number()), count: int(d.number())}
	f.children = make([]*folder, d.number())
	name, listing, stamps := d.number(), d.number(), d.number()
	copy(f.id[:], d.text(uint32(len(f.id))))
	f.name, f.listing, f.stamps = d.text(name), d.text(listing), d.text(stamps)
	for i := range f.children {
		f.children[i] = d.folder()
	}
	return f
}

// readCache returns nil for a cache that is missing or torn: all is then read anew.
func readCache(file string) (root *folder, rules uint64, size int) {
	data, _ := host.OS{}.ReadFile(file, math.MaxInt32)
	if len(data) < cacheHead {
		return nil, 0, 0
	}
	length, body := binary.LittleEndian.Uint64(data[4:]), data[cacheHead:]
	if length <= 8 || length > uint64(len(body)) || adler32.Checksum(body[:length]) != binary.LittleEndian.Uint32(data) {
		return nil, 0, 0
	}
	d := decoder(unsafe.String(&body[8], length-8)) // data never changes, and can be megabytes
	return d.folder(), binary.LittleEndian.Uint64(body), len(data)
}

// writeCache writes in place. Replacing or truncating a file makes ext4 and
// others start a write to disk, which takes longer than the rest of a checkpoint.
func writeCache(name string, root *folder, rules uint64, sizeHint int) error {
	data := root.encode(binary.LittleEndian.AppendUint64(make([]byte, cacheHead, cacheHead+sizeHint+1024), rules))
	binary.LittleEndian.PutUint32(data, adler32.Checksum(data[cacheHead:]))
	binary.LittleEndian.PutUint64(data[4:], uint64(len(data)-cacheHead))
	file, err := object.Open(name, os.O_WRONLY|os.O_CREATE)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = file.Write(data)
	return err
}

// skipped calls found with each entry at or below f that was not saved.
func (f *folder) skipped(at string, found func(object.Entry)) {
	for _, e := range object.Entries(f.listing) {
		if e.Kind.Skipped() {
			e.Name = path.Join(at, e.Name)
			found(e)
		}
	}
	for _, child := range f.children {
		child.skipped(path.Join(at, child.name), found)
	}
}

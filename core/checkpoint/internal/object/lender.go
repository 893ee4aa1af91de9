package object

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
)

// Lender hard-links objects from a git repository. A link takes no room, and
// outlives whatever git or the user then does to the repository.
type Lender struct {
	// Objects is the repository's folder of that name.
	Objects string

	once  sync.Once
	packs []*pack
	loose [256]func() bool // by an id's first byte: whether its folder is ready
}

type pack struct {
	index  *os.File
	fanout [256]uint32 // how many ids start with this byte or a lower one
	link   func() bool
}

const (
	packIndexMagic = "\xfftOc\x00\x00\x00\x02"
	packIndexHead  = len(packIndexMagic) + 256*4
)

// lend reports whether the bare repository at into now has the object.
func (l *Lender) lend(id ID, into string) bool {
	l.once.Do(func() { l.open(into) })
	for _, p := range l.packs {
		if p.has(id) && p.link() {
			return true
		}
	}
	name := id.String()
	name = "/" + name[:2] + "/" + name[2:]
	ready := l.loose[id[0]]
	return ready != nil && ready() && link(l.Objects+name, into+"/objects"+name)
}

// link refuses an empty file, which is what a power cut leaves of git's newest
// objects, and a symbolic link, which would keep nothing alive.
func link(from, to string) bool {
	if info, err := os.Lstat(from); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false
	}
	err := os.Link(from, to)
	return err == nil || errors.Is(err, fs.ErrExist)
}

// makeRepository makes the least that git takes for a bare repository.
func makeRepository(folder string) error {
	if info, err := os.Lstat(folder + "/HEAD"); err == nil && info.Size() > 0 {
		return os.MkdirAll(folder+"/objects/pack", 0o700)
	}
	return errors.Join(os.MkdirAll(folder+"/objects/pack", 0o700), os.MkdirAll(folder+"/refs", 0o700),
		WriteFile(folder+"/HEAD", "ref: refs/heads/none\n"))
}

// open lends nothing if it fails, and then files are copied.
func (l *Lender) open(into string) {
	if makeRepository(into) != nil {
		return
	}
	for first := range l.loose {
		l.loose[first] = sync.OnceValue(func() bool {
			name := "/" + ID{byte(first)}.String()[:2]
			_, err := os.Stat(l.Objects + name)
			return err == nil && os.MkdirAll(into+"/objects"+name, 0o700) == nil
		})
	}
	files, _ := os.ReadDir(l.Objects + "/pack")
	for _, file := range files {
		if name, ok := strings.CutSuffix(file.Name(), ".idx"); ok {
			if p := openPack(l.Objects+"/pack/"+name, into+"/objects/pack/"+name); p != nil {
				l.packs = append(l.packs, p)
			}
		}
	}
	slices.SortFunc(l.packs, func(a, b *pack) int { return cmp.Compare(b.fanout[255], a.fanout[255]) })
}

func openPack(from, to string) *pack {
	// A SHA-1 index ends with its pack's checksum and then its own.
	checksum := End(from+".pack", idSize)
	if len(checksum) < idSize || !bytes.HasPrefix(End(from+".idx", 2*idSize), checksum) {
		return nil
	}
	index, err := Open(from+".idx", os.O_RDONLY)
	if err != nil {
		return nil
	}
	head := make([]byte, packIndexHead)
	if _, err := index.ReadAt(head, 0); err != nil || !bytes.HasPrefix(head, []byte(packIndexMagic)) {
		index.Close()
		return nil
	}
	p := &pack{index: index}
	p.link = sync.OnceValue(func() bool { return link(from+".pack", to+".pack") && link(from+".idx", to+".idx") })
	for i := range p.fanout {
		p.fanout[i] = binary.BigEndian.Uint32(head[len(packIndexMagic)+4*i:])
	}
	return p
}

// End is the last bytes of a file, or all of a shorter one, or nil.
func End(name string, length int) []byte {
	file, err := Open(name, os.O_RDONLY)
	if err != nil {
		return nil
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil
	}
	last := make([]byte, min(int64(length), info.Size()))
	if _, err := file.ReadAt(last, info.Size()-int64(len(last))); err != nil {
		return nil
	}
	return last
}

// has searches the sorted ids a page at a time, since an index can be very large.
func (p *pack) has(id ID) bool {
	const perPage = 256
	var page [perPage * idSize]byte
	low, high := 0, int(p.fanout[id[0]])
	if id[0] > 0 {
		low = int(p.fanout[id[0]-1])
	}
	for low < high {
		count := min(high-low, perPage)
		from := low + (high-low-count)/2
		ids := page[:count*idSize]
		if _, err := p.index.ReadAt(ids, int64(packIndexHead)+int64(from)*int64(idSize)); err != nil {
			return false
		}
		switch {
		case bytes.Compare(id[:], ids[:idSize]) < 0:
			high = from
		case bytes.Compare(id[:], ids[len(ids)-idSize:]) > 0:
			low = from + count
		default:
			at := bytes.Index(ids, id[:])
			return at >= 0 && at%idSize == 0
		}
	}
	return false
}

func (l *Lender) close() {
	for _, p := range l.packs {
		p.index.Close()
	}
}

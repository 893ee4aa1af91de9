package scan

import (
	"encoding/binary"
	"path"
	"slices"
	"strings"

	"safety-net/core/checkpoint/internal/object"
)

// Tree is the result of a scan.
type Tree struct {
	ID      object.ID // the listing of the top folder
	Entries int
	Kinds   Kinds // of all its entries
	// Shared is set if it is another process's scan.
	Shared bool

	cache *cache
}

// Close frees a tree, which may be nil.
func (t *Tree) Close() {
	if t != nil {
		t.cache.root = nil
		t.cache.loaded.Close()
	}
}

// folder is what a scan found in one folder. Its texts may lie in the cache's memory.
type folder struct {
	path     string // from the top, which is "."
	listing  string // the object that id names
	stamps   []byte // eight bytes for each entry
	children []*folder
	gaps     map[string]object.Kind // made when first asked, since a call may have thousands of targets here
	stamp    stamp
	count    int   // entries in it and below
	kinds    Kinds // of those
	id       object.ID
	offset   uint32 // where the cache has it, if it does

	changed  bool  // it differs from the disk
	stale    bool  // it or a folder below it does
	ownKinds Kinds // of its own entries
}

func (f *folder) stampAt(i int) stamp { return stamp(binary.LittleEndian.Uint64(f.stamps[8*i:])) }

// Gaps lists what the tree lacks of the path name, which is relative to its top:
// the skipped entries below it, or name itself if it lies in one.
func (t *Tree) Gaps(name string) []object.Entry {
	f := t.cache.root
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '/' }) {
		i, found := slices.BinarySearchFunc(f.children, part, func(f *folder, name string) int {
			return strings.Compare(path.Base(f.path), name)
		})
		if !found {
			return f.gapAt(part, name)
		}
		f = f.children[i]
	}
	return f.appendSkipped(nil)
}

// Links lists the symbolic links in the top folder and in those directly below it.
// A nil tree has none.
func (t *Tree) Links() (names []string) {
	if t == nil {
		return nil
	}
	for _, f := range append([]*folder{t.cache.root}, t.cache.root.children...) {
		if !f.kinds.Has(object.Link) {
			continue
		}
		for _, e := range object.Entries(f.listing) {
			if e.Kind == object.Link {
				names = append(names, path.Clean(f.path+"/"+e.Name))
			}
		}
	}
	return names
}

func (f *folder) appendSkipped(gaps []object.Entry) []object.Entry {
	if f.kinds&^KindsOf(object.File, object.Link, object.Folder) == 0 {
		return gaps
	}
	for _, e := range object.Entries(f.listing) {
		if e.Kind.Skipped() {
			e.Name = path.Clean(f.path + "/" + e.Name)
			gaps = append(gaps, e)
		}
	}
	for _, child := range f.children {
		gaps = child.appendSkipped(gaps)
	}
	return gaps
}

func (f *folder) gapAt(part, name string) []object.Entry {
	// The system may ignore case, and saving too much does no harm.
	if f.gaps == nil {
		f.gaps = map[string]object.Kind{}
		for _, e := range object.Entries(f.listing) {
			if e.Kind.Skipped() || e.Kind == object.Folder {
				f.gaps[strings.ToLower(e.Name)] = e.Kind
			}
		}
	}
	if kind, found := f.gaps[strings.ToLower(part)]; found {
		return []object.Entry{{Name: name, Kind: kind}}
	}
	return nil
}

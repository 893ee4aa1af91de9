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
	// IsFull is set if every folder was compared with the disk, and not only those in a report.
	IsFull bool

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
	summary
	isRead bool // the fields below are filled in

	listing     string // the object that id names
	stamps      []byte // eight bytes for each entry
	children    []*folder
	gaps        map[string]object.Kind // made when first asked, since a call may have thousands of targets here
	stamp       stamp
	id          object.ID
	ownKinds    Kinds // of its own entries
	isUnwatched bool  // a monitor may miss a change in it

	changed bool // it differs from the disk
	stale   bool // it or a folder below it does
}

// child is a subfolder, which may not be read yet, or nil.
func (f *folder) child(name string) *folder {
	i, found := slices.BinarySearchFunc(f.children, name, func(f *folder, name string) int {
		return strings.Compare(path.Base(f.path), name)
	})
	if !found {
		return nil
	}
	return f.children[i]
}

func (f *folder) stampAt(i int) stamp { return stamp(binary.LittleEndian.Uint64(f.stamps[8*i:])) }

// Gaps lists what the tree lacks of the path name, which is relative to its top:
// the skipped entries below it, or name itself if it lies in one.
func (t *Tree) Gaps(name string) []object.Entry {
	f := t.cache.root
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '/' }) {
		child := f.child(part)
		if child == nil {
			return f.gapAt(part, name)
		}
		if !t.cache.read(child) {
			return []object.Entry{{Name: name, Kind: object.Folder}}
		}
		f = child
	}
	return t.appendSkipped(nil, f)
}

// Links lists the symbolic links in the top folder and in those directly below it.
// A nil tree has none.
func (t *Tree) Links() (names []string) {
	if t == nil {
		return nil
	}
	for _, f := range append([]*folder{t.cache.root}, t.cache.root.children...) {
		if !f.kinds.Has(object.Link) || !t.cache.read(f) {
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

func (t *Tree) appendSkipped(gaps []object.Entry, f *folder) []object.Entry {
	if f.kinds&^KindsOf(object.File, object.Link, object.Folder) == 0 {
		return gaps
	}
	if !t.cache.read(f) { // Nothing is known of it, and saving too much does no harm.
		return append(gaps, object.Entry{Name: path.Clean(f.path), Kind: object.Folder})
	}
	for _, e := range object.Entries(f.listing) {
		if e.Kind.Skipped() {
			e.Name = path.Clean(f.path + "/" + e.Name)
			gaps = append(gaps, e)
		}
	}
	for _, child := range f.children {
		gaps = t.appendSkipped(gaps, child)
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

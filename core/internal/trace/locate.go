package trace

import (
	"iter"
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/internal/effect"
	"safety-net/core/support/word"
)

// Folder is a working folder. After `cd "$DIR"/build` its Path has a hole, and
// IfEmpty is "/build", where the process is if the variable turns out to be empty.
type Folder struct{ Path, IfEmpty string }

// Dir is the working folder, as a word.
func (p Process) Dir() string { return p.Folder.Path }

// In changes the working folder.
func (p Process) In(name string) Process {
	next := Folder{p.absolute(p.Folder.Path, name), p.Folder.IfEmpty}
	if emptied := word.Emptied(name); emptied != "" {
		next.IfEmpty = p.absolute(p.Folder.IfEmpty, emptied)
	}
	p.Folder = Folder{clean(next.Path), clean(next.IfEmpty)}
	return p
}

func (p Process) absolute(dir, name string) string {
	name = strings.ReplaceAll(name, word.HiddenToo, "")
	if word.StartsUnknown(name) {
		return name
	}
	if p.machine != nil {
		return paths.Abs(dir, p.t.Host.Path(name))
	}
	return p.t.Host.From(dir, name)
}

// clean is paths.Clean, except that ".." cannot cancel an unknown start.
func clean(path string) string {
	path = paths.Clean(path)
	if !paths.IsAbs(path) && !word.StartsUnknown(path) {
		return word.Output + "/" + strings.TrimLeft(path, "./")
	}
	return path
}

// locate finds the file that name refers to, and the disk that holds it.
func (p Process) locate(name string, follow bool) (effect.Effect, *disk.View) {
	return p.locateAbsolute(p.absolute(p.Folder.Path, name), follow)
}

func (p Process) locateAbsolute(path string, follow bool) (effect.Effect, *disk.View) {
	view := p.t.Disk
	if p.machine != nil {
		view = p.machine.disk
		if mount, rest := p.machine.mountOf(clean(path)); mount != nil && mount.Local != "" {
			view, path = p.t.Disk, strings.TrimSuffix(paths.Child(mount.Local, rest), "/")
		}
	}
	found := placed(effect.Effect{Remote: view != p.t.Disk}, path, view.Real(path, follow))
	found.Exists = view.Stored(found.Path)
	return found, view
}

// placed gives e a path as it was named and as it really is.
func placed(e effect.Effect, named, resolved string) effect.Effect {
	if named == resolved && paths.IsAbs(named) { // Resolving would have changed one that is not clean.
		e.Named, e.Path = named, named
	} else {
		e.Named, e.Path = clean(named), clean(resolved)
	}
	return e
}

// Resolve is the real path of the file that name refers to.
func (p Process) Resolve(name string) string {
	found, _ := p.locate(name, true)
	return found.Path
}

// Kind tells what name refers to, following links.
func (p Process) Kind(name string) disk.Kind {
	found, view := p.locate(name, true)
	return view.Kind(found.Path)
}

// Exists reports whether name refers to anything, following links.
func (p Process) Exists(name string) bool { return p.Kind(name) != disk.Missing }

// StoredKind is [Process.Kind] for a file that was there before the call, and that
// the call has not removed. Any other counts as missing.
func (p Process) StoredKind(name string) disk.Kind {
	found, view := p.locate(name, true)
	if !found.Exists || view.Removed(found.Path) {
		return disk.Missing
	}
	return view.Kind(found.Path)
}

// FoldersUpwards yields the working folder, and then each one above it.
func (p Process) FoldersUpwards() iter.Seq[string] {
	return func(yield func(string) bool) {
		for dir := p.Resolve("."); paths.IsAbs(dir); dir = paths.Dir(dir) {
			if !yield(dir) || paths.IsRoot(dir) {
				return
			}
		}
	}
}

// List names what a folder holds.
func (p Process) List(name string) []string {
	var names []string
	for _, item := range p.items(name) {
		names = append(names, item.Name)
	}
	return names
}

// Subfolders names the folders in a folder, and the links that lead to one.
func (p Process) Subfolders(name string) []string {
	var names []string
	for _, item := range p.items(name) {
		if p.leadsToFolder(name+"/", item) {
			names = append(names, item.Name)
		}
	}
	return names
}

func (p Process) leadsToFolder(prefix string, item disk.Item) bool {
	return item.Kind == disk.Folder || item.Kind == disk.Link && p.Kind(prefix+item.Name) == disk.Folder
}

// items lists a folder, within the call's limit on names.
func (p Process) items(folder string) []disk.Item {
	found, view := p.locate(folder, true)
	p.t.listed += namesPerFolder
	items, ok := view.ListUpTo(found.Path, max(maxListed-p.t.listed, 0))
	p.t.listed += len(items)
	if !ok || p.t.listed > maxListed {
		panic(ErrTooWide)
	}
	return items
}

// Disk is the file system of the process's machine.
func (p Process) Disk() *disk.View {
	if p.machine != nil {
		return p.machine.disk
	}
	return p.t.Disk
}

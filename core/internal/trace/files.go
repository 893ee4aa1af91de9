package trace

import (
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/internal/effect"
	"safety-net/core/support/word"
)

// Touch reports an effect on the file that name refers to. The caller gives the
// kind and any details; the path fields are filled in.
func (p Process) Touch(name string, e effect.Effect) {
	if name == "" {
		return
	}
	follow := e.Kind != effect.Delete && e.Kind != effect.Move
	found, view := p.locate(name, follow)
	if !follow {
		view.Remove(found.Path)
	}
	e.Path, e.Named, e.Exists, e.Remote = found.Path, found.Named, found.Exists, found.Remote
	e.Climbs = paths.IsAbs(name) && strings.Contains(name+"/", "/../")
	emptied := word.Emptied(name)
	if e.Kind >= effect.Chmod && emptied != "" && (emptied != name || p.dir.ifEmpty != p.dir.path) {
		other, _ := p.locateAbsolute(p.absolute(p.dir.ifEmpty, emptied), follow)
		e.IfEmpty = other.Path
	}
	if p.machine == nil {
		p.Emit(e)
		return
	}
	inside := clean(p.absolute(p.dir.path, name))
	if mount, _ := p.machine.mountOf(inside); mount == nil && !p.machine.Disposable || mount != nil && (!mount.ReadOnly || !e.Kind.Changes()) {
		p.Emit(e)
	}
	for _, mount := range p.machine.Mounts {
		if e.Recursive && e.Kind.Changes() && paths.Below(strings.TrimSuffix(inside, "*"), mount.Inside) {
			p.Touch(paths.Child(mount.Inside, word.Every), e)
		}
	}
}

// Use reports that a file is named, or read without passing it on.
func (p Process) Use(names ...string) {
	for _, name := range names {
		path := p.absolute(p.dir.path, name)
		last := path[strings.LastIndexByte(path, '/')+1:]
		if p.machine != nil || last == path || last == "" || last[0] == '.' || name == "" {
			p.Touch(name, effect.Effect{Kind: effect.Use})
			continue
		}
		// The name is what counts, so `wc -l */*` need not look at each file.
		p.Emit(placed(effect.Effect{Kind: effect.Use}, path, p.t.Disk.Real(path, false)))
	}
}

// Read reports that a file's contents are passed on, and returns a hole for them.
func (p Process) Read(name string) string { return p.read(name, false) }

// ReadTree is [Process.Read] for a program that descends into folders.
func (p Process) ReadTree(name string) string { return p.read(name, true) }

func (p Process) read(name string, recursive bool) string {
	found, view := p.locate(name, true)
	if name == "-" || isStandardInput(found.Path) {
		return p.Input()
	}
	found.Recursive = recursive
	if p.loading {
		p.Use(name)
	} else {
		p.Touch(name, effect.Effect{Kind: effect.Read, Recursive: recursive})
	}
	return p.t.holeFor(found, view)
}

func isStandardInput(path string) bool { return word.In(path, "/dev/stdin /dev/fd/0 /proc/self/fd/0") }

// Contents is the text of a file that is not a secret, for a model's own use.
func (p Process) Contents(name string) (string, bool) {
	found, view := p.locate(name, true)
	if isStandardInput(found.Path) {
		return p.Reveal(p.Input()), true
	}
	if paths.Within("/dev", found.Path) && !view.Planned(found.Path) {
		return "", false
	}
	if view.Kind(found.Path) != disk.File || p.t.Secret(found.Path) {
		return "", false
	}
	text, err := view.Text(found.Path)
	return p.Reveal(text), err == nil
}

// Write reports that a file is replaced by text.
func (p Process) Write(name, text string) { p.open(name, effect.Overwrite)(p, text) }

// Append reports that text is added to a file.
func (p Process) Append(name, text string) { p.open(name, effect.Write)(p, text) }

// Edit reports that a file is changed in place.
func (p Process) Edit(name string) { p.Touch(name, effect.Effect{Kind: effect.Overwrite}) }

// open reports a write, and returns where the text for it goes.
func (p Process) open(name string, kind effect.Kind) sink {
	found, view := p.locate(name, true)
	switch {
	case found.Path == "/dev/null" || strings.EqualFold(name, "nul"):
		return discard
	case word.In(found.Path, "/dev/stdout /dev/fd/1 /proc/self/fd/1"):
		return p.out
	case word.In(found.Path, "/dev/stderr /dev/fd/2 /proc/self/fd/2 /dev/tty"):
		return Process.Show
	case paths.Below("/dev/tcp", found.Path) || paths.Below("/dev/udp", found.Path):
		return Process.Show
	}
	p.Touch(name, effect.Effect{Kind: kind})
	if view.Kind(found.Path) == disk.Folder {
		return discard
	}
	if kind == effect.Overwrite {
		view.Write(found.Path, "")
	}
	return func(from Process, text string) {
		view.Append(found.Path, text)
		if !from.InScript() && strings.Contains(text, word.Credential) && !from.t.Secret(found.Path) {
			from.Do("credentials.print")
		}
	}
}

// Plan notes that the call leaves text in a file, and reports nothing.
func (p Process) Plan(name, text string) {
	if found, view := p.locate(name, true); view.Kind(found.Path) != disk.Folder {
		view.Write(found.Path, text)
	}
}

// Refer is a hole for a file's contents, and reports nothing.
func (p Process) Refer(name string) string { return p.t.holeFor(p.locate(name, true)) }

// Delete reports that a file, or a whole tree, is removed.
func (p Process) Delete(name string, recursive bool) {
	p.Touch(name, effect.Effect{Kind: effect.Delete, Recursive: recursive})
}

// MakeFolder notes a new folder, so that a later cd is known to succeed.
func (p Process) MakeFolder(name string) {
	found, view := p.locate(name, true)
	view.MakeFolder(found.Path)
}

// MakeLink reports a new symbolic link, which later paths then follow.
func (p Process) MakeLink(name, target string) {
	found, view := p.locate(name, false)
	if !found.Remote || !p.machine.Disposable {
		found.Kind = effect.Overwrite
		p.Emit(found)
	}
	if !word.StartsUnknown(target) {
		view.MakeLink(found.Path, p.t.Host.Path(target))
	}
}

// ReadByName is [Process.Read] for a program that takes a link as a link. It
// looks at nothing on disk, so that a list of thousands of files is quick.
func (p Process) ReadByName(name string) {
	if path := clean(p.absolute(p.dir.path, name)); p.t.Secret(path) {
		p.Touch(name, effect.Effect{Kind: effect.Read})
	}
}

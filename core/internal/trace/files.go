package trace

import (
	"path"
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/internal/effect"
	"safety-net/core/support/word"
)

// Affect reports an effect on the file that name refers to. The caller gives the
// kind and any details; the path fields are filled in.
func (p Process) Affect(name string, e effect.Effect) {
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
	if e.Kind >= effect.Chmod && emptied != "" && (emptied != name || p.Folder.IfEmpty != p.Folder.Path) {
		other, _ := p.locateAbsolute(p.absolute(p.Folder.IfEmpty, emptied), follow)
		e.IfEmpty = other.Path
	}
	if p.machine == nil {
		p.Report(e)
		return
	}
	inside := clean(p.absolute(p.Folder.Path, name))
	if p.machine.keeps(inside, e.Kind) {
		p.Report(e)
	}
	// A change to a whole tree reaches into the mounts below it.
	for _, mount := range p.machine.Mounts {
		if e.Recursive && e.Kind.Changes() && paths.Below(strings.TrimSuffix(inside, "*"), mount.Inside) {
			p.Affect(paths.Child(mount.Inside, word.Every), e)
		}
	}
}

// Use reports that a file is named, or read without passing it on.
func (p Process) Use(names ...string) {
	for _, name := range names {
		path := p.absolute(p.Folder.Path, name)
		last := path[strings.LastIndexByte(path, '/')+1:]
		if p.machine != nil || last == path || last == "" || last[0] == '.' || name == "" {
			p.Affect(name, effect.Effect{Kind: effect.Use})
			continue
		}
		// The name is what counts, so `wc -l */*` need not look at each file.
		p.Report(placed(effect.Effect{Kind: effect.Use}, path, p.t.Disk.Real(path, false)))
	}
}

// Read reports that a file's contents are passed on, and returns a hole for them.
func (p Process) Read(name string) string { return p.read(name, effect.Effect{}) }

// ReadTree is [Process.Read] for a program that descends into folders.
func (p Process) ReadTree(name string) string {
	return p.read(name, effect.Effect{Recursive: true})
}

func (p Process) read(name string, e effect.Effect) string {
	found, view := p.locate(name, true)
	if name == "-" || isStandardInput(found.Path) {
		return p.Input()
	}
	found.Recursive, e.Kind = e.Recursive, effect.Read
	hole, reported := p.t.holeFor(found, view), len(p.t.Effects)
	if p.LoadsVariables {
		p.Use(name)
		return hole
	}
	p.Affect(name, e)
	if f := p.t.fileOf([]rune(hole)[0]); f != nil && len(p.t.Effects) > reported {
		f.lastRead, f.stepsAtRead = reported+1, len(p.t.Steps)
	}
	return hole
}

func isStandardInput(path string) bool { return word.In(path, "/dev/stdin /dev/fd/0 /proc/self/fd/0") }

// Peek is the text of a file, for a model's own use. It reports no effect, and
// fails for a secret.
func (p Process) Peek(name string) (string, bool) {
	found, view := p.locate(name, true)
	if isStandardInput(found.Path) {
		return p.FillIn(p.Input()), true
	}
	if paths.Within("/dev", found.Path) && !view.Planned(found.Path) {
		return "", false
	}
	if view.Kind(found.Path) != disk.File || p.t.Secret(found.Path) {
		return "", false
	}
	text, err := view.Text(found.Path)
	return p.FillIn(text), err == nil
}

// Write reports that a file is replaced by text.
func (p Process) Write(name, text string) { p.Open(name, effect.Overwrite)(p, text) }

// Append reports that text is added to a file.
func (p Process) Append(name, text string) { p.Open(name, effect.Write)(p, text) }

// Edit reports that a file is changed in place.
func (p Process) Edit(name string) { p.Affect(name, effect.Effect{Kind: effect.Overwrite}) }

// Open reports a write of the given kind, and returns where the text for it goes.
func (p Process) Open(name string, kind effect.Kind) Sink {
	found, view := p.locate(name, true)
	switch {
	case found.Path == "/dev/null" || strings.EqualFold(name, "nul"):
		return Discard
	case word.In(found.Path, "/dev/stdout /dev/fd/1 /proc/self/fd/1"):
		return p.Stdout
	case word.In(found.Path, "/dev/stderr /dev/fd/2 /proc/self/fd/2 /dev/tty"):
		return Process.ShowAgent
	case paths.Below("/dev/tcp", found.Path) || paths.Below("/dev/udp", found.Path):
		return Process.ShowAgent
	}
	p.Affect(name, effect.Effect{Kind: kind})
	if view.Kind(found.Path) == disk.Folder {
		return Discard
	}
	if kind == effect.Overwrite {
		view.Write(found.Path, "")
	}
	return func(from Process, text string) {
		view.Append(found.Path, text)
		from.passOn(text, true)
		if strings.Contains(text, word.Credential) && !from.t.Secret(found.Path) {
			from.For(effect.StoringCredential).Perform(effect.RevealCredential)
		}
	}
}

// AssumeContents makes later commands find text in a file. It reports no effect.
func (p Process) AssumeContents(name, text string) {
	if found, view := p.locate(name, true); view.Kind(found.Path) != disk.Folder {
		view.Write(found.Path, text)
	}
}

// Delete reports that a file, or a whole tree, is removed.
func (p Process) Delete(name string, recursive bool) {
	p.Affect(name, effect.Effect{Kind: effect.Delete, Recursive: recursive})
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
		source := p.In(path.Dir(name)).Resolve(target)
		found.Copy = &effect.Copy{From: source, To: found.Path, Replaces: found.Exists}
		p.Report(found)
	}
	if !word.StartsUnknown(target) {
		view.MakeLink(found.Path, p.t.Host.Path(target))
	}
}

// DiscloseIfSecret reports that a file gets out, if it holds a credential. A link is
// taken as a link.
func (p Process) DiscloseIfSecret(name string) {
	path := clean(p.absolute(p.Folder.Path, name))
	isSeen := p.machine == nil && p.t.Secrets != nil
	isPasted := isSeen && p.via == effect.ViaStaging && len(p.t.Secrets.Pasted(path)) > 0
	if p.t.Secret(path) || isPasted || isSeen && p.t.Secrets.Holds(path) {
		p.Affect(name, effect.Effect{Kind: effect.Disclose})
	}
}

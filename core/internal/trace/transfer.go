package trace

import (
	"path"
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/secret"
	"safety-net/core/support/word"
)

// Transfer is a copy or a move of one file or folder, in any language.
type Transfer struct {
	From string
	// To is the name that it ends up with. See [Process.Destination].
	To string
	// Recursive is set when a copy takes in all that a folder holds. A move always does.
	Recursive bool
	// KeepExisting is set when a file that is already at To is left alone.
	KeepExisting bool
}

// Destination is the name that from ends up with when it is copied or moved to
// target, which may be a folder to put it in.
func (p Process) Destination(from, target string) string {
	if strings.HasSuffix(target, "/") || p.Kind(target) == disk.Folder {
		return strings.TrimSuffix(target, "/") + "/" + path.Base(from)
	}
	return target
}

// Copy reports a copy. Later commands find the source's contents under the new name.
func (p Process) Copy(t Transfer) {
	p.arrive(t, p.read(t.From, effect.Effect{Recursive: t.Recursive, Copy: p.copyOf(t)}))
}

func (p Process) copyOf(t Transfer) *effect.Copy {
	return &effect.Copy{From: p.Resolve(t.From), To: p.Resolve(t.To), Replaces: p.Exists(t.To)}
}

// Move reports a move. It does not count as a read, since the contents go nowhere new.
func (p Process) Move(t Transfer) {
	p.Affect(strings.TrimRight(t.From, "/"), effect.Effect{Kind: effect.Move, Recursive: true})
	p.arrive(t, p.HoleFor(t.From))
}

func (p Process) arrive(t Transfer, contents string) {
	if t.KeepExisting && p.Exists(t.To) {
		return
	}
	isFolder := p.Kind(t.From) == disk.Folder
	arrival := effect.Effect{Kind: effect.Overwrite, Template: secret.IsTemplate(t.From), Recursive: isFolder}
	if isFolder {
		arrival.Among = &effect.Selection{Folder: p.Resolve(t.From)}
	} else {
		arrival.Copy = p.copyOf(t)
	}
	p.Affect(t.To, arrival)
	switch {
	case isFolder:
		p.MakeFolder(t.To)
	case word.In(t.To, "/dev/stdout /dev/stderr /dev/tty"):
		p.Write(t.To, contents)
	default:
		p.AssumeContents(t.To, contents)
	}
}

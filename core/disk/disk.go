// Package disk is the file system as one call would leave it: the host's files,
// overlaid with what the call has written so far. It never writes.
package disk

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"safety-net/core/host"
	"safety-net/core/paths"
	"safety-net/core/word"
)

const (
	// MaxFileSize is the largest script or input file that is read.
	MaxFileSize = 8 << 20

	maxLinks   = 40
	maxPathLen = 32 << 10
)

// Kind is what lies at a path.
type Kind uint8

// The kinds.
const (
	Missing Kind = iota
	File
	Folder
	Link
)

type entry struct {
	kind    Kind
	size    int64
	stored  bool     // there before the call
	planned bool     // made by the call
	extends bool     // text follows what is on disk
	text    []string // a planned file's contents, or a link's target
}

// View answers questions about files, and remembers the answers.
type View struct {
	host    *host.Host // nil for a machine whose files cannot be seen
	entries map[string]entry
	removed map[string]bool
	planned map[string][]string // names that the call adds, by folder
}

// New views the files of h, or of an unseen machine if h is nil.
func New(h *host.Host) *View {
	return &View{host: h, entries: map[string]entry{}, planned: map[string][]string{}, removed: map[string]bool{}}
}

func (v *View) visible(p string) bool {
	return v.host != nil && len(p) < maxPathLen && paths.IsAbs(p) && word.Known(p) && (v.host.Windows || p[0] == '/')
}

func (v *View) lookup(p string) entry {
	found, ok := v.entries[p]
	if ok || !v.visible(p) {
		return found
	}
	if parent, known := v.entries[p[:max(strings.LastIndexByte(p, '/'), 0)]]; known && !parent.stored {
		return found
	}
	switch info, err := v.host.FS.Lstat(p); {
	case err != nil:
	case info.IsDir():
		found.kind = Folder
	default:
		found.kind, found.size = File, info.Size()
		// Windows reports a junction as irregular.
		if info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0 {
			if target, err := v.host.FS.ReadLink(p); err == nil {
				found = entry{kind: Link, text: []string{v.host.Path(target)}}
			}
		}
	}
	found.stored = found.kind != Missing
	v.entries[p] = found
	return found
}

// Kind tells what lies at p, whose folders must be real.
func (v *View) Kind(p string) Kind { return v.lookup(p).kind }

// Size is the length of the stored file at p.
func (v *View) Size(p string) int64 { return v.lookup(p).size }

// Stored reports whether p was there before the call.
func (v *View) Stored(p string) bool { return v.lookup(p).stored }

// Planned reports whether the call itself writes p.
func (v *View) Planned(p string) bool { return v.entries[p].planned }

// Real resolves the symbolic links in the absolute path p, as the system does.
// A link in last place is followed only on request or before a slash.
func (v *View) Real(p string, followLast bool) string {
	if !paths.IsAbs(p) || len(p) >= maxPathLen {
		return paths.Clean(p)
	}
	volume, rest := paths.SplitVolume(p)
	resolved := volume + "/"
	for links, more := 0, true; more; {
		var name string
		name, rest, more = strings.Cut(rest, "/")
		switch name {
		case "", ".":
			continue
		case "..":
			resolved = paths.Dir(resolved)
			continue
		}
		next := paths.Child(resolved, name)
		// Links below /dev and /proc mean this process, not the call's.
		if (more || followLast) && links < maxLinks && resolved != "/dev" && resolved != "/proc" {
			if found := v.lookup(next); found.kind == Link {
				links++
				var target string
				volume, target = paths.SplitVolume(paths.Abs(resolved, found.text[0]))
				if more {
					target += "/" + rest
				}
				resolved, rest, more = volume+"/", target, true
				continue
			}
		}
		resolved = next
	}
	return resolved
}

// Text is the contents of the file at the real path p.
func (v *View) Text(p string) (string, error) {
	found := v.entries[p]
	if !found.planned || found.kind != File {
		return v.read(p)
	}
	var before string
	if found.extends {
		before, _ = v.read(p) // appending creates a missing file
	}
	return before + strings.Join(found.text, ""), nil
}

func (v *View) read(p string) (string, error) {
	if !v.visible(p) {
		return "", fs.ErrNotExist
	}
	text, err := v.host.ReadText(p, MaxFileSize)
	return word.Literal(text), err
}

// List names what the real folder dir holds, in order.
func (v *View) List(dir string) []string {
	names := slices.Clone(v.planned[dir])
	if v.visible(dir) {
		found, _ := v.host.FS.ReadDir(dir) // what cannot be listed matches nothing, as in a shell
		for _, item := range found {
			names = append(names, word.Literal(item.Name()))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Write notes that the call leaves text in the file p.
func (v *View) Write(p, text string) { v.plan(p, File, text) }

// Append notes that the call adds text to the file p.
func (v *View) Append(p, text string) {
	found := v.entries[p]
	if !found.planned {
		v.Write(p, "")
		found = v.entries[p]
		found.extends = true
	}
	found.text = append(found.text, text)
	v.entries[p] = found
}

// Remove notes that the call may remove p. Since it may not, p stays in view.
func (v *View) Remove(p string) { v.removed[p] = true }

// Removed reports whether the call may have removed p or a folder above it.
func (v *View) Removed(p string) bool {
	for ; len(v.removed) > 0 && paths.Dir(p) != p; p = paths.Dir(p) {
		if v.removed[p] {
			return true
		}
	}
	return false
}

// MakeFolder notes that the call creates p and the folders above it.
func (v *View) MakeFolder(p string) {
	for ; len(p) < maxPathLen && v.Kind(p) == Missing && paths.Dir(p) != p; p = paths.Dir(p) {
		v.plan(p, Folder, "")
	}
}

// MakeLink notes that the call creates a symbolic link at p.
func (v *View) MakeLink(p, target string) { v.plan(p, Link, target) }

func (v *View) plan(p string, kind Kind, text string) {
	if !v.entries[p].planned {
		v.planned[paths.Dir(p)] = append(v.planned[paths.Dir(p)], path.Base(p))
	}
	v.entries[p] = entry{kind: kind, stored: v.lookup(p).stored, planned: true, text: []string{text}}
}

// Package disk is the file system as one call would leave it: the host's files,
// overlaid with what the call has written so far. It never writes.
//
// A command line often reads what it has just written, as in `echo … > x.sh; sh x.sh`,
// or deletes through a link that it has just made. So tracing notes each write
// in a [View] as a plan, and later questions see the plans on top of the real files.
package disk

import (
	"io/fs"
	"strings"

	"safety-net/core/host"
	"safety-net/core/host/paths"
	"safety-net/core/support/word"
)

const (
	// MaxFileSize is the largest script or input file that is read.
	MaxFileSize = 8 << 20

	maxPathLen = 32 << 10
	unmeasured = -1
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
	size    int64    // unmeasured if the entry comes from a listing
	stored  bool     // there before the call
	planned bool     // made by the call
	extends bool     // text follows what is on disk
	isRead  bool     // its planned text has been asked for
	text    []string // a planned file's contents, or a link's target
}

// View answers questions about files, and remembers the answers.
type View struct {
	host     *host.Host          // nil for a machine whose files cannot be seen
	entries  map[string]entry    // every path that has been looked at or planned
	listings map[string][]Item   // what folders held before the call
	removed  map[string]bool     // paths that the call may remove
	planned  map[string][]string // names that the call adds, by folder

	realFolders map[string]string // by their paths as written, until a link is planned or replaced
	version     int
}

// New views the files of h, or of an unseen machine if h is nil.
func New(h *host.Host) *View {
	return &View{
		host: h, entries: map[string]entry{}, listings: map[string][]Item{},
		planned: map[string][]string{}, removed: map[string]bool{}, realFolders: map[string]string{},
	}
}

// visible reports whether the host can be asked about p.
func (v *View) visible(p string) bool {
	return v.host != nil && len(p) < maxPathLen && paths.IsAbs(p) && word.Known(p) && (v.host.Windows || p[0] == '/')
}

// lookup asks the host about p, unless what is known of p or its folder already answers.
func (v *View) lookup(p string) entry {
	found, ok := v.entries[p]
	if ok || !v.visible(p) {
		return found
	}
	slash := strings.LastIndexByte(p, '/')
	folder := p[:max(slash, 0)]
	if kind := v.listedAs(folder, p[slash+1:]); kind == File || kind == Folder {
		return entry{kind: kind, size: unmeasured, stored: true}
	}
	if parent, known := v.entries[folder]; known && !parent.stored {
		return found
	}
	return v.inspect(p)
}

// inspect asks the host about p. What cannot be looked at counts as missing.
func (v *View) inspect(p string) (found entry) {
	switch info, err := v.host.FS.Lstat(p); {
	case err != nil:
	case info.IsDir():
		found.kind = Folder
	default:
		found.kind, found.size = File, info.Size()
		if mayBeLink(info.Mode()) {
			if target, err := v.host.FS.ReadLink(p); err == nil {
				found = entry{kind: Link, text: []string{v.host.Path(target)}}
			}
		}
	}
	found.stored = found.kind != Missing
	v.entries[p] = found
	return found
}

// mayBeLink includes a junction, which Windows reports as irregular.
func mayBeLink(mode fs.FileMode) bool { return mode&(fs.ModeSymlink|fs.ModeIrregular) != 0 }

// Kind tells what lies at p, whose folders must be real.
func (v *View) Kind(p string) Kind { return v.lookup(p).kind }

// Size is the length of the stored file at p.
func (v *View) Size(p string) int64 {
	if size := v.lookup(p).size; size != unmeasured {
		return size
	}
	return v.inspect(p).size
}

// Stored reports whether p was there before the call.
func (v *View) Stored(p string) bool { return v.lookup(p).stored }

// Text is the contents of the file at the real path p.
func (v *View) Text(p string) (string, error) {
	found := v.entries[p]
	if !found.planned || found.kind != File {
		return v.read(p)
	}
	found.isRead = true
	v.entries[p] = found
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

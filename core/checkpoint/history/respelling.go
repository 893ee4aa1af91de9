package history

import (
	"fmt"
	"os"
	"slices"
	"time"

	"safety-net/core/checkpoint/internal/object"
)

// joinRespellings makes one change of a rename that altered only a name's case or the form
// of its accents. A scan sees one path gone and another new, but on macOS and Windows both
// lead to the same file.
func (v *view) joinRespellings(changes []change) []change {
	added := map[string]change{}
	for _, c := range changes {
		if c.then.Kind == object.Absent {
			added[v.host.Key(c.name)] = c
		}
	}
	joined := map[string]bool{}
	for i, c := range changes {
		twin, found := added[v.host.Key(c.name)]
		if found && c.now.Kind == object.Absent && v.isSameFile(c.name, twin.name) {
			changes[i].now, changes[i].respelled = twin.now, twin.name
			joined[twin.name] = true
		}
	}
	return slices.DeleteFunc(changes, func(c change) bool { return joined[c.name] })
}

// isSameFile asks the disk, since one on either system can be set to tell case apart.
func (v *view) isSameFile(name, other string) bool {
	first, firstErr := os.Lstat(v.path(name))
	second, secondErr := os.Lstat(v.path(other))
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// spellAsThen gives each respelled path its old name back.
func spellAsThen(root *os.Root, changes []change) {
	for i, c := range changes {
		if c.respelled == "" || c.err != nil {
			continue
		}
		// Some file systems do nothing when both names lead to one file. If a kill leaves
		// the name in between, it is an ordinary one, which nothing clears away.
		between := fmt.Sprint(c.respelled, ".", time.Now().UnixNano())
		changes[i].err = root.Rename(c.respelled, between)
		if changes[i].err == nil {
			changes[i].err = root.Rename(between, c.name)
		}
	}
}

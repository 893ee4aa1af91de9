package disk

import (
	"path"

	"safety-net/core/host/paths"
)

// Planned reports whether the call itself writes p.
func (v *View) Planned(p string) bool { return v.entries[p].planned }

// HasPlans reports whether the call has written anything so far.
func (v *View) HasPlans() bool { return len(v.planned) > 0 }

// Version changes with each plan that may make an earlier answer out of date. Adding to a
// log that nothing has read does not.
func (v *View) Version() int { return v.version }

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
	if found.isRead {
		v.version++
	}
	found.text = append(found.text, text)
	v.entries[p] = found
}

// Remove notes that the call may remove p. Since it may not, p stays in view.
func (v *View) Remove(p string) {
	if !v.removed[p] {
		v.removed[p] = true
		v.version++
	}
}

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
	v.version++
	old := v.lookup(p)
	if kind == Link || old.kind == Link {
		v.realFolders = map[string]string{}
	}
	v.entries[p] = entry{kind: kind, stored: old.stored, planned: true, text: []string{text}}
}

// Package target finds the files that a call is known to change, and whether a
// checkpoint can hold them. It only reads, so the verdict on a call and the
// checkpoint before it rest on the same walk.
package target

import (
	"path"
	"slices"
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/host/place"
	"safety-net/core/internal/effect"
	"safety-net/core/support/word"
)

// Target is a file, a folder with all in it, or those below a folder that match a pattern.
type Target struct {
	Effect effect.Effect
	// Root is the project or other work tree that holds it, or else the home folder.
	Root string
	Path string
	// Pattern has one name for each level below Path, or word.Some for any number.
	Pattern []string
	// Needed is set when the call destroys the contents, and no build can make them again.
	Needed bool
}

// smallFile is the largest file that is saved although nothing of value in it is lost.
const smallFile = 1 << 20

// Of lists the targets of some effects, the needed ones first. One that lies in
// two roots, as in a work tree inside the project, is listed for each.
func Of(places *place.Map, effects []effect.Effect) []Target {
	var needed, others []Target
	var roots []string
	seen := map[[2]string]bool{}
	for _, e := range followMoves(places.Disk, effects) {
		key := [2]string{e.Kind.String(), e.Path}
		if !e.Kind.Changes() || e.Remote || !paths.IsAbs(e.Path) || seen[key] {
			continue
		}
		if seen[key] = true; roots == nil {
			roots = Roots(places)
		}
		for _, t := range locate(places, roots, e) {
			if t.Needed {
				needed = append(needed, t)
			} else {
				others = append(others, t)
			}
		}
	}
	return append(needed, others...)
}

// Roots lists the project and the other work trees of its repository.
func Roots(places *place.Map) []string {
	if places.Project == "" {
		return []string{}
	}
	roots := []string{places.Project}
	for _, top := range places.Worktrees() {
		if !slices.Contains(roots, top) && !places.Within(top, places.Home) && !paths.IsRoot(top) {
			roots = append(roots, top)
		}
	}
	return roots
}

func locate(places *place.Map, roots []string, e effect.Effect) []Target {
	t := Target{Effect: e}
	t.Path, t.Pattern = split(e.Path)
	var found []Target
	for _, root := range roots {
		// A work tree that holds the project adds only what lies outside the project.
		if !places.Within(root, t.Path) || t.Root == places.Project && places.Within(root, places.Project) {
			continue
		}
		if t.Root = root; t.weigh(places.Disk) {
			found = append(found, t)
		}
	}
	if t.Root != "" || t.Pattern != nil || !places.Within(places.Home, t.Path) || places.Disk.Kind(t.Path) == disk.Folder ||
		places.Of(t.Path) == place.Temporary || places.Own(t.Path) == place.Checkpoints {
		return found
	}
	// A person approves a change elsewhere in home, and may still regret it.
	if t.Root = places.Home; t.weigh(places.Disk) {
		t.Needed = false
		found = append(found, t)
	}
	return found
}

// split cuts a path before its first name that is not known.
func split(p string) (known string, pattern []string) {
	at := strings.IndexFunc(p, word.IsHole)
	if at < 0 {
		return p, nil
	}
	slash := strings.LastIndexByte(p[:at], '/')
	return p[:slash], strings.Split(strings.ReplaceAll(p[slash+1:], word.Every, word.Name), "/")
}

// Name is the path below the root.
func (t *Target) Name() string { return t.Below(t.Path) }

// Below is the part of p below the root.
func (t *Target) Below(p string) string {
	return strings.TrimPrefix(p[min(len(t.Root), len(p)):], "/")
}

// weigh sets Needed, and reports whether the target is worth saving at all.
func (t *Target) weigh(view *disk.View) bool {
	e, names := t.Effect, strings.Split(t.Name(), "/")
	isFolder := t.Pattern != nil || view.Kind(t.Path) == disk.Folder
	if !isFolder {
		names = names[:len(names)-1]
	}
	small := !isFolder && view.Size(t.Path) <= smallFile
	destroys := e.Kind == effect.Delete || e.Kind == effect.Overwrite
	// With no name to go by, what a search selects is probably a small part of a project.
	vague := strings.Contains(e.Path, word.Some) && strings.Trim(word.Fill(strings.Join(t.Pattern, ""), ""), "*") == "" && !seeksLargeFiles(e.Step)
	t.Needed = false
	switch {
	case slices.ContainsFunc(names, place.IsHistory) && !place.IsHistory(path.Base(t.Path)):
		return false
	case slices.ContainsFunc(names, place.IsBuildFolder):
		return small
	case e.Kind == effect.Move:
		return true
	case !destroys:
		return small
	case e.Kind == effect.Overwrite && isFolder:
		return !vague && t.Pattern != nil || t.Path != t.Root
	}
	t.Needed = word.Verifiable(e.Path) && (!vague || t.Path != t.Root) && (!isFolder || e.Recursive || t.Pattern != nil)
	return t.Needed || t.Pattern != nil
}

// seeksLargeFiles reports whether a search selects just the files that scans skip.
func seeksLargeFiles(step *effect.Step) bool {
	for ; step != nil; step = step.Parent {
		if step.SizeOver > 0 {
			return true
		}
	}
	return false
}

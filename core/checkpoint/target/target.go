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

// Risk is how much a call endangers a target.
type Risk uint8

// The risks, from least to most.
const (
	// Touched contents stay, or may well stay. They are saved if that is quick.
	Touched Risk = iota
	// Likely is for a loss among files of which it is not known which. As many are saved as fit.
	Likely
	// Certain contents are destroyed. If they cannot all be saved, the user is asked.
	Certain
)

// Target is a file, a folder with all in it, or some of the files below a folder.
type Target struct {
	Effect effect.Effect
	// Root is the folder whose store is to hold it.
	Root string
	Path string
	// Pattern has one name for each level below Path, or word.Some for any number.
	Pattern []string
	Risk    Risk

	sizeOver int64 // the search that has found its files selects none that are smaller
}

// Of lists the targets of some effects, the most endangered first. One that lies in
// two roots, as in a work tree inside the project, is listed for each.
func (a Area) Of(effects []effect.Effect) []Target {
	type key struct {
		kind  effect.Kind
		path  string
		among *effect.Selection
	}
	var targets []Target
	seen, roots := map[key]bool{}, map[string][]string{}
	searches := map[string]*effect.Step{} // the step that last named each folder, which may have searched it
	for _, e := range a.followMoves(effects) {
		if e.Kind == effect.Use {
			searches[e.Path] = e.Step
		}
		this := key{e.Kind, e.Path, e.Among}
		if !a.mayChange(e) || seen[this] {
			continue
		}
		seen[this] = true
		t := Target{Effect: e}
		t.Path, t.Pattern = split(e.Path)
		if search := searches[t.Path]; search != nil && strings.Contains(e.Path, word.Some) {
			t.sizeOver = search.SizeOver
		}
		folder := t.Path
		if !t.isFolder(a.Places.Disk) {
			folder = paths.Dir(folder)
		}
		if _, known := roots[folder]; !known {
			roots[folder] = a.RootsOf(folder)
		}
		targets = append(targets, a.place(t, roots[folder])...)
	}
	slices.SortStableFunc(targets, func(x, y Target) int { return int(y.Risk) - int(x.Risk) })
	return targets
}

// mayChange also counts a file that is handed to a program of which little is known,
// since that is how formatters and converters are told what to rewrite.
func (a Area) mayChange(e effect.Effect) bool {
	switch {
	case e.Remote || !paths.IsAbs(e.Path):
		return false
	case e.Kind == effect.Read:
		return e.Exists && e.Step != nil && !e.Step.NoOtherEffects && a.Places.Disk.Kind(e.Path) == disk.File
	}
	return e.Kind.Changes() || e.Kind == effect.Revise || e.Kind == effect.Discard
}

func (t *Target) isFolder(view *disk.View) bool {
	return t.Pattern != nil || view.Kind(t.Path) == disk.Folder
}

// place gives a target its roots and its risk.
func (a Area) place(t Target, roots []string) (placed []Target) {
	inHistory := slices.ContainsFunc(strings.Split(t.Path, "/"), place.IsHistory) && !place.IsHistory(path.Base(t.Path))
	// The pattern /tmp/tmp.?, which is what mktemp prints, starts in a folder that is not itself temporary.
	isTemporary := a.Places.Of(t.Effect.Path) == place.Temporary
	if inHistory || isTemporary && roots == nil {
		return nil
	}
	highest := Certain
	if isTemporary {
		highest = Likely // It is saved as far as it fits, but is never worth a question.
	}
	if roots == nil && t.Effect.Kind != effect.Read {
		roots = []string{a.catchAll(t.Path)}
		if !a.isPeoples(t.Path) {
			highest = Touched // Programs rewrite their own caches and settings all the time.
		}
	}
	for _, t.Root = range roots {
		t.Risk = min(t.weigh(a.Places.Disk), highest)
		// What a program may do to a whole folder is for scans to cover.
		isMoved := t.Effect.Kind == effect.Move && highest == Certain
		if t.Root != "" && (t.Risk > Touched || !t.isFolder(a.Places.Disk) || isMoved) {
			placed = append(placed, t)
		}
	}
	return placed
}

// split cuts a path before its first name that is not known.
func split(p string) (known string, pattern []string) {
	at := strings.IndexFunc(p, word.IsHole)
	if at < 0 {
		return p, nil
	}
	slash := strings.LastIndexByte(p[:at], '/')
	return p[:max(slash, 1)], strings.Split(strings.ReplaceAll(p[slash+1:], word.Every, word.Name), "/")
}

// Below is the part of p below the root.
func (t *Target) Below(p string) string {
	return strings.TrimPrefix(p[min(len(t.Root), len(p)):], "/")
}

func (t *Target) weigh(view *disk.View) Risk {
	e, isFolder := t.Effect, t.isFolder(view)
	hasName := strings.Trim(word.Fill(strings.Join(t.Pattern, ""), ""), "*") != ""
	// With no name to go by, what a search selects is probably a small part of a project.
	isVague := strings.Contains(e.Path, word.Some) && !hasName && t.sizeOver == 0
	switch {
	case !destroys(e):
		return Touched
	case e.Among != nil && t.Pattern == nil:
		return Certain
	case e.Kind == effect.Overwrite && isFolder && e.Recursive && (isVague || t.Pattern == nil):
		return Touched // Something is unpacked or copied into it, and it is not known what.
	case isFolder && t.Pattern == nil && !e.Recursive:
		return Touched // The call fails unless the folder is empty.
	case !word.Verifiable(e.Path) || isVague && t.Path == t.Root:
		return Likely
	}
	return Certain
}

package target

import (
	"maps"
	"slices"
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/host/place"
	"safety-net/core/internal/effect"
	"safety-net/core/support/word"
)

// followMoves adds the effects that reach a file under a name that the call has
// given it: `mv big x && rm x` deletes big. So does a move to where a later call may
// delete it unasked and unsaved.
func (a Area) followMoves(effects []effect.Effect) []effect.Effect {
	if !slices.ContainsFunc(effects, func(e effect.Effect) bool { return e.Kind == effect.Move }) {
		return effects
	}
	all := slices.Clone(effects)
	m := moves{view: a.Places.Disk, at: map[string][]string{}, below: map[string][]string{}}
	var moving effect.Effect
	parked := map[string]effect.Effect{} // the moves that are not taken back, by their destinations
	for _, e := range effects {
		if e.Remote || !paths.IsAbs(e.Path) {
			continue
		}
		if e.Kind == effect.Delete || e.Kind == effect.Overwrite {
			earlier := e
			for _, earlier.Path = range m.origins(e.Path, e.Kind == effect.Delete && e.Recursive) {
				all = append(all, earlier)
			}
		}
		// A move's destination is the next write of its step.
		if e.Kind == effect.Move {
			moving = e
		} else if moving.Path != "" && e.Step == moving.Step && (e.Kind == effect.Overwrite || e.Kind == effect.Write) {
			m.add(moving, e.Path)
			if a.isThrownAway(e.Path) {
				parked[e.Path] = moving
			}
			delete(parked, moving.Path)
			moving = effect.Effect{}
		}
	}
	for _, to := range slices.Sorted(maps.Keys(parked)) {
		loss := parked[to]
		loss.Kind = effect.Discard
		origins := m.at[to]
		if !word.Known(loss.Path) {
			origins = []string{loss.Path}
		}
		for _, loss.Path = range origins {
			all = append(all, loss)
		}
	}
	return all
}

// isThrownAway reports whether a path is temporary, or among what tools can make again.
func (a Area) isThrownAway(path string) bool {
	root := ProjectRoot(a.Places)
	if !paths.Below(root, path) {
		return a.Places.Of(path) == place.Temporary
	}
	return NewWalker(a.Places, 0).folder(root, paths.Dir(path)).Regenerable
}

// moves knows where the files at a path, and those below it, lay before the call.
type moves struct {
	view      *disk.View
	at, below map[string][]string
}

func (m moves) add(move effect.Effect, to string) {
	// Only real files are kept, or each move could double the list.
	origins := slices.DeleteFunc(append(m.origins(move.Path, true), move.Path), func(path string) bool {
		return !m.view.Stored(path) || m.view.Real(path, false) != path
	})
	m.at[to] = origins
	for folder := to; !paths.IsRoot(folder); {
		folder = paths.Dir(folder)
		m.below[folder] = append(m.below[folder], origins...)
	}
}

func (m moves) origins(path string, recursive bool) []string {
	var found []string
	if folder, unmatched := strings.CutSuffix(path, "/*"); unmatched { // the folder is not there to be listed yet
		path = folder + "/" + word.Every
	}
	if folder, all := strings.CutSuffix(path, "/"+word.Every); all || recursive {
		found = slices.Clone(m.below[folder])
	}
	for above := path; !paths.IsRoot(above); above = paths.Dir(above) {
		for _, origin := range m.at[above] {
			found = append(found, origin+path[len(above):])
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

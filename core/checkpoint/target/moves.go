package target

import (
	"slices"
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/internal/effect"
	"safety-net/core/support/word"
)

// followMoves adds the effects that reach a file under a name that the call has
// given it: `mv big x && rm x` deletes big.
func followMoves(view *disk.View, effects []effect.Effect) []effect.Effect {
	if !slices.ContainsFunc(effects, func(e effect.Effect) bool { return e.Kind == effect.Move }) {
		return effects
	}
	all, m := slices.Clone(effects), moves{view: view, at: map[string][]string{}, below: map[string][]string{}}
	var moving effect.Effect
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
			moving = effect.Effect{}
		}
	}
	return all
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

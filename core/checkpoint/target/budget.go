package target

import (
	"io/fs"
	"path"
	"slices"
	"sync"
	"time"

	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/host/place"
	"safety-net/core/internal/effect"
	"safety-net/core/policy"
)

// Budget counts what one call's targets take.
type Budget struct {
	limits   policy.Checkpoints
	space    func() object.Space
	canClone func(root string) bool

	copied, cloned int64
}

// NewBudget is the room for the targets of one call.
func NewBudget(places *place.Map, limits policy.Checkpoints) *Budget {
	stores := place.CheckpointFolder(places.Host)
	known := map[string]bool{}
	return &Budget{
		limits: limits,
		space:  sync.OnceValue(func() object.Space { return object.SpaceAt(stores) }),
		canClone: func(root string) bool {
			if _, asked := known[root]; !asked {
				known[root] = object.CanClone(root, object.Existing(stores))
			}
			return known[root]
		},
	}
}

// CloneLimit is how many bytes a call's targets, or a generation's scans, may have cloned.
// A clone takes no room at first, but keeps its original's from being freed.
func CloneLimit(limits policy.Checkpoints) int64 { return limits.MaxTotal / 2 }

// Admit takes the room for a file of a target. It returns the reason if there is none, or else zero.
func (b *Budget) Admit(t *Target, info fs.FileInfo) object.Kind {
	const perEntry = 1 << 10 // Even an empty file takes time to save.
	var size int64
	if info.Mode().IsRegular() {
		size = info.Size()
	}
	isLarge := object.Source{Size: size}.IsLarge()
	if isLarge && b.cloned+size <= CloneLimit(b.limits) && b.canClone(t.Root) {
		b.cloned += size
		return 0
	}
	room := b.limits.MaxTargets
	if t.Risk == Touched {
		room = min(room, max(b.limits.MaxFile, object.Trifle))
	}
	total := b.copied + max(size, min(perEntry, b.limits.MaxTargets>>16))
	switch {
	case size > b.limits.MaxFile:
		return object.TooLarge
	case total > room:
		return object.NoRoom
	case total > object.Trifle && total > b.space().ForTargets():
		return object.NoSpace
	}
	b.copied = total
	return 0
}

// Unsaved finds the effects that destroy what no checkpoint can hold: more than the
// limits or the disk allow, or the history of a nested repository.
func (a Area) Unsaved(effects []effect.Effect, limits policy.Checkpoints) (lost []effect.Effect) {
	// What takes longer than this to list would take far longer to save.
	const longest = 4 * time.Second
	if !slices.ContainsFunc(effects, destroys) {
		return nil
	}
	budget, walker := NewBudget(a.Places, limits), NewWalker(a.Places, longest)
	admitted := map[string]bool{}
	fits := func(t *Target) bool {
		visit := func(at string, info fs.FileInfo) bool {
			if info.IsDir() && place.IsHistory(path.Base(at)) {
				return false
			}
			admitted[at] = admitted[at] || !limits.Enabled || budget.Admit(t, info) == 0
			return admitted[at]
		}
		isLost := func(top string) bool { return !walker.Walk(t, top, visit) }
		return !slices.ContainsFunc(walker.Paths(t), isLost) && !walker.TimedOut
	}
	for _, t := range a.Of(effects) {
		isReported := len(lost) > 0 && lost[len(lost)-1].Path == t.Effect.Path
		if t.Risk == Certain && !isReported && !fits(&t) {
			lost = append(lost, t.Effect)
		}
	}
	return lost
}

func destroys(e effect.Effect) bool {
	return e.Kind == effect.Delete || e.Kind == effect.Overwrite || e.Kind == effect.Discard
}

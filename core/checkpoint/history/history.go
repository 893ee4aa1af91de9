// Package history tells who changed what, and takes it back. The command line and the
// dashboard share it, and the judge asks it what a session has made.
//
//	past := history.Find(host.Current(), dir)
//	listing, err := past.Steps(history.Filter{Limit: 20})
//	preview, err := past.Revert(history.Revert{Prompt: 4, DryRun: true, Patches: true})
//	done, err := past.Revert(history.Revert{Prompt: 4, Expect: preview.Plan})
//
// There are two ways back. A step is one call of an agent, and [History.Revert] takes
// out just what some steps did, to files and to git's state. A checkpoint is the state
// before the step with the same number, and [History.Undo] puts the files back as they
// were then, whoever has changed them since.
//
// A checkpoint is named by its number or its id. The empty name means the newest
// one after which anything changed.
package history

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"safety-net/core/checkpoint"
	"safety-net/core/checkpoint/target"
	"safety-net/core/host"
	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/host/place"
	"safety-net/core/policy"
)

// History is the checkpoints of one work tree.
type History struct {
	store  *checkpoint.Store
	places *place.Map
	policy *policy.Policy
	dir    string // where relative paths start
}

// Of is the history of a project, or of the home folder if project is empty.
func Of(h *host.Host, project string, p *policy.Policy) *History {
	places := place.New(h, disk.New(h), h.Path(project), h.Path(project))
	dir := cmp.Or(places.Project, places.Home)
	root := cmp.Or(target.ProjectRoot(places), places.Home)
	// Earlier versions kept a store for each subfolder that a session started in.
	store, own := checkpoint.For(places, root, p.Checkpoints), checkpoint.For(places, dir, p.Checkpoints)
	if own.LastUsed().After(store.LastUsed()) {
		store = own
	}
	return &History{store, places, p, dir}
}

// Find is the history that covers the folder dir. If several folders at or above it
// have checkpoints, it is the one with the newest: going back to a stale one would
// undo all the work since.
func Find(h *host.Host, dir string) *History {
	places := place.New(h, disk.New(h), "", h.Path(dir))
	dir = places.Disk.Real(dir, true)
	if stores := storesOver(places, dir); len(stores) > 0 {
		newest := slices.MaxFunc(stores, func(a, b *checkpoint.Store) int { return a.LastUsed().Compare(b.LastUsed()) })
		return Exactly(h, newest.Root, dir)
	}
	found := Of(h, places.Project, policy.Load(places))
	found.dir = dir
	return found
}

// Exactly is the history that is kept for root itself. Relative paths start in dir.
func Exactly(h *host.Host, root, dir string) *History {
	view := disk.New(h)
	root, dir = view.Real(h.Path(root), true), view.Real(h.Path(dir), true)
	places := place.New(h, view, root, root)
	p := policy.Load(places)
	return &History{checkpoint.For(places, root, p.Checkpoints), places, p, dir}
}

// storesOver lists the stores with checkpoints that cover a folder, the nearest first.
func storesOver(places *place.Map, dir string) (stores []*checkpoint.Store) {
	repository := places.RepositoryOf(dir)
	for at := dir; ; at = paths.Dir(at) {
		// Home and the top of a disk hold single files, and stand in only where nothing else does.
		isCatchAll := paths.IsRoot(at) || at == places.Home
		isWanted := !isCatchAll || len(stores) == 0 && (repository.Top == "" || places.Within(repository.Top, at))
		if store := checkpoint.For(places, at, policy.Checkpoints{}); isWanted && !store.LastUsed().IsZero() {
			stores = append(stores, store)
		}
		// Another work tree's checkpoints are not this one's, even if it lies inside it.
		if isCatchAll || at == repository.Top && (repository.Linked() || len(stores) > 0) {
			return stores
		}
	}
}

// Others lists the folders inside the root that have checkpoints of their own.
func (h *History) Others() []string {
	return slices.DeleteFunc(checkpoint.Roots(h.places), func(root string) bool {
		return !paths.Below(h.Root(), root) || paths.IsRoot(h.Root()) || h.Root() == h.places.Home
	})
}

// AllRoots lists every folder that has checkpoints.
func (h *History) AllRoots() []string { return checkpoint.Roots(h.places) }

// Root is the folder that the checkpoints are of.
func (h *History) Root() string { return h.store.Root }

// Checkpoint describes one checkpoint.
type Checkpoint struct {
	ID string `json:"id"`
	checkpoint.Record
	// EarlierCalls found the project in the same state.
	EarlierCalls []checkpoint.Call `json:"earlierCalls,omitempty"`
}

func describe(r checkpoint.Record) Checkpoint { return Checkpoint{r.ID(), r, r.Earlier} }

// List is the checkpoints, oldest first.
func (h *History) List() ([]Checkpoint, error) {
	records, err := h.store.Records()
	list := make([]Checkpoint, len(records))
	for i, r := range records {
		list[i] = describe(r)
	}
	return list, err
}

// Clear deletes the checkpoints, and returns how many there were.
func (h *History) Clear() (int, error) {
	records, _ := h.store.Records() // a damaged store is cleared too
	return len(records), h.store.Clear()
}

// ClearAll deletes the checkpoints of every project.
func (h *History) ClearAll() error { return checkpoint.ClearAll(h.places) }

// Errors in choosing a checkpoint.
var (
	ErrNone      = errors.New("there are no checkpoints")
	ErrUnchanged = errors.New("no checkpoint differs from the files as they are")
	ErrUnknown   = errors.New("there is no such checkpoint")
)

// named finds a checkpoint by number, or by at least six digits of its id.
func named(records []checkpoint.Record, which string) (int, error) {
	number, _ := strconv.ParseInt(strings.TrimPrefix(which, "#"), 10, 64)
	if i := slices.IndexFunc(records, func(r checkpoint.Record) bool { return r.Number == number }); i >= 0 {
		return i, nil
	}
	for i, r := range slices.Backward(records) {
		if len(which) >= 6 && strings.HasPrefix(r.ID(), strings.ToLower(which)) {
			return i, nil
		}
	}
	first, last := records[0].Number, records[len(records)-1].Number
	return 0, fmt.Errorf("%w: %s (the numbers run from %d to %d)", ErrUnknown, which, first, last)
}

// selection is paths below the root. Nil selects everything.
type selection []string

func (h *History) selection(names []string) (selection, error) {
	var chosen selection
	for _, name := range names {
		at := h.places.Disk.Real(h.places.Host.Abs(h.dir, name), false)
		if !h.places.Within(h.Root(), at) {
			return nil, fmt.Errorf("%s is outside the project %s", name, h.Root())
		}
		chosen = append(chosen, strings.TrimPrefix(at[len(h.Root()):], "/"))
	}
	return chosen, nil
}

func (s selection) holds(name string) bool {
	// A database is never taken apart from its journals.
	database, _ := cutJournal(name)
	return s == nil || slices.ContainsFunc(s, func(chosen string) bool {
		return chosen == "" || paths.Within(chosen, name) || chosen == database
	})
}

// reaches also counts the folders above what is selected.
func (s selection) reaches(name string) bool {
	return s.holds(name) || slices.ContainsFunc(s, func(chosen string) bool { return paths.Below(name, chosen) })
}

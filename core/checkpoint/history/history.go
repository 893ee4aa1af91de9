// Package history lists, compares, restores and exports checkpoints. The command
// line and the dashboard share it; the hook does not link it.
//
//	past := history.Find(host.Current(), dir)
//	result, err := past.Undo(history.Undo{Which: "3"})
//
// A checkpoint is named by its number or its id. The empty name means the newest
// one that undo would change something for.
package history

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"safety-net/core/checkpoint"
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
	root := places.Project
	if root == "" {
		root = places.Home
	}
	return &History{checkpoint.For(places, root, p.Checkpoints), places, p, root}
}

// Find is the history of the project that the folder dir lies in. An agent may
// have declared any folder as its project, so that is the nearest with checkpoints.
func Find(h *host.Host, dir string) *History {
	places := place.New(h, disk.New(h), "", h.Path(dir))
	dir = places.Disk.Real(dir, true)
	for at := dir; !paths.IsRoot(at) && !places.Within(at, places.Home); at = paths.Dir(at) {
		if _, err := h.FS.Lstat(checkpoint.For(places, at, policy.Checkpoints{}).Folder); err == nil {
			places = place.New(h, disk.New(h), h.Path(at), h.Path(dir))
			break
		}
		// Another work tree's checkpoints are not this one's, even if it lies inside it.
		if repository := places.Repository(); at == repository.Top && repository.Linked() {
			break
		}
	}
	found := Of(h, places.Project, policy.Load(places))
	found.dir = dir
	return found
}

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

// Preceded reports whether the checkpoint was taken before the call with these ids.
func (c *Checkpoint) Preceded(session, callID string) bool {
	is := func(other checkpoint.Call) bool { return other.Session == session && other.ID == callID }
	return callID != "" && (is(c.Call) || slices.ContainsFunc(c.EarlierCalls, is))
}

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
	return 0, fmt.Errorf("%w: %s (the numbers run from %d to %d)", ErrUnknown, which, records[0].Number, records[len(records)-1].Number)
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
	return s == nil || slices.ContainsFunc(s, func(chosen string) bool { return chosen == "" || paths.Within(chosen, name) })
}

// reaches also counts the folders above what is selected.
func (s selection) reaches(name string) bool {
	return s.holds(name) || slices.ContainsFunc(s, func(chosen string) bool { return paths.Below(name, chosen) })
}

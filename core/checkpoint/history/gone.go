package history

import (
	"errors"
	"io/fs"
	"os"
	"slices"

	"safety-net/core/checkpoint"
	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/checkpoint/internal/scan"
)

// LastSeen names the newest state that the history has. That is later than the newest
// checkpoint, which lacks the work of its own step, so it is the one to bring back
// when the whole folder is gone.
const LastSeen = "last-seen"

// ErrGone is returned by a revert in a folder that does not exist. An undo makes it again.
var ErrGone = errors.New("the project's folder is gone, so restore it first")

// IsGone reports whether the root has been deleted or moved.
func (h *History) IsGone() bool {
	_, err := os.Lstat(h.Root())
	return errors.Is(err, fs.ErrNotExist)
}

// scan looks at the root. One that is gone has no scan, so each path is looked for on disk.
func (v *view) scan() (*scan.Tree, error) {
	if v.IsGone() {
		return nil, nil
	}
	return v.session.Scan()
}

// remakeRoot makes a root that is gone, so that its empty state can be saved like any other.
func (v *view) remakeRoot() (err error) {
	if !v.IsGone() {
		return nil
	}
	if err := os.MkdirAll(v.Root(), 0o777); err != nil {
		return err
	}
	v.now, err = v.scan()
	return err
}

// lastSeen is the newest scan, overlaid with the files that were saved one by one since.
func (v *view) lastSeen(chosen selection) (*state, error) {
	s := &state{record: v.records[len(v.records)-1], overlay: map[string]object.Entry{}}
	for _, l := range slices.Backward(v.lines) {
		if l.Event != "" && l.Event != checkpoint.Result {
			continue
		}
		targets, err := v.listing(l.Targets)
		if err != nil {
			return nil, err
		}
		for _, e := range targets {
			if _, isKnown := s.overlay[e.Name]; !isKnown && chosen.reaches(e.Name) && !s.hides(e.Name) {
				s.overlay[e.Name] = e
			}
		}
		s.tree = l.Tree
		if !s.tree.IsZero() {
			break
		}
	}
	return s, nil
}

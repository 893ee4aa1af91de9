package history

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"safety-net/core/checkpoint"
	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/host/paths"
	"safety-net/core/host/place"
	"safety-net/core/support/self"
)

// Undo says what to restore.
type Undo struct {
	Which string
	// Paths, if any, limit it to these files and folders.
	Paths  []string
	DryRun bool
	// Force restores a checkpoint from another branch.
	Force bool
	// Expect, unless empty, is the Plan of a dry run. If the undo would now write anything
	// else, or over anything else, it fails with [ErrStale].
	Expect string
}

// Undone is what an undo did, or would do. Folders end in a slash.
type Undone struct {
	Root       string     `json:"root"`
	Checkpoint Checkpoint `json:"checkpoint"`
	// Before holds the state that the undo replaced. It is nil if nothing was written.
	// A revert of its number takes the undo back.
	Before   *Checkpoint `json:"before"`
	DryRun   bool        `json:"dryRun"`
	Restored []string    `json:"restored"`
	// LastSeen is set if it is not Checkpoint that is restored, but the newer state that [LastSeen] names.
	LastSeen bool `json:"lastSeen,omitempty"`
	// Plan identifies all that it writes and replaces, for [Undo.Expect].
	Plan string `json:"-"`
	// New lists what the checkpoint lacks. It is never deleted.
	New []string `json:"new"`
	// SetAside lists the new names of journals that were newer than a restored database.
	SetAside []string `json:"setAside,omitempty"`
	// Left is what undo does not cover, and Failed what it could not restore.
	Left   []Omission `json:"left"`
	Failed []Omission `json:"failed"`
}

// Omission is a path that was not restored.
type Omission struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
	Remedy string `json:"remedy"`
}

// BranchError refuses to put one branch's files on another.
type BranchError struct {
	Number    int64
	Then, Now string
}

func (e *BranchError) Error() string {
	return fmt.Sprintf("checkpoint %d was taken on %s, and %s is checked out", e.Number, e.Then, e.Now)
}

type undoing struct {
	*view
	Undone
	program string // as the user can run it
	chosen  selection
	writes  []change
	begun   checkpoint.Line
}

// Undo puts files back as they were at a checkpoint, after taking one of the
// present. It deletes nothing, and does not touch git's index or HEAD.
func (h *History) Undo(request Undo) (*Undone, error) {
	chosen, err := h.selection(request.Paths)
	if err != nil {
		return nil, err
	}
	u := &undoing{program: self.Command(h.places.Host), chosen: chosen}
	mode := toWrite
	if request.DryRun {
		mode = toScan
	}
	err = h.openCheckpoints(mode, func(v *view) error {
		u.view = v
		if err := v.look(func() error { return u.plan(request) }); err != nil {
			return err
		}
		if request.DryRun || request.Expect != "" {
			u.Plan = u.identify()
		}
		if request.Expect != "" && request.Expect != u.Plan {
			return ErrStale
		}
		if !request.DryRun && len(u.writes) > 0 {
			if err := u.remakeRoot(); err != nil {
				return err
			}
			if err := u.saveFirst(); err != nil {
				return err
			}
			if err := errors.Join(u.write(), u.endOwnStep(&u.begun, false)); err != nil {
				return err
			}
		}
		u.reportWrites()
		return nil
	})
	if err != nil {
		return nil, err
	}
	return &u.Undone, nil
}

// identify reads the files that are to be replaced, since a comparison stops at a difference in size.
func (u *undoing) identify() string {
	plan := []byte(u.store.Branch())
	for _, c := range u.writes {
		plan = fmt.Appendf(plan, "\n%q %v %v", c.name, c.then, u.current(c.name))
	}
	return object.Sum(plan).String()
}

func (u *undoing) reportWrites() {
	for _, c := range u.writes {
		switch name := shown(c.name, c.then); {
		case c.err == nil && c.isNewJournal:
			u.SetAside = append(u.SetAside, u.asideName(c.name))
		case c.err == nil:
			u.Restored = append(u.Restored, name)
		case errors.Is(c.err, object.ErrDamaged) || errors.Is(c.err, object.ErrDropped):
			u.fail(name, c.err.Error(), elsewhere)
		default:
			u.fail(name, c.err.Error(), "Put that right, then run: "+u.again(c.name))
		}
	}
}

func shown(name string, e object.Entry) string {
	if e.Kind == object.Folder || e.Kind == object.Generated {
		return name + "/"
	}
	return name
}

// isGuards reports whether a path configures the guard, and was not asked for by name.
func (v *view) isGuards(name string, chosen selection) bool {
	isOwn := func(name string) bool { return v.places.Own(v.path(name)) != place.NotOwn }
	return isOwn(name) && !slices.ContainsFunc(chosen, func(named string) bool {
		return (paths.Within(named, name) || paths.Within(name, named)) && isOwn(named)
	})
}

// undoes reports whether a change makes the checkpoint before it the one for a bare undo.
// A new file does, although undo keeps it: passing over it would undo the step before.
func (v *view) undoes(chosen selection) func(change) bool {
	return func(c change) bool {
		isWork := !isMadeByTools(c.then) && (c.then.Kind != object.Absent || !isMadeByTools(c.now))
		_, isJournal := cutJournal(c.name)
		isLeft := isTemporary(c.name) || isJournal && c.apart != ""
		return isWork && !isLeft && !v.isGuards(c.name, chosen)
	}
}

func (u *undoing) plan(request Undo) error {
	s, changes, err := u.choose(request.Which, u.chosen, u.undoes(u.chosen))
	if err != nil {
		return err
	}
	if then, now := s.record.Branch, u.store.Branch(); then != now && then != "" && now != "" && !request.Force {
		return &BranchError{s.record.Number, then, now}
	}
	u.writes = nil
	u.Undone = Undone{
		Root: u.store.Root, Checkpoint: describe(s.record), DryRun: request.DryRun, LastSeen: request.Which == LastSeen,
		Restored: []string{}, New: []string{}, Left: []Omission{}, Failed: []Omission{},
	}
	changes = u.joinRespellings(changes)
	for _, c := range changes {
		u.classify(c)
	}
	u.noteUnsaved(s, changes)
	return nil
}

func (u *undoing) again(name string) string {
	if rest, ok := paths.Rel(u.dir, u.path(name)); ok && rest != "" {
		name = rest
	} else {
		name = u.path(name)
	}
	return fmt.Sprintf("%s undo %d -- %s", u.program, u.Checkpoint.Number, self.Quote(u.places.Host, name))
}

func (u *undoing) moveAside(name string) string { return "Move that aside, then run: " + u.again(name) }

const elsewhere = "If git tracks it, try `git restore`; otherwise use a backup."

// classify makes a change a write, or says why it is none.
func (u *undoing) classify(c change) {
	name := shown(c.name, c.then)
	switch then, now := c.then.Kind, c.now.Kind; {
	case isTemporary(c.name):
	case c.isNewJournal:
		u.writes = append(u.writes, c)
	case then == object.Absent:
		u.New = append(u.New, shown(c.name, c.now))
	case then == object.Generated || then == object.Special:
		u.leave(name, "it is gone, and was not saved: "+then.String(), "Run what made it again.")
	case then.Skipped():
		u.fail(name, lossOf(c), elsewhere)
	case u.isGuards(c.name, u.chosen):
		if then != object.Folder {
			u.leave(name, "it configures the guard", "To restore it, run: "+u.again(c.name))
		}
	case c.apart != "" && strings.HasPrefix(c.name, c.apart):
		u.leave(name, "its database cannot be restored with it",
			"To restore it alone, which can ruin the database, run: "+u.again(c.name))
	case c.apart != "":
		u.fail(name, "its journal "+c.apart+" cannot be restored with it", elsewhere)
	case c.err != nil:
		u.fail(name, c.err.Error(), elsewhere)
	case c.blocker != "":
		u.fail(name, c.blocker+" is no longer a folder", u.moveAside(c.name))
	case now == object.Special:
		u.fail(name, "now "+now.String(), u.moveAside(c.name))
	case now != object.Absent && (then == object.Folder) != (now == object.Folder):
		u.fail(name, "it is now "+now.String(), u.moveAside(c.name))
	case now == object.File && u.isTooLarge(c.name):
		u.fail(name, cannotSave+object.TooLarge.String(), u.moveAside(c.name))
	default:
		if now == object.File && !c.now.ID.IsZero() {
			_ = u.copy(io.Discard, c.now.ID) // finds damage to the copy while the file is still there
		}
		u.writes = append(u.writes, c)
	}
}

const cannotSave = "what is there now cannot be saved first: "

func (u *undoing) fail(name, reason, remedy string) {
	u.Failed = append(u.Failed, Omission{name, reason, remedy})
}

func (u *undoing) leave(name, reason, remedy string) {
	u.Left = append(u.Left, Omission{name, reason, remedy})
}

// lossOf describes a change to something of which there is no copy.
func lossOf(c change) string {
	fate := "it has changed"
	if c.now.Kind == object.Absent {
		fate = "it is gone"
	}
	if was, known := c.then.Unsaved(); known {
		when := time.Unix(0, was.Modified).Format(time.DateTime)
		fate += fmt.Sprintf(" (it had %d bytes, from %s)", was.Size, when)
	}
	return fate + ", and was not saved: " + c.then.Kind.String()
}

// noteUnsaved reports what the checkpoint has no copy of, if it was asked for or has changed.
func (u *undoing) noteUnsaved(s *state, changes []change) {
	for _, name := range u.chosen {
		_, err := os.Lstat(u.path(name))
		overlaps := func(c change) bool { return paths.Within(name, c.name) || paths.Within(c.name, name) }
		if name == "" || slices.ContainsFunc(changes, overlaps) {
			continue
		}
		if then, _ := u.entryAt(s, name); then.Kind.Skipped() {
			u.fail(name, "it was not saved: "+then.Kind.String(), elsewhere)
		} else if then.Kind == object.Absent && err != nil {
			u.fail(name, "the checkpoint has no such path", "Check the spelling, or try another checkpoint.")
		}
	}
	u.noteChangesSinceVersion1(s)
}

// noteChangesSinceVersion1 goes by the clock, since that version kept nothing of a skipped file.
func (u *undoing) noteChangesSinceVersion1(s *state) {
	if u.now == nil {
		return
	}
	for _, gap := range u.now.Gaps("") {
		isWork := gap.Kind != object.Generated && gap.Kind != object.Special
		if !isWork || !u.chosen.holds(gap.Name) || slices.Contains(u.chosen, gap.Name) {
			continue
		}
		then, _ := u.entryAt(s, gap.Name)
		if !then.Kind.Skipped() || !then.ID.IsZero() {
			continue
		}
		if info, err := os.Lstat(u.path(gap.Name)); err == nil && info.ModTime().After(s.record.Time) {
			u.leave(gap.Name, "it has changed, and was not saved in full: "+then.Kind.String(), elsewhere)
		}
	}
}

// saveFirst takes the checkpoint that makes the undo reversible, and drops the
// writes that it does not cover.
func (u *undoing) saveFirst() error {
	summary := fmt.Sprint("safety-net undo ", u.Checkpoint.Number)
	if u.LastSeen {
		summary = "safety-net undo " + LastSeen
	}
	u.begun.Call, u.begun.Key = checkpoint.Call{Agent: ownAgent, Tool: "undo", Summary: summary}, checkpoint.NewKey()
	lost, err := u.beginOwnStep(&u.begun, u.writes)
	if err != nil {
		return fmt.Errorf("nothing was restored, since the present state cannot be saved first: %w", err)
	}
	if saved := describe(u.begun.Record); saved.Number > 0 {
		u.Before = &saved
	}
	unsaved := map[string]bool{}
	for _, e := range lost {
		unsaved[e.Name] = true
		u.fail(e.Name, cannotSave+e.Kind.String(), u.moveAside(e.Name))
	}
	u.writes = slices.DeleteFunc(u.writes, func(c change) bool { return unsaved[c.name] })
	u.dropIncompleteDatabases(unsaved)
	return nil
}

package history

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"safety-net/core/checkpoint"
	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/checkpoint/target"
)

// dropWrite gives up on a path, and on the database or journals that it belongs with.
func (part *reversal) dropWrite(name, reason, remedy string) {
	database, _ := cutJournal(name)
	part.writes = slices.DeleteFunc(part.writes, func(c change) bool {
		other, _ := cutJournal(c.name)
		if other == database {
			part.fail(c.name, reason, remedy)
			part.unlist(c.name)
		}
		return other == database
	})
}

// unlist takes a path that could not be changed off the report.
func (part *reversal) unlist(name string) {
	part.whole.Changes = slices.DeleteFunc(part.whole.Changes, func(c Changed) bool {
		return c.Root == part.Root() && strings.TrimSuffix(c.Path, "/") == name
	})
}

// write changes the files, and reports whether all went well. What is only removed goes
// last, so that a renamed file is never missing under both of its names.
func (part *reversal) write() bool {
	if len(part.writes) == 0 {
		return true
	}
	isSound := part.checkDatabases()
	var inTheWay, restored, removed []change
	isReplaced := map[string]bool{}
	for _, c := range part.writes {
		changesKind := c.now.Kind != object.Absent && (c.now.Kind == object.Folder) != (c.then.Kind == object.Folder)
		_, isJournal := cutJournal(c.name)
		isReplaced[c.name] = isReplaced[path.Dir(c.name)] || changesKind && c.then.Kind != object.Absent
		switch {
		case c.now.Kind != object.Absent && isReplaced[c.name] || isJournal && c.then.Kind == object.Absent:
			inTheWay = append(inTheWay, c)
			c.now = object.Entry{}
		case c.then.Kind == object.Absent:
			removed = append(removed, c)
		}
		if c.then.Kind != object.Absent {
			restored = append(restored, c)
		}
	}
	err := errors.Join(part.remove(inTheWay), part.restore(restored))
	if err == nil && !slices.ContainsFunc(restored, func(c change) bool { return c.err != nil }) {
		err = part.remove(removed)
	} else {
		for i := range removed {
			removed[i].err = errors.New("it was kept, since other files could not be restored")
		}
	}
	for _, c := range slices.Concat(inTheWay, restored, removed) {
		if trouble := cmp.Or(c.err, err); trouble != nil {
			part.fail(c.name, trouble.Error(), "Put that right, then run the same revert again.")
			part.unlist(c.name)
			isSound = false
		}
	}
	return isSound
}

// checkDatabases reads the copies of databases that have journals, so that damage cannot mix two states.
func (part *reversal) checkDatabases() (isSound bool) {
	hasJournal := map[string]bool{}
	for _, c := range part.writes {
		if database, isJournal := cutJournal(c.name); isJournal {
			hasJournal[database] = true
		}
	}
	isSound = true
	for _, c := range slices.Clone(part.writes) {
		if database, _ := cutJournal(c.name); !hasJournal[database] || c.then.Kind != object.File {
			continue
		}
		if err := part.copy(io.Discard, c.then.ID); err != nil {
			part.dropWrite(c.name, err.Error(), elsewhere)
			isSound = false
		}
	}
	return isSound
}

// remove deletes each path, a folder after its contents, and sets the err of those where that fails.
func (v *view) remove(changes []change) error {
	root, err := os.OpenRoot(v.Root())
	if err != nil {
		return err
	}
	defer root.Close()
	for i := len(changes) - 1; i >= 0; i-- {
		changes[i].err = root.Remove(changes[i].name)
	}
	return nil
}

// beginOwnStep takes the checkpoint that makes an undo or a revert reversible. It returns
// the paths among the writes that it could not save.
func (v *view) beginOwnStep(l *checkpoint.Line, writes []change) (lost []object.Entry, err error) {
	var targets []target.Target
	var claims []object.Entry
	for _, c := range writes {
		t := target.Target{Root: v.Root(), Path: v.path(c.name), Risk: target.Certain}
		if c.now.Kind == object.Folder {
			t.Risk = target.Touched
		}
		if c.now.Kind != object.Folder || v.now == nil {
			targets = append(targets, t)
		}
		c.then.Name = c.name
		claims = append(claims, c.then)
	}
	slices.SortStableFunc(targets, func(a, b target.Target) int { return cmp.Compare(b.Risk, a.Risk) })
	return v.session.Begin(l, v.now, targets, claims)
}

// endOwnStep records what an undo or a revert has done.
func (v *view) endOwnStep(begun *checkpoint.Line, failed bool) (err error) {
	if begun.Number == 0 {
		return nil
	}
	v.now, err = v.session.Scan()
	if err == nil {
		err = v.session.End(begun, v.now, failed)
	}
	if err != nil {
		return fmt.Errorf("the files were changed, but that could not be entered in the history: %w", err)
	}
	return nil
}

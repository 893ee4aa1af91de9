package history

import (
	"errors"
	"io"
	"maps"
	"os"
	"path"
	"slices"

	"safety-net/core/checkpoint/internal/object"
)

// filePlanner works out what each path is to become.
type filePlanner struct {
	*reversal
	chains  map[string][]edit // each path's edits, oldest first
	planned map[string]change
	// written is what an earlier try at this revert was about to write.
	written map[string]object.Entry
}

func (part *reversal) planFiles() error {
	p := filePlanner{part, map[string][]edit{}, map[string]change{}, map[string]object.Entry{}}
	for _, try := range part.unfinished() {
		claims, err := part.byName(try.Claims)
		if err != nil {
			return err
		}
		maps.Copy(p.written, claims)
	}
	for _, e := range part.edits {
		p.chains[e.name] = append(p.chains[e.name], e)
	}
	p.followRenames()
	for _, name := range slices.Sorted(maps.Keys(p.chains)) {
		if err := p.planPath(name); err != nil {
			return err
		}
	}
	p.joinDatabases()
	p.checkFolders()
	part.writes = slices.SortedFunc(maps.Values(p.planned), byPath)
	return nil
}

func (p *filePlanner) planPath(name string) error {
	chain, now := p.chains[name], p.current(name)
	first, last := chain[0].before, chain[len(chain)-1].after
	if _, isPlanned := p.planned[name]; isPlanned || p.isWritten(name, now) || p.isAt(name, first, now) {
		return nil
	}
	switch {
	case isMadeByTools(first) && now.Kind == object.Absent:
		p.leave(shown(name, first), "it is gone, and was not saved: "+first.Kind.String(), "Run what made it again.")
		return nil
	case isMadeByTools(first) || isMadeByTools(last):
		if now.Kind != object.Absent {
			p.leave(shown(name, last), "it cannot be saved first: "+last.Kind.String(), "Delete it if you do not need it.")
		}
		return nil
	case first.Kind.Skipped():
		p.fail(name, lossOf(change{then: first, now: now}), elsewhere)
		return nil
	}
	want, isClean, err := p.rewind(name, now, chain)
	if errors.Is(err, object.ErrDropped) || errors.Is(err, object.ErrDamaged) {
		p.fail(name, err.Error(), elsewhere)
		return nil
	}
	if err != nil {
		return err
	}
	if !isClean && !p.isGuards(name, p.chosen) {
		p.conflict(name, overlapOf(last, now))
	}
	p.set(name, want, now)
	return nil
}

func overlapOf(left, now object.Entry) string {
	switch {
	case now.Kind == object.Absent:
		return "it has been deleted since"
	case left.Kind == object.Absent:
		return "it has been made again since"
	}
	return "it has been changed since, in the same place"
}

func (p *filePlanner) isWritten(name string, now object.Entry) bool {
	want, isClaimed := p.written[name]
	return isClaimed && p.isSame(want, now)
}

// isAt reports whether a path is as an entry says. For one without a copy it looks at the disk.
func (p *filePlanner) isAt(name string, e, now object.Entry) bool {
	if was, isUnsaved := e.Unsaved(); isUnsaved {
		info, err := os.Lstat(p.path(name))
		return err == nil && info.Size() == was.Size && info.ModTime().UnixNano() == was.Modified
	}
	return p.isSame(e, now)
}

// set plans a write, or says why there is none.
func (p *filePlanner) set(name string, want, now object.Entry) {
	switch {
	case p.isSame(want, now):
	case p.isGuards(name, p.chosen):
		if max(want.Kind, now.Kind) != object.Folder {
			p.leave(name, "it configures the guard", "To take it back, run: "+p.commandFor(name))
		}
	case want.Kind.Skipped():
		p.fail(name, lossOf(change{then: want, now: now}), elsewhere)
	case now.Kind == object.Special:
		p.fail(name, "now "+now.Kind.String(), "Move that aside, then run: "+p.commandFor(name))
	case now.Kind == object.File && p.isTooLarge(name):
		p.fail(name, cannotSave+object.TooLarge.String(), "Move that aside, then run: "+p.commandFor(name))
	default:
		if now.Kind == object.File {
			_ = p.copy(io.Discard, now.ID) // This finds damage to the copy while the file is still there.
		}
		p.planned[name] = change{name: name, then: want, now: now}
		for _, e := range p.chains[name] {
			p.weigh(name, e.origin)
		}
	}
}

// rewind takes a path's edits out of what it is now, the newest first. Where that is not
// clean, the result is what the steps found.
func (p *filePlanner) rewind(name string, now object.Entry, chain []edit) (want object.Entry, isClean bool, err error) {
	want, isClean = now, true
	for end := len(chain); end > 0; {
		// Edits with nobody else's in between count as one.
		start := end - 1
		for start > 0 && p.isSame(chain[start-1].after, chain[start].before) {
			start--
		}
		before, after := chain[start].before, chain[end-1].after
		end = start
		switch {
		case p.isSame(before, after) || p.isSame(before, want):
		case p.isSame(after, want) || want == now && p.isAt(name, after, now):
			want = before
		case want.Kind == object.Folder && after.Kind == object.Folder && before.Kind != object.Folder:
			want = before // Somebody has changed only its mode.
		case want.Kind == object.Folder && before.Kind == object.Folder:
		case before.Kind == object.Folder && after.Kind == object.Folder:
		case before.Kind == object.File && after.Kind == object.File && want.Kind == object.File:
			var merged bool
			want, merged, err = p.mergeFile(name, want, before, after)
			isClean = isClean && merged
		default:
			want, isClean = before, false
		}
		if err != nil {
			return want, true, err
		}
	}
	if want.Kind == object.File && want.ID != now.ID {
		_, _, err = p.holder(want.ID)
	}
	return want, isClean, err
}

// mergeFile takes the change from before to after out of a file.
func (p *filePlanner) mergeFile(name string, file, before, after object.Entry) (object.Entry, bool, error) {
	if file.Mode == after.Mode {
		file.Mode = before.Mode
	}
	if p.sameContents(before.ID, after.ID) || p.sameContents(before.ID, file.ID) {
		return file, true, nil
	}
	isUntouched := p.sameContents(after.ID, file.ID)
	var texts [3]string
	for i, e := range [...]object.Entry{file, after, before} {
		var err error
		if !isUntouched {
			texts[i], err = p.textOf(name, e)
		}
		if isUntouched || errors.Is(err, errNotText) {
			file.ID = before.ID
			return file, isUntouched, nil
		}
		if err != nil {
			return file, true, err
		}
	}
	merged, isClean, err := mergeText(p.places.Host, texts[0], texts[1], texts[2])
	if err == nil {
		file.ID, err = p.session.Put([]byte(merged))
	}
	return file, isClean, err
}

// checkFolders keeps the folders that hold others' files, and drops the writes that
// somebody else's file is in the way of.
func (p *filePlanner) checkFolders() {
	names := slices.Sorted(maps.Keys(p.planned))
	for _, name := range slices.Backward(names) {
		c := p.planned[name]
		if c.now.Kind != object.Folder || c.then.Kind == object.Folder || p.willBeEmpty(name) {
			continue
		}
		delete(p.planned, name)
		if c.then.Kind != object.Absent {
			p.fail(name, "it is now a folder with other files in it", "Move that aside, then run: "+p.commandFor(name))
		} else if exists(p.path(name + "/.git")) {
			p.leave(name+"/.git", "a repository's history is never saved", "Delete it if you do not need it.")
		}
	}
	for _, name := range names {
		c, isPlanned := p.planned[name]
		if !isPlanned || c.then.Kind == object.Absent {
			continue
		}
		blocker := p.blocker(name)
		if blocker != "" && p.planned[blocker].then.Kind != object.Folder {
			delete(p.planned, name)
			p.fail(name, blocker+" is no longer a folder", "Move that aside, then run: "+p.commandFor(name))
		}
	}
}

func (p *filePlanner) willBeEmpty(folder string) bool {
	entries, err := os.ReadDir(p.path(folder))
	return err == nil && !slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		c, isPlanned := p.planned[path.Join(folder, entry.Name())]
		return !isPlanned || c.then.Kind != object.Absent
	})
}

package history

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"safety-net/core/checkpoint"
	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/checkpoint/target"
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
	if errors.Is(err, object.ErrDropped) {
		p.fail(name, err.Error(), elsewhere)
		return nil
	}
	if err == nil && p.set(name, want, now) || !isClean && !p.isGuards(name, p.chosen) {
		for _, e := range chain {
			p.weigh(name, e.origin)
		}
		if !isClean {
			p.conflict(name, overlapOf(last, now))
		}
	}
	return err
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

// set plans a write, and reports whether there is one.
func (p *filePlanner) set(name string, want, now object.Entry) bool {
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
		p.planned[name] = change{name: name, then: want, now: now}
		return true
	}
	return false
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

// followRenames takes what others have changed in a renamed file back to its old name.
// Without such changes, a rename needs no more than one path's removal and another's return.
func (p *filePlanner) followRenames() {
	type departure struct {
		contents object.ID
		step     *step
	}
	oldNames := map[departure][]string{}
	for name, chain := range p.chains {
		if last := chain[len(chain)-1]; last.before.Kind == object.File && last.after.Kind == object.Absent {
			key := departure{last.before.ID, last.step}
			oldNames[key] = append(oldNames[key], name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.chains)) {
		chain := p.chains[name]
		sources := oldNames[departure{chain[0].after.ID, chain[0].step}]
		if chain[0].before.Kind != object.Absent || len(sources) != 1 || p.chains[sources[0]] == nil {
			continue
		}
		old, now := sources[0], p.current(name)
		oldNow := p.current(old)
		if p.isWritten(old, oldNow) && p.isWritten(name, object.Entry{}) {
			p.set(name, object.Entry{}, now) // An earlier try has got halfway.
			delete(p.chains, name)
			continue
		}
		if now.Kind != object.File || oldNow.Kind != object.Absent || p.isTooLarge(name) || p.isGuards(name, p.chosen) {
			continue
		}
		whole := slices.Concat(p.chains[old][:len(p.chains[old])-1], chain[1:])
		want, isClean, err := p.rewind(name, now, whole)
		if err != nil || !isClean || want.Kind != object.File {
			continue // Each name is then taken on its own, which reports the trouble.
		}
		if _, _, missing := p.holder(want.ID); missing != nil {
			continue
		}
		if p.set(old, want, oldNow) {
			p.set(name, object.Entry{}, now)
			p.weigh(name, chain[0].origin)
		}
	}
}

// joinDatabases makes each database and its journals all as the first step found them, or leaves them all.
func (p *filePlanner) joinDatabases() {
	seen := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(p.chains)) {
		database, _ := cutJournal(name)
		_, isPlanned := p.planned[name]
		if !isPlanned || seen[database] || slices.Contains(p.chosen, name) && !p.chosen.holds(database) {
			continue
		}
		seen[database] = true
		members := membersOf(database)
		isThere := func(journal string) bool {
			_, err := os.Lstat(p.path(journal))
			return err == nil || p.chains[journal] != nil
		}
		if slices.ContainsFunc(members[1:], isThere) && p.isDatabase(database) {
			p.joinDatabase(members, p.chains[name][0].step)
		}
	}
}

func membersOf(database string) []string {
	members := []string{database}
	for _, suffix := range checkpoint.JournalSuffixes {
		members = append(members, database+suffix)
	}
	return members
}

func (p *filePlanner) joinDatabase(members []string, first *step) {
	for _, name := range members {
		if chain := p.chains[name]; chain != nil && chain[0].step.begin < first.begin {
			first = chain[0].step
		}
	}
	for _, name := range members {
		then, _, err := p.entryIn(first.Line, name)
		now := p.current(name)
		planned, isPlanned := p.planned[name]
		if isPlanned && p.isSame(planned.then, then) || !isPlanned && p.isAt(name, then, now) {
			continue
		}
		if err == nil && !then.Kind.Skipped() && !p.isTooLarge(name) {
			p.conflict(name, "it has changed since, and a database goes only with its own journals")
			p.set(name, then, now)
			continue
		}
		for _, other := range members {
			if _, isPlanned := p.planned[other]; isPlanned {
				p.fail(other, name+" belongs with it, and cannot be restored", elsewhere)
			}
			delete(p.planned, other)
		}
		return
	}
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

package history

import (
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"safety-net/core/checkpoint"
	"safety-net/core/checkpoint/internal/object"
)

// A database's journal holds pages that belong to one state of the database. Whoever
// opens the database writes them into it, so a journal from another state ruins it.
// They are therefore restored together or not at all, and a journal that did not exist
// at the checkpoint is moved out of the database's way.

// cutJournal is the database that a file would be the journal of, or else the name itself.
func cutJournal(name string) (database string, isJournal bool) {
	for _, suffix := range checkpoint.JournalSuffixes {
		if database, found := strings.CutSuffix(name, suffix); found && database != "" {
			return database, true
		}
	}
	return name, false
}

// joinDatabases marks the changes that depend on each other.
func (c *comparison) joinDatabases() {
	for _, name := range slices.Sorted(maps.Keys(c.changes)) {
		journal := c.changes[name]
		database, isJournal := cutJournal(name)
		if !isJournal || slices.Contains(c.chosen, name) && !c.chosen.holds(database) {
			continue // Whoever names a journal alone gets it alone.
		}
		then, _ := c.entryAt(c.state, database) // Damage is reported for the database itself.
		main, hasChanged := c.changes[database]
		switch {
		case then.Kind.Skipped() || hasChanged && !c.canRestore(main):
			journal.apart = database
		case then.Kind != object.File:
		case !c.canRestore(journal) && hasChanged:
			main.apart = name
			c.changes[database] = main
		case journal.then.Kind == object.Absent && journal.now.Kind != object.Folder && c.isDatabase(database):
			journal.isNewJournal = hasChanged || c.holdsPages(name)
		}
		c.changes[name] = journal
	}
	for name, journal := range c.changes {
		if database, isJournal := cutJournal(name); isJournal && c.changes[database].apart != "" {
			journal.apart, journal.isNewJournal = database, false
			c.changes[name] = journal
		}
	}
}

func (c *comparison) canRestore(one change) bool {
	return !one.then.Kind.Skipped() && one.blocker == "" && !c.isTooLarge(one.name)
}

func (c *comparison) holdsPages(journal string) bool {
	info, err := os.Lstat(c.path(journal))
	return err == nil && info.Size() > 0 && !strings.HasSuffix(journal, "-shm")
}

// isDatabase tells a database from a file such as "notes" beside "notes-journal". One that
// is gone or has been emptied gets the benefit of the doubt.
func (v *view) isDatabase(name string) bool {
	file, err := object.Open(v.path(name), os.O_RDONLY)
	if err != nil {
		return true
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, 16)) // What cannot be read counts as empty.
	isSQLite := strings.HasPrefix(string(head), "SQLite format 3")
	return len(head) == 0 || isSQLite || strings.Contains(string(head), "DUCK")
}

// asideName is what a journal is called once it is out of the way.
func (u *undoing) asideName(name string) string {
	if u.Before == nil {
		return name + ".set-aside"
	}
	return fmt.Sprintf("%s.set-aside-%d", name, u.Before.Number)
}

// dropIncompleteDatabases leaves a database and all its journals if one of them is among the failed.
func (u *undoing) dropIncompleteDatabases(failed map[string]bool) {
	incomplete := map[string]string{}
	for name := range failed {
		database, _ := cutJournal(name)
		incomplete[database] = name
	}
	u.writes = slices.DeleteFunc(u.writes, func(c change) bool {
		database, _ := cutJournal(c.name)
		culprit := incomplete[database]
		if culprit != "" && !failed[c.name] {
			u.fail(c.name, culprit+" belongs with it, and cannot be restored", elsewhere)
		}
		return culprit != "" && !failed[c.name]
	})
}

// write restores the files. It first reads the copies of databases that have journals,
// and moves new journals aside, so that neither damage nor a kill can mix two states.
func (u *undoing) write() error {
	hasJournal, failed := map[string]bool{}, map[string]bool{}
	for _, c := range u.writes {
		if database, isJournal := cutJournal(c.name); isJournal {
			hasJournal[database] = true
		}
	}
	for i := range u.writes {
		c := &u.writes[i]
		if database, _ := cutJournal(c.name); hasJournal[database] && c.then.Kind == object.File {
			c.err = u.copy(io.Discard, c.then.ID)
		}
		if c.err != nil {
			failed[c.name] = true
		}
	}
	u.dropIncompleteDatabases(failed)
	for i := range u.writes {
		c := &u.writes[i]
		if c.isNewJournal {
			c.err = os.Rename(u.path(c.name), u.path(u.asideName(c.name)))
		}
		if c.err != nil {
			failed[c.name] = true
		}
	}
	u.dropIncompleteDatabases(failed)
	return u.restore(u.writes)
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

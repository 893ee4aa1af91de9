package history

import (
	"errors"
	"maps"
	"slices"

	"safety-net/core/checkpoint"
	"safety-net/core/checkpoint/internal/gitstate"
	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/host/place"
	"safety-net/core/internal/git"
	"safety-net/core/policy"
)

// Authorship tells what one session has certainly made in one work tree. The judge
// takes that for proof, so whatever is uncertain or cannot be read counts for nothing.
type Authorship struct {
	past    *History
	session string
	lines   []checkpoint.Line
}

// AuthorshipOf reads the ledger of the work tree at top. It takes no lock and writes nothing.
func AuthorshipOf(places *place.Map, p *policy.Policy, top, session string) *Authorship {
	a := &Authorship{past: &History{checkpoint.For(places, top, p.Checkpoints), places, p, top}, session: session}
	if top != "" && session != "" {
		a.lines, _ = a.past.store.Lines() // Without them nothing is the session's own.
	}
	return a
}

// eachStep visits the session's steps that are known to have ended, oldest first.
func (a *Authorship) eachStep(visit func(*step) error) error {
	if len(a.lines) == 0 {
		return ErrNone
	}
	v := a.past.newView(a.past.store.OpenToRead(), toRead, a.lines)
	var err error
	for _, s := range v.timeline().steps {
		if err == nil && s.Session == a.session && s.result != nil {
			err = visit(s)
		}
	}
	return errors.Join(err, v.close())
}

// Versions lists the contents through which the session alone has brought a file to
// what it is, as git's ids, with "" for no file. The first is what it started from. The
// last is end, or the file as it is if that is nil.
//
// Contents are followed wherever they go, so the session's edit is still its own after
// a stay in the stash. For the same reason, contents that were first seen as somebody
// else's stay so, whoever brings them back.
func (a *Authorship) Versions(name string, end *string) []string {
	cameFrom := map[string][]string{}
	lineage := func(id string) []string {
		if cameFrom[id] == nil {
			cameFrom[id] = []string{id}
		}
		return cameFrom[id]
	}
	err := a.eachStep(func(s *step) error {
		edits, err := s.edits(selection{name})
		for _, e := range edits {
			if e.name != name || e.before.Kind.Skipped() || e.after.Kind.Skipped() {
				continue
			}
			before, after := lineage(s.view.gitID(e.before)), s.view.gitID(e.after)
			isNew := cameFrom[after] == nil || after == ""
			if isNew && e.certainty == certain && !s.bringsBack(e) {
				cameFrom[after] = append(slices.Clone(before), after)
			}
			lineage(after)
		}
		return err
	})
	if err != nil {
		return nil
	}
	if end != nil {
		return lineage(*end)
	}
	v := a.past.newView(a.past.store.OpenToRead(), toRead, nil)
	defer v.close()
	return lineage(v.gitID(v.current(name)))
}

func (v *view) gitID(e object.Entry) string {
	if e.Kind == object.Absent {
		return ""
	}
	return v.digest(e.ID).String()
}

// bringsBack reports whether an edit may only have fetched contents from a stash or another file.
func (s *step) bringsBack(e edit) bool {
	if e.after.Kind == object.Absent {
		return false
	}
	moves, movesErr := s.moves()
	all, editsErr := s.edits(nil)
	takesStash := func(m move) bool { return m.Kind == gitstate.Stash && m.After == "" }
	isSource := func(other edit) bool { return other.name != e.name && other.before.ID == e.after.ID }
	return s.Restores || movesErr != nil || editsErr != nil ||
		slices.ContainsFunc(moves, takesStash) || slices.ContainsFunc(all, isSource)
}

// MadeBranch reports whether the session created a branch, and made every move of it up
// to the commit tip. It also lists the commits that refs pointed to before then.
func (a *Authorship) MadeBranch(branch, tip string) (older []string, made bool) {
	reached := ""
	err := a.eachStep(func(s *step) error {
		moves, err := s.moves()
		for _, m := range moves {
			if m.Kind != gitstate.Ref || m.Name != "refs/heads/"+branch {
				continue
			}
			if m.Before == "" {
				before := s.view.gitState(m.from)
				older, made, reached = slices.Collect(maps.Values(before.Refs())), before.Err == nil, ""
				if git.IsID(before.Head()) {
					older = append(older, before.Head())
				}
			}
			made, reached = made && m.Before == reached && m.certainty == certain, m.After
		}
		return err
	})
	return older, err == nil && made && tip != "" && reached == tip
}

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
	// lineages has what [Authorship.Versions] answers, once that is first asked.
	lineages map[version][]string
}

// version is some contents of a file.
type version struct{ name, id string }

// AuthorshipOf reads the ledger of the work tree at top. It takes no lock and writes nothing,
// unless the result of the last call is still owed.
func AuthorshipOf(places *place.Map, p *policy.Policy, top, session string) *Authorship {
	a := &Authorship{past: &History{checkpoint.For(places, top, p.Checkpoints), places, p, top}, session: session}
	if top != "" && session != "" {
		a.past.store.Settle()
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
	if a.lineages == nil {
		a.lineages = map[version][]string{}
		if a.eachStep(a.follow) != nil {
			clear(a.lineages)
		}
	}
	if end != nil {
		return a.lineage(name, *end)
	}
	disk := &view{History: a.past, hashes: map[string]object.ID{}}
	if now := disk.current(name); now.Kind != object.Absent {
		return a.lineage(name, now.ID.String())
	}
	return a.lineage(name, "")
}

// lineage takes contents that are met for the first time for somebody else's.
func (a *Authorship) lineage(name, id string) []string {
	key := version{name, id}
	if a.lineages[key] == nil {
		a.lineages[key] = []string{id}
	}
	return a.lineages[key]
}

// follow adds the contents that a step has made. Those that it may only have fetched
// from a stash or from another file are not its own.
func (a *Authorship) follow(s *step) error {
	edits, editsErr := s.edits(nil)
	moves, movesErr := s.moves()
	takesStash := s.Restores || slices.ContainsFunc(moves, func(m move) bool {
		return m.Kind == gitstate.Stash && m.After == ""
	})
	displaced := map[object.ID]bool{}
	for _, e := range edits {
		displaced[e.before.ID] = true
	}
	for _, e := range edits {
		if max(e.before.Kind, e.after.Kind) >= object.Folder {
			continue
		}
		before, after := a.lineage(e.name, s.view.gitID(e.before)), s.view.gitID(e.after)
		key := version{e.name, after}
		isMade := a.lineages[key] == nil && !takesStash && !displaced[e.after.ID]
		if e.certainty == certain && (isMade || after == "") {
			a.lineages[key] = append(slices.Clone(before), after)
		}
		a.lineage(e.name, after)
	}
	return errors.Join(editsErr, movesErr)
}

func (v *view) gitID(e object.Entry) string {
	if e.Kind == object.Absent {
		return ""
	}
	return v.digest(e.ID).String()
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

package history

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"safety-net/core/checkpoint"
	"safety-net/core/checkpoint/internal/gitstate"
	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/host/paths"
	"safety-net/core/internal/git"
	"safety-net/core/redact"
)

// Step is one call of an agent, or one undo or revert, with what it changed.
type Step struct {
	// Number is also that of the checkpoint before it.
	Number int64     `json:"number"`
	Time   time.Time `json:"time"`
	checkpoint.Call
	// Prompt is the number of the prompt that it served, or zero.
	Prompt  int64       `json:"prompt,omitempty"`
	Changes []Changed   `json:"changes"`
	Git     []GitChange `json:"git"`
	// Uncertain is set if any of that may be somebody else's work.
	Uncertain  bool  `json:"uncertain,omitempty"`
	RevertedBy int64 `json:"revertedBy,omitempty"`
}

// Changed is a path that a step changed, or that a revert changes. Its Path is below
// Root, and has the bytes of the name on disk, which need not be UTF-8.
type Changed struct {
	Root string `json:"root"`
	File
	Uncertain bool `json:"uncertain,omitempty"`
}

// GitChange is a change to git's own state in the work tree at Root.
type GitChange struct {
	Root string `json:"root"`
	// Kind is "head", "ref", "stash", "index" or "operation".
	Kind string `json:"kind"`
	// Name is that of the ref, the id of the stash, or the path in the index.
	Name string `json:"name,omitempty"`
	// Text says what changed, for a person.
	Text string `json:"text"`
}

// Prompt is something that the user asked for, with the steps that served it. Where the
// agent reports no prompt, it has the number zero, and the steps of one turn or just one.
type Prompt struct {
	Number  int64     `json:"number"`
	Time    time.Time `json:"time"`
	Agent   string    `json:"agent"`
	Session string    `json:"sessionId,omitempty"`
	// Text is cut short and redacted.
	Text  string `json:"text"`
	Steps []Step `json:"steps"`
}

// Filter chooses steps. The zero value chooses all that changed something.
type Filter struct {
	// Session is a session's id, or the start of one.
	Session string
	Prompt  int64
	Since   time.Time
	// Before, unless zero, leaves out the steps from this number on.
	Before int64
	// Paths are files and folders, absolute or from the history's working folder.
	Paths []string
	// Search, unless empty, keeps the steps that changed a path whose [History.Label] has this text.
	Search string
	// Idle also lists the steps that changed nothing.
	Idle bool
	// Limit, unless zero, is how many of the newest steps to list.
	Limit int
}

// Listing is some steps under their prompts, oldest first.
type Listing struct {
	Prompts []Prompt `json:"prompts"`
	// More is set if the limit has left out older steps.
	More bool `json:"more"`
}

// Steps lists what has been done, without the contents of files. It takes no lock.
func (h *History) Steps(filter Filter) (Listing, error) {
	listing := Listing{Prompts: []Prompt{}}
	err := h.follow(toRead, func(all *stores) error {
		session, err := all.sessionNamed(filter.Session)
		if err != nil {
			return err
		}
		var found []*step
		described := map[*step]Step{}
		for _, s := range slices.Backward(all.timeline().steps) {
			if !filter.admits(s, session) {
				continue
			}
			// A step that cannot be read is listed with the reason, and hides no other.
			one, _ := all.describe(s, filter.Paths, false)
			if len(one.Changes)+len(one.Git) == 0 && (!filter.Idle || filter.Paths != nil) {
				continue
			}
			if filter.Search != "" && len(h.matching(one.Changes, filter.Search)) == 0 {
				continue
			}
			listing.More = len(found) == filter.Limit && filter.Limit > 0
			if listing.More {
				break
			}
			found, described[s] = append(found, s), one
		}
		slices.Reverse(found)
		listing.Prompts = underPrompts(found, described)
		return nil
	})
	if errors.Is(err, ErrNone) {
		err = nil
	}
	return listing, err
}

func (f *Filter) admits(s *step, session string) bool {
	return (session == "" || s.Session == session) && !s.Time.Before(f.Since) &&
		(f.Before == 0 || s.Number < f.Before) && (f.Prompt == 0 || s.promptNumber() == f.Prompt)
}

func (s *step) promptNumber() int64 {
	if s.prompt == nil {
		return 0
	}
	return s.prompt.Prompt
}

func underPrompts(steps []*step, described map[*step]Step) []Prompt {
	prompts, places := []Prompt{}, map[*checkpoint.Line]int{}
	for _, s := range steps {
		at, isListed := places[s.turn]
		if !isListed || s.turn == nil {
			p := Prompt{Time: s.Time, Agent: s.Agent, Session: s.Session}
			if s.prompt != nil {
				p.Number, p.Time, p.Text = s.prompt.Prompt, s.prompt.Time, s.prompt.Summary
			}
			at, places[s.turn], prompts = len(prompts), len(prompts), append(prompts, p)
		}
		prompts[at].Steps = append(prompts[at].Steps, described[s])
	}
	return prompts
}

// Session sums up one session of an agent.
type Session struct {
	ID    string    `json:"id"`
	Agent string    `json:"agent"`
	First time.Time `json:"first"`
	Last  time.Time `json:"last"`
	// Title is its first prompt.
	Title   string `json:"title"`
	Prompts int    `json:"prompts"`
	Steps   int    `json:"steps"`
}

// Sessions lists the sessions in the order in which they began. It reads only the ledger.
func (h *History) Sessions() ([]Session, error) {
	lines, err := h.store.Lines()
	sessions, places := []Session{}, map[string]int{}
	for i := range lines {
		l := &lines[i]
		if l.Session == "" || l.Event == checkpoint.Result || l.Event == checkpoint.TurnEnd {
			continue
		}
		if _, isListed := places[l.Session]; !isListed {
			places[l.Session] = len(sessions)
			sessions = append(sessions, Session{ID: l.Session, Agent: l.Agent, First: l.Time})
		}
		s := &sessions[places[l.Session]]
		s.Last = l.Time
		if l.Event == checkpoint.Prompt {
			s.Title, s.Prompts = cmp.Or(s.Title, l.Summary), s.Prompts+1
		} else {
			s.Steps++
		}
	}
	return sessions, err
}

// sessionNamed completes the start of a session's id.
func (v *view) sessionNamed(start string) (string, error) {
	var found []string
	for _, s := range v.timeline().steps {
		if start == "" || s.Session == start {
			return start, nil
		}
		if strings.HasPrefix(s.Session, start) && !slices.Contains(found, s.Session) {
			found = append(found, s.Session)
		}
	}
	if len(found) > 1 {
		return "", fmt.Errorf("%s is the start of several sessions: %s", start, strings.Join(found, ", "))
	}
	if len(found) == 0 && start != "" {
		return "", fmt.Errorf("%w: the session %s has none here", ErrNoStep, start)
	}
	return cmp.Or(found...), nil
}

// ErrNoStep is returned for a step, prompt or session that the history does not have.
var ErrNoStep = errors.New("there is no such step")

// numbered lists the steps with a number. Calls that found the same state may share one.
func (v *view) numbered(number int64) ([]*step, error) {
	all := v.timeline().steps
	steps := slices.DeleteFunc(slices.Clone(all), func(s *step) bool { return s.Number != number })
	if len(steps) == 0 {
		first, last := all[0].Number, all[len(all)-1].Number
		return nil, fmt.Errorf("%w: %d (the numbers run from %d to %d)", ErrNoStep, number, first, last)
	}
	return steps, nil
}

// Show is what one step itself changed, with a patch for each file that is no secret.
// It takes no lock.
func (h *History) Show(number int64, names []string) (shown Step, err error) {
	err = h.follow(toRead, func(all *stores) error {
		shown, err = all.show(number, names, true)
		return err
	})
	return shown, err
}

func (all *stores) show(number int64, names []string, withPatches bool) (shown Step, err error) {
	steps, err := all.numbered(number)
	for _, s := range steps {
		one, err := all.describe(s, names, withPatches)
		if err != nil {
			return shown, err
		}
		if len(one.Changes)+len(one.Git) > 0 || len(shown.Changes)+len(shown.Git) == 0 {
			one.Changes, one.Git = append(one.Changes, shown.Changes...), append(one.Git, shown.Git...)
			shown = one
		}
	}
	return shown, err
}

func (all *stores) describe(s *step, names []string, withPatches bool) (Step, error) {
	one := Step{
		Number: s.Number, Time: s.Time, Call: s.Call, Prompt: s.promptNumber(), Changes: []Changed{}, Git: []GitChange{},
	}
	if s.revertedBy != nil {
		one.RevertedBy = s.revertedBy.Number
	}
	parts, err := all.parts(s)
	for _, part := range parts {
		err = errors.Join(err, one.add(part, part.view.within(names), withPatches))
	}
	if err != nil {
		unreadable := File{Path: "./", Status: "modified", Note: err.Error()}
		one.Changes = append(one.Changes, Changed{Root: all.Root(), File: unreadable})
	}
	return one, err
}

func (one *Step) add(s *step, chosen selection, withPatches bool) error {
	edits, editsErr := s.edits(chosen)
	moves, movesErr := s.moves()
	for i, e := range edits {
		if i+1 < len(edits) && paths.Below(e.name, edits[i+1].name) && e.isOnlyOfFolder() {
			continue // Its contents stand for it.
		}
		file := s.view.describeFile(change{name: e.name, then: e.before, now: e.after}, withPatches)
		one.Changes = append(one.Changes, Changed{s.view.Root(), file, e.certainty != certain})
		one.Uncertain = one.Uncertain || e.certainty != certain
	}
	for _, m := range moves {
		if chosen == nil || m.Kind == gitstate.Index && chosen.holds(m.Name) {
			one.Git = append(one.Git, describeMove(s.view.Root(), m.Move))
			one.Uncertain = one.Uncertain || m.certainty != certain
		}
	}
	return errors.Join(editsErr, movesErr)
}

// isOnlyOfFolder reports whether an edit makes or removes a folder, and nothing else.
func (e *edit) isOnlyOfFolder() bool {
	kinds := [2]object.Kind{e.before.Kind, e.after.Kind}
	return kinds == [2]object.Kind{object.Absent, object.Folder} || kinds == [2]object.Kind{object.Folder, object.Absent}
}

// within is the part of some paths that lies in the root. Unlike nil, it may select nothing.
func (h *History) within(names []string) selection {
	if len(names) == 0 {
		return nil
	}
	chosen := selection{}
	for _, name := range names {
		at := h.places.Disk.Real(h.places.Host.Abs(h.dir, name), false)
		if h.places.Within(h.Root(), at) {
			chosen = append(chosen, strings.TrimPrefix(at[len(h.Root()):], "/"))
		} else if h.places.Within(at, h.Root()) {
			chosen = append(chosen, "")
		}
	}
	return chosen
}

func describeMove(root string, m gitstate.Move) GitChange {
	choose := func(made, removed, changed string) string {
		switch {
		case m.Before == "":
			return made
		case m.After == "":
			return removed
		}
		return changed
	}
	c := GitChange{Root: root, Kind: string(m.Kind), Name: m.Name}
	from, to := shortRef(m.Before), shortRef(m.After)
	switch m.Kind {
	case gitstate.Head:
		c.Text = "HEAD: " + from + " to " + to
	case gitstate.Ref:
		c.Text = refTitle(m.Name) + ": " + choose("made at "+to, "deleted from "+from, from+" to "+to)
	case gitstate.Stash:
		_, message, _ := strings.Cut(cmp.Or(m.After, m.Before), "\t")
		c.Text = "stash " + choose("added", "dropped", "renamed") + ": " + redact.Excerpt(message, 200)
	case gitstate.Index:
		c.Text = "index: " + choose("added", "removed", "changed") + " " + m.Name
	case gitstate.Operation:
		c.Text = "merge or rebase " + choose("in progress", "ended", "at another commit")
	}
	return c
}

func shortRef(value string) string {
	if git.IsID(value) {
		return value[:10]
	}
	return strings.TrimPrefix(value, "refs/heads/")
}

func refTitle(name string) string {
	if tag, isTag := strings.CutPrefix(name, "refs/tags/"); isTag {
		return "tag " + tag
	}
	return "branch " + shortRef(name)
}

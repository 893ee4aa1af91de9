package history

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"time"

	"safety-net/core/checkpoint"
	"safety-net/core/checkpoint/internal/object"
)

// A ledger is a list of sightings: the state before each call, and after it where the
// agent reports that. A step lasts from one sighting to a later one. What differs between
// two sightings belongs to the steps that were running then, and to the user if there
// was none. Only the spans are worked out for the whole ledger. Comparing states is far
// slower, so that is done for one step at a time, when somebody asks.

// ownAgent is the agent of the steps that undo and revert make.
const ownAgent = "safety-net"

// longestUnheard is how long a call without a result is taken to run at most.
const longestUnheard = 10 * time.Minute

// step is one call in one store.
type step struct {
	*checkpoint.Line
	view *view
	// begin and end are places in the ledger. The place after its last line is the present.
	begin, end int
	result     *checkpoint.Line // nil if none came
	prompt     *checkpoint.Line // nil if none is known
	turn       *checkpoint.Line // the prompt, or else the end of its turn, or nil
	// mayNotHaveRun is set if the call was probably refused or interrupted.
	mayNotHaveRun bool
	beside        []*step // the steps that overlap it
	revertedBy    *step

	claims map[string]object.Entry // read when first needed
}

func (s *step) isOwn() bool { return s.Agent == ownAgent }

// isNarrow reports whether the step can have changed only the paths that it names.
func (s *step) isNarrow() bool { return s.Reach == checkpoint.OnlyClaims || s.Tree.IsZero() }

func (s *step) isComplete() bool { return s.result != nil && !s.result.Failed }

// timeline is the steps of one store, oldest first.
type timeline struct {
	steps []*step
	byKey map[string]*step
}

// timeline works out the steps when it is first called.
func (v *view) timeline() *timeline {
	if v.steps != nil {
		return v.steps
	}
	t := &timeline{byKey: make(map[string]*step, len(v.lines)/2)}
	prompts, hearsResults := map[string]*checkpoint.Line{}, map[string]bool{}
	unprompted := map[string][]*step{}
	for i := range v.lines {
		switch l := &v.lines[i]; l.Event {
		case "", checkpoint.Away:
			if l.Key == "" { // Version 1 had no keys.
				l.Key = strconv.FormatInt(l.Time.UnixMilli(), 36) + "#" + strconv.FormatInt(l.Number, 10)
			}
			s := &step{Line: l, view: v, begin: i}
			if !s.isOwn() {
				s.prompt, s.turn = prompts[l.Session], prompts[l.Session]
			}
			if !s.isOwn() && s.prompt == nil {
				unprompted[l.Session] = append(unprompted[l.Session], s)
			}
			t.steps, t.byKey[l.Key] = append(t.steps, s), s
		case checkpoint.Prompt:
			prompts[l.Session] = l
		case checkpoint.TurnEnd:
			for _, s := range unprompted[l.Session] {
				s.turn = l
			}
			delete(unprompted, l.Session)
		case checkpoint.Result:
			if s := t.byKey[l.Key]; s != nil && s.result == nil {
				s.result, s.end = l, i
				hearsResults[s.Agent+s.Session] = true
			}
		}
	}
	var running []*step
	for _, s := range t.steps {
		if s.result == nil {
			v.guessEnd(s, hearsResults[s.Agent+s.Session] && !s.isOwn())
		}
		running = slices.DeleteFunc(running, func(other *step) bool { return other.end <= s.begin })
		for _, other := range running {
			s.beside, other.beside = append(s.beside, other), append(other.beside, s)
		}
		running = append(running, s)
	}
	t.markReverted()
	v.steps = t
	return t
}

// guessEnd ends a step that has no result at the next sign of its session.
func (v *view) guessEnd(s *step, wasDue bool) {
	var next *checkpoint.Line
	for s.end = s.begin + 1; s.end < len(v.lines) && !s.isOwn(); s.end++ {
		l := &v.lines[s.end]
		if l.Session == s.Session && l.Event != checkpoint.Result {
			next = l
		}
		if next != nil || l.Time.Sub(s.Time) > longestUnheard {
			break
		}
	}
	wentOn := next != nil && next.Event != checkpoint.Prompt
	s.mayNotHaveRun = wasDue && (s.isNarrow() || s.Asked || !wentOn)
	for !s.isNarrow() && s.end < len(v.lines) && v.lines[s.end].Tree.IsZero() {
		s.end++ // Only a scan shows what it did.
	}
}

// markReverted goes backwards, since a revert that has itself been reverted does not count.
func (t *timeline) markReverted() {
	for _, revert := range slices.Backward(t.steps) {
		if revert.revertedBy != nil || revert.Partly || !revert.isComplete() {
			continue
		}
		for _, key := range revert.Reverts {
			if s := t.byKey[key]; s != nil {
				s.revertedBy = cmp.Or(s.revertedBy, revert)
			}
		}
	}
}

// sighting is the line at a place in the ledger, or else the present state.
func (v *view) sighting(at int) (*checkpoint.Line, error) {
	if at < len(v.lines) {
		return &v.lines[at], nil
	}
	if v.present != nil {
		return v.present, nil
	}
	var err error
	if v.now == nil {
		v.now, err = v.scan()
	}
	present := &checkpoint.Line{}
	if err == nil && v.now != nil {
		present.Tree = v.now.ID
		present.Git, err = v.session.SaveGit()
	}
	if err == nil {
		v.present = present
	}
	return present, err
}

// stores is a history together with the other stores that its steps have acted in.
type stores struct {
	*view
	others map[string]*view // by root; nil for one that has been deleted
}

// follow opens the history for a use that may lead to other stores.
func (h *History) follow(mode access, use func(*stores) error) error {
	return h.open(mode, func(v *view) error {
		all := &stores{v, map[string]*view{}}
		err := use(all)
		for _, other := range all.others {
			if other != nil {
				err = errors.Join(err, other.close())
			}
		}
		return err
	})
}

// parts lists a step as each store has it in which it acted.
func (all *stores) parts(s *step) ([]*step, error) {
	parts := []*step{s}
	for _, root := range s.Elsewhere {
		other, isOpen := all.others[root]
		if !isOpen {
			var err error
			other, err = Exactly(all.places.Host, root, all.dir).view(all.mode)
			if err != nil && !errors.Is(err, ErrNone) {
				return nil, err
			}
			all.others[root] = other
		}
		if other != nil && other.timeline().byKey[s.Key] != nil {
			parts = append(parts, other.timeline().byKey[s.Key])
		}
	}
	return parts, nil
}

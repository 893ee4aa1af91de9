package history

import (
	"path"

	"safety-net/core/checkpoint"
	"safety-net/core/checkpoint/internal/object"
)

// title is how good a reason there is to put a change down to a step. Where steps
// overlap, the change goes to the best.
type title uint8

const (
	noTitle    title = iota
	unheard          // the step may have been over by then
	unforeseen       // it is believed to do other things
	possible         // it runs code that may do anything
	claimed          // it names the path
	performed        // it is undo or revert, which say just what they do
)

// titleTo takes the empty name for git's state.
func (s *step) titleTo(name string) title {
	switch isClaimed := name != "" && s.isClaiming(name); {
	case s.isOwn() && (isClaimed || name == ""):
		return performed
	case s.mayNotHaveRun && s.isNarrow():
		return noTitle
	case isClaimed && !s.mayNotHaveRun:
		return claimed
	case s.isNarrow():
		return noTitle
	case s.result == nil:
		return unheard
	case s.Reach == checkpoint.Foreseen:
		return unforeseen
	}
	return possible
}

func (s *step) isClaiming(name string) bool {
	if s.claims == nil {
		s.claims, _ = s.view.byName(s.Claims) // Damage is reported where the step itself is read.
	}
	targets, _ := s.view.byName(s.Targets)
	_, isTarget := targets[name]
	for ; name != "." && !isTarget; name = path.Dir(name) {
		_, isTarget = s.claims[name]
	}
	return isTarget
}

// lateness is for a change that first shows in a result which was scanned in the background.
// It reports whether the change was made after the step, or else how surely it was not.
func (s *step) lateness(name string, seen int) (how certainty, isLater bool) {
	if s.result == nil || s.result.Late.IsZero() || seen != s.end || name == "" {
		return certain, false
	}
	late, err := s.view.byName(s.result.Late)
	now, _, nowErr := s.view.entryIn(s.result, name)
	if err != nil || nowErr != nil {
		return disputed, false
	}
	isLate := func(name string) bool {
		_, isListed := late[name]
		return isListed
	}
	if isLate(name) {
		return disputed, !s.isClaiming(name) && !s.result.Overdue
	}
	// A deletion leaves its time only on the folder above. A folder that is moved, with all
	// in it, leaves its time on itself and on its new parent.
	for below := name; below != "."; below = path.Dir(below) {
		if !isLate(path.Dir(below)) {
			continue
		}
		if now.Kind == object.Absent && s.isClaiming(name) {
			return probable, false
		}
		if now.Kind == object.Absent || isLate(below) {
			return disputed, false
		}
	}
	return certain, false
}

// share reports whether a change between two sightings is put down to the step, and how surely.
func (s *step) share(name string, from, to int) (how certainty, isOwn bool) {
	failed := s.result != nil && s.result.Failed && !s.isOwn()
	switch {
	case s.mayNotHaveRun || failed && s.isNarrow():
		how = disputed
	case s.result == nil || failed:
		how = probable
	}
	doubt, isLater := s.lateness(name, to)
	if isLater {
		return how, false
	}
	how = max(how, doubt)
	if len(s.beside) == 0 {
		return how, true
	}
	own := s.titleTo(name)
	for _, other := range s.beside {
		if other.begin >= to || other.end <= from || own == performed {
			continue
		}
		if _, isAfterOther := other.lateness(name, to); isAfterOther {
			continue
		}
		theirs, isSameSession := other.titleTo(name), other.Session == s.Session && other.Agent == s.Agent
		switch {
		case theirs == noTitle:
		case theirs > own && !s.isNarrow():
			return how, false
		case isSameSession && theirs == own && other.end < s.end && !s.isNarrow():
			return how, false // Of a session's own parallel calls, the first to end gets it.
		case isSameSession:
		case theirs >= own:
			how = disputed
		case theirs != unforeseen:
			how = max(how, probable)
		}
	}
	return how, true
}

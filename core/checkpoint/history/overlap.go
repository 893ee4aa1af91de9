package history

import (
	"path"

	"safety-net/core/checkpoint"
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

// share reports whether a change between two sightings is put down to the step, and how surely.
func (s *step) share(name string, from, to int) (how certainty, isOwn bool) {
	failed := s.result != nil && s.result.Failed && !s.isOwn()
	switch {
	case s.mayNotHaveRun || failed && s.isNarrow():
		how = disputed
	case s.result == nil || failed:
		how = probable
	}
	if len(s.beside) == 0 {
		return how, true
	}
	own := s.titleTo(name)
	for _, other := range s.beside {
		if other.begin >= to || other.end <= from || own == performed {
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

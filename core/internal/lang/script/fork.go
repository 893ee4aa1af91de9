package script

import (
	"slices"

	"safety-net/core/internal/trace"
)

// Joined branches.
//
// Every construct that chooses between paths is a fork with an arm for each: if,
// switch, try and the rest. The arms are traced one after another in the same
// scopes. So that each starts from the same state, a journal notes what an arm
// overwrites, and that is put back when the arm ends. After the last arm, each
// variable that was changed gets all the values that the arms left in it.

// slot is a place that holds a value: a variable of a scope, or else a field of a table.
type slot struct {
	scope *scope
	table *list
	name  string
}

// content is what a slot holds, if anything.
type content struct {
	value
	isSet bool
}

func (s slot) get() (c content) {
	if s.scope != nil {
		c.value, c.isSet = s.scope.values[s.name]
	} else {
		c.value, c.isSet = s.table.at(s.name)
	}
	return c
}

func (s slot) put(c content) {
	switch {
	case s.scope == nil:
		s.table.set(s.name, c.value)
	case c.isSet:
		s.scope.define(s.name, c.value)
	default:
		delete(s.scope.values, s.name)
	}
}

// journal holds a content for each of some slots, in the order that they were noted.
type journal struct {
	slots    []slot
	contents map[slot]content
}

// note keeps the first content that it is given for a slot.
func (j *journal) note(s slot, c content) {
	if _, isNoted := j.contents[s]; isNoted {
		return
	}
	if j.contents == nil {
		j.contents = map[slot]content{}
	}
	j.slots, j.contents[s] = append(j.slots, s), c
}

// set changes a slot, in a way that the enclosing arm can take back.
func (m *machine) set(s slot, v value) {
	if m.overwritten != nil && (s.scope == nil || s.scope.openedIn != m.overwritten) {
		m.overwritten.note(s, s.get())
	}
	s.put(content{v, true})
}

// record runs f, and returns what it overwrote. The enclosing arm is not told.
func (m *machine) record(f func()) *journal {
	outer, overwritten := m.overwritten, &journal{}
	m.overwritten = overwritten
	f()
	m.overwritten = outer
	m.p.Spend(len(overwritten.slots) / 16)
	return overwritten
}

// fork is a choice between arms, of which the first whose condition holds is taken.
type fork struct {
	*machine
	remaining condition // whether no arm so far was taken
	ends      []armEnd
	results   []value
}

// armEnd is what an arm left in the slots that it changed.
type armEnd struct {
	journal
	goesOn bool // It reaches the code after the fork.
}

func (m *machine) newFork() fork { return fork{machine: m, remaining: yes} }

// arm traces the next arm. The body returns its value, if the fork is an expression.
func (f *fork) arm(holds condition, body func() value) {
	taken := both(f.remaining, holds)
	f.remaining = both(f.remaining, holds.not())
	if taken == no || f.skipping {
		f.under(no, func() { body() })
		return
	}
	if taken == yes {
		f.results = append(f.results, body())
		return
	}
	var how flow
	var result value
	overwritten := f.record(func() {
		f.under(taken, func() {
			result = body()
			how = f.flow
		})
	})
	end := armEnd{goesOn: how == running || how == leavingTurn}
	for _, s := range overwritten.slots {
		// A function that returns keeps its changes to all but its own variables.
		if end.goesOn || how == returning && s.scope != f.scope {
			end.note(s, s.get())
		}
		s.put(overwritten.contents[s])
	}
	f.ends = append(f.ends, end)
	if end.goesOn {
		f.results = append(f.results, result)
	}
}

// join ends the fork, and returns the values of its arms.
func (f *fork) join() (result value) {
	var changed journal
	for _, end := range f.ends {
		for _, s := range end.slots {
			changed.note(s, s.get())
		}
	}
	f.p.Spend(len(changed.slots) * len(f.ends) / 16)
	for _, s := range changed.slots {
		f.set(s, f.joinedContent(s, changed.contents[s]))
	}
	for _, v := range slices.Backward(f.results) {
		if result == (value{}) {
			result = v
		} else {
			result = f.orElse(result, v)
		}
	}
	result.uncertain = result.uncertain || len(f.ends) > 0
	return result
}

// joinedContent is all that a slot may hold after the fork, given what it held before.
func (f *fork) joinedContent(s slot, before content) value {
	var values []value
	mayBeUnchanged := f.remaining.answer != trace.No
	for _, end := range slices.Backward(f.ends) {
		if left, isChanged := end.contents[s]; isChanged {
			values = append(values, left.value)
		} else if end.goesOn {
			mayBeUnchanged = true
		}
	}
	if mayBeUnchanged && before.isSet {
		values = append(values, before.value)
	}
	joined := values[0]
	for _, v := range values[1:] {
		joined = f.orElse(joined, v)
	}
	return joined
}

// branch is a fork with one arm.
func (m *machine) branch(holds condition, body func()) {
	f := m.newFork()
	f.arm(holds, func() value {
		body()
		return value{}
	})
	f.join()
}

package powershell

import (
	"slices"

	"safety-net/core/internal/trace"
)

// Branches and choices.
//
// The session has one map of variables, and a log of the changes made to it. To
// follow several alternatives from the same start, each is traced and then undone
// from the log. What they left in each variable is joined into one item that holds
// them all as choices. A later statement that reads such an item is traced once for
// each choice, and those runs are joined in the same way.

// branches traces each arm from the same start. Afterwards a variable has every
// value that one of them may leave in it.
func (s *session) branches(arms ...func() value) value {
	var all outcomes
	for _, arm := range arms {
		mark := len(s.changes)
		all.add(s, mark, arm())
	}
	return all.join(s)
}

// nothing is the arm of a branch that is not taken.
func nothing() value { return nil }

// outcomes gathers what several alternatives have done.
type outcomes struct {
	outputs []value
	changed []change           // one for each variable, in order
	left    map[string][]value // what each alternative that changed a variable left in it
	goesOn  bool               // some alternative reaches the next statement
}

// add notes the outcome of one alternative, and takes back its changes since mark.
func (o *outcomes) add(s *session, mark int, output value) {
	if o.left == nil {
		o.left = map[string][]value{}
	}
	o.outputs = append(o.outputs, output)
	o.goesOn = o.goesOn || !s.ended
	s.ended = false
	for _, c := range s.undo(mark) {
		if o.left[c.name] == nil {
			o.changed = append(o.changed, c)
		}
		o.left[c.name] = append(o.left[c.name], c.old)
	}
}

// join gives each variable all the values that it may have, and returns the output.
func (o *outcomes) join(s *session) value {
	for _, c := range o.changed {
		values := o.left[c.name]
		if len(values) < len(o.outputs) { // Some alternative has left it as it was.
			values = append(values, s.stored(c.name))
		}
		s.keep(c, oneOf(values...))
	}
	s.ended = !o.goesOn
	return oneOf(o.outputs...)
}

// way is one run of a statement, with the choices that it has made so far.
type way struct {
	ways   *trace.Ways
	chosen map[any]int // by the variable or the node that offered the choice
}

// eachWay runs f once for each combination of the choices that it reads.
func (s *session) eachWay(f func() value) (output value) {
	outer := s.way
	defer func() { s.way = outer }()
	var all outcomes
	trace.EachWay(func(ways *trace.Ways) {
		s.way = way{ways: ways}
		mark := len(s.changes)
		output = f()
		// A statement that has made no choice runs once, and its changes stand.
		if s.way.chosen != nil || !ways.First() {
			all.add(s, mark, output)
		}
	})
	if all.outputs == nil {
		return output
	}
	return all.join(s)
}

// pick settles the choices in v for the way that is being traced. The same key gets
// the same choice, so that a variable does not change within a statement.
func (s *session) pick(key any, v value) value {
	s.base.Spend(len(v) / 4)
	if len(v) != 1 || v[0].choices == nil {
		return flatten(v)
	}
	choices := v[0].choices
	if s.way.ways == nil { // No statement is running that could be traced again.
		return flatten(choices[0])
	}
	if s.way.chosen == nil {
		s.way.chosen = map[any]int{}
	}
	if _, made := s.way.chosen[key]; !made {
		s.way.chosen[key] = s.way.ways.Choose(len(choices))
	}
	return flatten(choices[s.way.chosen[key]%len(choices)])
}

// flatten lists all that v may hold.
func flatten(v value) (all value) {
	if !slices.ContainsFunc(v, func(it item) bool { return it.choices != nil }) {
		return slices.Clip(v)
	}
	for _, it := range v {
		for _, choice := range it.choices {
			all = append(all, flatten(choice)...)
		}
		if it.choices == nil {
			all = append(all, it)
		}
	}
	return all
}

// oneOf is a value that may be any of the given ones.
func oneOf(values ...value) value {
	var choices []value
	for _, v := range values {
		more := []value{v}
		if len(v) == 1 && v[0].choices != nil {
			more = v[0].choices
		}
		choices = trace.JoinValues(choices, more, value.same, unknown())
	}
	switch len(choices) {
	case 0:
		return nil
	case 1:
		return choices[0]
	}
	return value{{choices: choices}}
}

// same reports whether two values are known to be alike. Objects are not compared.
func (v value) same(other value) bool {
	isPlain := func(it item) bool { return it.fields == nil && it.choices == nil }
	return slices.EqualFunc(v, other, func(a, b item) bool {
		return a.text == b.text && a.block == b.block && isPlain(a) && isPlain(b)
	})
}

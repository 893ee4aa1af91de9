package powershell

import "slices"

// branches traces each arm from the same start. Afterwards a variable has every
// value that one of them may leave in it.
func (s *session) branches(arms ...func() value) value {
	var m merger
	for _, arm := range arms {
		mark := len(s.changes)
		m.add(s, mark, arm())
	}
	return m.finish(s)
}

// merger gathers the outcomes of alternatives.
type merger struct {
	outputs []value
	order   []change
	left    map[string][]value
	goesOn  bool
}

// add notes the outcome of one alternative, and takes its changes back.
func (m *merger) add(s *session, mark int, output value) {
	if m.left == nil {
		m.left = map[string][]value{}
	}
	m.outputs = append(m.outputs, output)
	m.goesOn, s.ended = m.goesOn || !s.ended, false
	for _, c := range s.undo(mark) {
		if m.left[c.name] == nil {
			m.order = append(m.order, c)
		}
		m.left[c.name] = append(m.left[c.name], c.old)
	}
}

func (m *merger) finish(s *session) value {
	for _, c := range m.order {
		values := m.left[c.name]
		if len(values) < len(m.outputs) {
			values = append(values, s.stored(c.name))
		}
		s.keep(c, oneOf(values...))
	}
	s.ended = !m.goesOn
	return oneOf(m.outputs...)
}

func nothing() value { return nil }

// decision is one value with several choices that a statement has read.
type decision struct {
	key          any
	taken, count int
}

// ways runs f once for each combination of the choices that it reads.
func (s *session) ways(f func() value) value {
	outer := s.decisions
	defer func() { s.decisions = outer }()
	s.decisions = nil
	var m merger
	for {
		mark := len(s.changes)
		output := f()
		if len(s.decisions) == 0 {
			return output
		}
		m.add(s, mark, output)
		last := len(s.decisions) - 1
		for last >= 0 && s.decisions[last].taken+1 == s.decisions[last].count {
			last--
		}
		if last < 0 {
			return m.finish(s)
		}
		s.decisions = s.decisions[:last+1]
		s.decisions[last].taken++
	}
}

// pick settles the choices in v for the way that is being traced.
func (s *session) pick(key any, v value) value {
	s.base.Spend(len(v) / 4)
	if len(v) != 1 || v[0].choices == nil {
		return flatten(v)
	}
	choices := v[0].choices
	for _, d := range s.decisions {
		if d.key == key {
			return flatten(choices[d.taken%len(choices)])
		}
	}
	// With many values that vary, the rest are traced together and not in turn.
	const mostWays = 64
	ways := len(choices)
	for _, d := range s.decisions {
		ways *= d.count
	}
	if ways > mostWays {
		return flatten(v)
	}
	s.decisions = append(s.decisions, decision{key, 0, len(choices)})
	return flatten(choices[0])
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
	const most = 32
	var choices []value
	for _, v := range values {
		more := []value{v}
		if len(v) == 1 && v[0].choices != nil {
			more = v[0].choices
		}
		for _, choice := range more {
			if !slices.ContainsFunc(choices, choice.same) {
				choices = append(choices, choice)
			}
		}
		if len(choices) > most { // the first and the latest are kept
			choices = slices.Concat(choices[:most/2], []value{unknown()}, choices[len(choices)-most/2+1:])
		}
	}
	switch len(choices) {
	case 0:
		return nil
	case 1:
		return choices[0]
	}
	return value{{choices: choices}}
}

func (v value) same(other value) bool {
	return slices.EqualFunc(v, other, func(a, b item) bool {
		return a.text == b.text && a.block == b.block && a.fields == nil && b.fields == nil && a.choices == nil && b.choices == nil
	})
}

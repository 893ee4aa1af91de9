package script

import "slices"

// Where branches join in the call's own code, text keeps one other value that
// it may have. A script's does not: there, only what is certain counts.

// assignment is text that a branch gave to a variable.
type assignment struct {
	owner *scope
	name  string
	value value
}

func (m *machine) either(v, other value) value {
	if !m.p.TracesInFull() || other.kind != textKind || other.text == v.text || v.other != nil {
		return v
	}
	other.other = nil
	v.other, v.unsure = &other, true
	return v
}

func (m *machine) noteAssignment(a assignment) {
	if m.doubts > 0 && a.value.kind == textKind && len(m.assigned) < maxItems {
		m.assigned = append(m.assigned, a)
	}
}

// lastAssignments runs a branch, and lists what it leaves in the variables that it sets.
func (m *machine) lastAssignments(branch func()) []assignment {
	outer := m.assigned
	m.assigned = nil
	branch()
	made := m.assigned
	for i, a := range made {
		made[i].value = a.owner.values[a.name]
	}
	m.assigned = outer
	return made
}

func (m *machine) merge(made []assignment) {
	for _, a := range made {
		a.owner.define(a.name, m.either(a.owner.values[a.name], a.value))
	}
}

// unsettle marks the variables that a loop changes: a turn that is traced stands
// for later ones too, in which a flag or a counter has moved on.
func (m *machine) unsettle(body tokens) {
	m.p.Spend(len(body) / 256)
	for i := 1; i < len(body); i++ {
		if body[i-1].kind != nameToken || !body[i].assigns() {
			continue
		}
		if v, owner := m.scope.find(body[i-1].text); owner != nil {
			v.unsure = true
			owner.define(body[i-1].text, v)
		}
	}
}

// eachWay computes a result from values, and again if one of them has another value.
func (m *machine) eachWay(values []value, compute func([]value) value) value {
	at := slices.IndexFunc(values, func(v value) bool { return v.other != nil })
	if at < 0 {
		return compute(values)
	}
	others := slices.Clone(values)
	others[at] = *values[at].other
	other := compute(others)
	return m.either(compute(values), other)
}

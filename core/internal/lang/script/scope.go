package script

import "strings"

type scope struct {
	parent *scope
	values map[string]value
}

func (s *scope) define(name string, v value) {
	if s.values == nil {
		s.values = map[string]value{}
	}
	s.values[name] = v
}

func (s *scope) find(name string) (value, *scope) {
	for ; s != nil; s = s.parent {
		if v, ok := s.values[name]; ok {
			return v, s
		}
	}
	return value{}, nil
}

func (m *machine) define(name string, v value) {
	if !m.skipping {
		m.scope.define(name, v)
	}
}

func (m *machine) assign(name string, v value) {
	if m.skipping {
		return
	}
	_, owner := m.scope.find(name)
	v.unsure = v.unsure || owner != nil && m.doubts > 0 || m.family == awk // whose rules all repeat
	if owner == nil {
		owner = m.scope
		for strings.HasPrefix(name, "@") && owner.parent != nil {
			owner = owner.parent // Ruby's instance variables outlive the method
		}
	} else if m.family == python && owner != m.scope {
		if _, global := m.scope.values["global "+name]; !global {
			owner = m.scope
		}
	}
	owner.define(name, v)
	m.noteAssignment(assignment{owner, name, v})
}

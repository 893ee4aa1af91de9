package script

import "strings"

// scope holds the variables of a function, a class or a module. Blocks have none of their own.
type scope struct {
	parent *scope
	// openedIn is the arm of a fork that called the function. That arm need not take
	// back changes to the scope, since no other arm can see it.
	openedIn *journal
	values   map[string]value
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

// define makes a variable in the current scope.
func (m *machine) define(name string, v value) {
	if !m.skipping {
		m.set(slot{scope: m.scope, name: name}, v)
	}
}

// assign changes a variable, in the scope that the language gives it to.
func (m *machine) assign(name string, v value) {
	if m.skipping {
		return
	}
	_, owner := m.scope.find(name)
	v.uncertain = v.uncertain || owner != nil && m.openBranches > 0 || m.family == awk // Awk's rules all repeat.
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
	m.set(slot{scope: owner, name: name}, v)
}

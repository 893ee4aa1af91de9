package powershell

import (
	"strings"

	"safety-net/core/windows"
	"safety-net/core/word"
)

// What is not a variable is kept as one, so that branches merge it too.
const (
	folderSlot     = "pwd"
	stackSlot      = "location:stack"
	functionPrefix = "function:"
	aliasPrefix    = "alias:"
	envPrefix      = "env:"
)

// change is an assignment that can be taken back.
type change struct {
	name    string
	old     value
	existed bool
	global  bool // it outlives the function that makes it
}

// slot is the key of a variable, and whether its name reaches beyond a function.
func slot(name string) (key string, global bool) {
	key = strings.ToLower(name)
	scope, bare, scoped := strings.Cut(key, ":")
	switch {
	case key == "psitem":
		return "_", false
	case scoped && word.In(scope, "script global local private using variable"):
		return bare, true
	}
	return key, scoped || key == folderSlot
}

func (s *session) set(name string, v value) {
	key, global := slot(name)
	old, existed := s.variables[key]
	s.changes = append(s.changes, change{key, old, existed, global})
	s.variables[key] = v
	if variable, ok := strings.CutPrefix(key, envPrefix); ok && !existed {
		s.exported = append(s.exported, name[len(name)-min(len(name), len(variable)):])
	}
}

// stored is a variable's value, with all its choices.
func (s *session) stored(name string) value {
	key, _ := slot(name)
	if v, ok := s.variables[key]; ok {
		return v
	}
	switch key {
	case "true", "false":
		return boolean(key == "true")
	case "null", "whatifpreference":
		return nil
	case "home":
		return text(s.base.Home())
	case "profile":
		return text(s.base.Home() + "/Documents/PowerShell/Microsoft.PowerShell_profile.ps1")
	case "pid", "lastexitcode", "?":
		return number()
	}
	if strings.HasPrefix(key, envPrefix) {
		return text(windows.Getenv(s.base, name[len(envPrefix):]))
	}
	return text(word.Unset)
}

func (s *session) get(name string) value {
	key, _ := slot(name)
	return s.pick(key, s.stored(name))
}

// undo takes back the changes since mark, and returns what they had left.
func (s *session) undo(mark int) (left []change) {
	seen := map[string]bool{}
	for i := len(s.changes) - 1; i >= mark; i-- {
		c := s.changes[i]
		if !seen[c.name] {
			seen[c.name] = true
			left = append(left, change{name: c.name, old: s.variables[c.name], global: c.global})
		}
		if s.variables[c.name] = c.old; !c.existed {
			delete(s.variables, c.name)
		}
	}
	s.base.Spend((len(s.changes) - mark) / 4)
	s.changes = s.changes[:mark]
	return left
}

// keep makes a change again that undo returned.
func (s *session) keep(c change, v value) {
	s.set(c.name, v)
	s.changes[len(s.changes)-1].global = c.global
}

// scoped runs f with variables of its own.
func (s *session) scoped(f func()) {
	mark := len(s.changes)
	f()
	for _, c := range s.undo(mark) {
		if c.global {
			s.keep(c, c.old)
		}
	}
}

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
		return flatten(nil, v)
	}
	choices := v[0].choices
	for _, d := range s.decisions {
		if d.key == key {
			return flatten(nil, choices[d.taken%len(choices)])
		}
	}
	// With many values that vary, the rest are traced together and not in turn.
	const mostWays = 64
	ways := len(choices)
	for _, d := range s.decisions {
		ways *= d.count
	}
	if ways > mostWays {
		return flatten(nil, v)
	}
	s.decisions = append(s.decisions, decision{key, 0, len(choices)})
	return flatten(nil, choices[0])
}

// flatten lists all that v may hold.
func flatten(all, v value) value {
	for _, it := range v {
		for _, choice := range it.choices {
			all = flatten(all, choice)
		}
		if it.choices == nil {
			all = append(all, it)
		}
	}
	return all
}

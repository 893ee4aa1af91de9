package powershell

import (
	"strings"

	"safety-net/core/internal/lang/windows"
	"safety-net/core/support/word"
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

// get is a variable's value on the way that is being traced.
func (s *session) get(name string) value {
	key, _ := slot(name)
	return s.pick(key, s.stored(name))
}

// undo takes back the changes since mark. It returns one change for each variable,
// whose old value is the one that has just been taken back.
func (s *session) undo(mark int) (left []change) {
	seen := map[string]bool{}
	for i := len(s.changes) - 1; i >= mark; i-- {
		c := s.changes[i]
		if !seen[c.name] {
			seen[c.name] = true
			left = append(left, change{name: c.name, old: s.variables[c.name], global: c.global})
		}
		s.variables[c.name] = c.old
		if !c.existed {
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

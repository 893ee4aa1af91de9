package trace

import (
	"slices"
	"strings"

	"safety-net/core/internal/ascii"
	"safety-net/core/internal/secret"
	"safety-net/core/support/word"
)

// environment is a chain of changes to the host's variables. Each link does one
// of three things: it sets one variable, adds what a shell exports, or hides all
// that came before.
type environment struct {
	parent *environment

	name  string
	value Value

	shell Variables

	hidesParent bool
}

// WithEnv sets a variable for the programs that p starts.
func (p Process) WithEnv(name, text string) Process {
	p.env = &environment{parent: p.env, name: name, value: Scalar(text)}
	return p
}

// WithoutEnv removes the named variables, or all of them.
func (p Process) WithoutEnv(names ...string) Process {
	if len(names) == 0 {
		p.env = &environment{hidesParent: true}
	}
	for _, name := range names {
		p.env = &environment{parent: p.env, name: name, value: Value{Presence: Unset}}
	}
	return p
}

// Exporting passes the exported ones among a shell's variables on to the programs
// that p starts.
func (p Process) Exporting(variables Variables) Process {
	p.env = &environment{parent: p.env, shell: variables}
	if len(p.t.creations) > 0 {
		p.notes = &notes{variables, p.notes}
	}
	return p
}

// LookupEnv finds an environment variable. A credential's value is a hole.
func (p Process) LookupEnv(name string) (string, bool) {
	for _, candidate := range p.Inherited(name) {
		if candidate.Presence == Set {
			return candidate.Text(), true
		}
	}
	return "", false
}

// Getenv is a variable's value as a word, which is a hole if it is not set.
func (p Process) Getenv(name string) string {
	if text, ok := p.LookupEnv(name); ok {
		return text
	}
	return word.Unset
}

// Home is the home folder, as a word.
func (p Process) Home() string {
	if home, ok := p.LookupEnv("HOME"); ok {
		return home
	}
	return word.Given
}

// SetByCall reports whether the call, and not the user, gave a variable its value.
func (p Process) SetByCall(name string) bool {
	text, ok := p.LookupEnv(name)
	return ok && text != "" && text != p.t.Host.Getenv(name)
}

// Environ lists the environment as NAME=value words.
func (p Process) Environ() []string {
	var names []string
	for _, entry := range p.t.Host.Env {
		name, _, _ := strings.Cut(entry, "=")
		names = append(names, name)
	}
	for name := range p.t.slots {
		if isVariableName(name) {
			names = append(names, name)
		}
	}
	for link := p.env; link != nil; link = link.parent {
		names = append(names, link.name)
	}
	slices.Sort(names)
	p.Spend(len(names))
	var entries []string
	for _, name := range slices.Compact(names) {
		if text, ok := p.LookupEnv(name); ok && name != "" {
			entries = append(entries, name+"="+text)
		}
	}
	return entries
}

// isVariableName tells variables from the other things that a shell keeps among them.
func isVariableName(name string) bool {
	return name != "" && !ascii.IsDigit(name[0]) && ascii.NameLength(name) == len(name)
}

// Inherited lists each value that the process may find in an environment variable.
func (p Process) Inherited(name string) []Value { return p.t.inherited(p.env, name) }

func (t *tracer) inherited(env *environment, name string) []Value {
	for links := 1; env != nil; env, links = env.parent, links+1 {
		if links%BytesPerWork == 0 {
			t.spend(1)
		}
		if env.hidesParent {
			return onlyAbsent
		}
		if env.name == name && name != "" {
			return []Value{env.value}
		}
		if found := env.shell.Get(name); found != nil {
			outer := t.inherited(env.parent, name)
			// A variable that came from the environment stays exported.
			if found.Exported || outer[0].Presence == Set {
				return found.Over(outer)
			}
			return outer
		}
	}
	return t.hostVariable(name)
}

func (t *tracer) hostVariable(name string) []Value {
	if name == "HOME" && t.Host.Home != "" {
		return []Value{Scalar(word.Literal(t.Host.Home))}
	}
	text, ok := t.Host.LookupEnv(name)
	switch {
	case !ok:
		return onlyAbsent
	case secret.Variable(name, text):
		return []Value{Scalar(WithoutCredential(word.Literal(text)))}
	}
	return []Value{Scalar(word.Literal(text))}
}

package trace

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"safety-net/core/internal/secret"
	"safety-net/core/support/word"
)

// environment is a chain of changes to the host's variables. Each link sets one
// variable, adds what a shell exports, or hides all that came before.
type environment struct {
	parent *environment
	name   string
	value  value
	shell  *state
	sealed bool
}

// WithEnv sets a variable for the programs that p starts.
func (p Process) WithEnv(name, text string) Process {
	p.env = &environment{parent: p.env, name: name, value: scalar(text)}
	return p
}

// WithoutEnv removes the named variables, or all of them.
func (p Process) WithoutEnv(names ...string) Process {
	if len(names) == 0 {
		p.env = &environment{sealed: true}
	}
	for _, name := range names {
		p.env = &environment{parent: p.env, name: name, value: value{kind: unset}}
	}
	return p
}

// LookupEnv finds an environment variable. A credential's value is a hole.
func (p Process) LookupEnv(name string) (string, bool) {
	for _, candidate := range p.t.inherit(p.env, name) {
		if candidate.kind == set {
			return candidate.text(), true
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
		if syntax.ValidName(name) {
			names = append(names, name)
		}
	}
	for link := p.env; link != nil; link = link.parent {
		names = append(names, link.name)
	}
	slices.Sort(names)
	p.t.spend(len(names))
	var entries []string
	for _, name := range slices.Compact(names) {
		if text, ok := p.LookupEnv(name); ok && name != "" {
			entries = append(entries, name+"="+text)
		}
	}
	return entries
}

// namesStarting lists the variables whose names start with prefix.
func (x *expander) namesStarting(prefix string) []string {
	var names []string
	for _, entry := range x.process().Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, prefix) {
			names = append(names, name)
		}
	}
	return names
}

// inherit lists the values that a new process may find in a variable.
func (t *tracer) inherit(env *environment, name string) []value {
	for links := 1; env != nil; env, links = env.parent, links+1 {
		if links%bytesPerWork == 0 {
			t.spend(1)
		}
		switch {
		case env.sealed:
			return absentOnly
		case env.shell == nil && env.name == name:
			return []value{env.value}
		case env.shell != nil:
			if found := t.get(env.shell, name); found != nil {
				// A variable that came from the environment stays exported.
				outer := t.inherit(env.parent, name)
				if found.exported || outer[0].kind == set {
					return found.over(outer)
				}
				return outer
			}
		}
	}
	if strings.HasPrefix(name, functionPrefix) { // the hook's environment spells those otherwise
		return absentOnly
	}
	if name == "HOME" && t.Host.Home != "" {
		return []value{scalar(word.Literal(t.Host.Home))}
	}
	text, ok := t.Host.LookupEnv(name)
	switch {
	case !ok:
		return absentOnly
	case secret.Variable(name, text):
		return []value{scalar(word.Credential)}
	}
	return []value{scalar(word.Literal(text))}
}

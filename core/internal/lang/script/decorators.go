package script

import (
	"cmp"
	"strings"
)

// decorators is what those above a function of Python say about it.
type decorators struct {
	property bool
	command  bool   // of Click or Typer
	name     string // of the command, if it is not the function's
}

// decorate reads a decorator's line.
func (m *machine) decorate(line tokens) {
	rest := line.rest()
	name := dotted(rest.until(func(t token) bool { return t.kind == parens }))
	_, arguments := rest.next()
	if strings.HasSuffix(name, ".command") {
		if m.decorators.command = true; arguments.peek().kind == stringToken {
			m.decorators.name = arguments.peek().text
		}
	}
	m.decorators.property = m.decorators.property || strings.HasSuffix(name, "property")
	m.sequence(line)
}

func (m *machine) applyDecorators(fn *function) {
	d := m.decorators
	m.decorators, fn.property = decorators{}, d.property
	if d.command && m.namesCommand(cmp.Or(d.name, dashed(fn.name))) {
		m.subcommand = fn
	}
}

package script

import "strings"

// pass gives parameters their arguments.
func (m *machine) pass(fn *function, args *list) {
	parameters := fn.parameters
	var given []value
	if args != nil {
		given = args.positional()
	}
	if m.family == perl {
		// @_ and $_ share a name here, and a block has only the latter.
		if len(given) == 1 && fn.block {
			m.define("$_", given[0])
		} else {
			m.define("$_", listOf(given...))
		}
	} else if len(parameters) == 0 && len(given) > 0 && m.family == ruby {
		m.define("_1", given[0])
		m.define("it", given[0])
	}
	for len(parameters) > 0 {
		parameter := parameters.before(",")
		parameters.next()
		for m.family == php && len(parameter) > 1 && !strings.HasPrefix(parameter.peek().text, "$") {
			parameter.next() // This is a type.
		}
		if m.family == python && parameter.peek().is("self cls") {
			continue
		}
		gathers := parameter.accept("* ** ...")
		target, v, found := parameter, value{}, false
		if args != nil && target.peek().kind == nameToken {
			v, found = args.get(target.peek().text)
		}
		parameter.before("=")
		switch {
		case found || args == nil:
		case gathers:
			v, given = listOf(given...), nil
		case len(given) > 0:
			v, given = given[0], given[1:]
		case parameter.accept("="):
			v = m.sequence(parameter)
		}
		m.bind(target, v, m.define)
	}
}

// bind gives a value to the name or the pattern that target starts with.
func (m *machine) bind(target tokens, v value, set func(string, value)) {
	t, inside := target.next()
	switch {
	case m.skipping:
	case t.kind == nameToken && t.text != "":
		set(t.text, v)
	case t.kind == parens || t.kind == brackets:
		m.deeper(func() { m.unpack(inside, v, set) })
	case t.kind == braces:
		for len(inside) > 0 {
			field := inside.before(",")
			inside.next()
			if field.accept("...") {
				m.bind(field, v, set)
				continue
			}
			name := field
			key, _ := field.next()
			if field.accept(": as") {
				name = field
			}
			item := m.imported(v, key.text)
			_, isGiven := v.field(key.text)
			field.before("=")
			if field.accept("=") && (item.kind == noneKind || v.kind == listKind && !isGiven) {
				item = m.sequence(field)
				item.uncertain = true
			}
			m.deeper(func() { m.bind(name, item, set) })
		}
	}
}

// bindAll is bind for targets that may be several, without brackets.
func (m *machine) bindAll(targets tokens, v value, set func(string, value)) {
	if targets.rest().peek().is(",") {
		m.unpack(targets, v, set)
	} else {
		m.bind(targets, v, set)
	}
}

// unpack gives each of several targets its item of v.
func (m *machine) unpack(targets tokens, v value, set func(string, value)) {
	for i := 0; len(targets) > 0; i++ {
		target := targets.before(",")
		targets.next()
		item := m.index(v, number(i))
		switch {
		case target.accept("* ..."):
			item = m.slice(v, number(i), value{kind: noneKind})
		case v.kind != listKind && i > 0: // Of a name and its value, only the second is secret.
			item = m.derived(v)
		case v.kind != listKind && m.family == perl:
			item = v
		}
		m.bind(target, item, set)
	}
}

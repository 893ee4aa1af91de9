package script

import "strings"

// sequence evaluates all of ts, to a list if it holds commas.
func (m *machine) sequence(ts tokens) value {
	if m.skipping {
		return value{}
	}
	all, several := m.items(ts, parens)
	if !several && len(all.list.items) == 1 && all.list.keys == nil {
		return all.list.items[0]
	}
	return all
}

// items evaluates the contents of a group: elements, fields or arguments.
func (m *machine) items(ts tokens, in tokenKind) (all value, several bool) {
	all = listOf()
	if m.skipping {
		return all, false
	}
	if ahead := ts; m.family == python {
		if element := ahead.before("for"); len(ahead) > 0 {
			m.comprehension(element, ahead, all.list)
			if in == parens {
				all = listOf(all)
			}
			return all, false
		}
	}
	for len(ts) > 0 {
		size := len(ts)
		if ts.accept(",") {
			several = true
		} else if m.item(&ts, in, all.list); len(ts) == size {
			ts.next()
		}
	}
	return all, several
}

func (m *machine) item(ts *tokens, in tokenKind, all *list) {
	first, second := ts.peek(), ts.rest().peek()
	if first.kind == separatorToken || first.kind == operatorToken && first.is(": = => ) ?") {
		return
	}
	if in == braces && m.family == javaScript {
		ts.accept("async")
		if name, v, ok := m.method(ts); ok {
			all.add(name, v)
			return
		}
	}
	key := ""
	if first.kind == nameToken && m.namesField(first, second, in) {
		key, *ts = first.text, ts.rest().rest()
	}
	spread := ts.accept("* ** ...")
	v := m.expression(ts, wordLevel)
	switch {
	case key != "":
	case ts.accept("=>") || in != brackets && ts.accept(":"):
		key, v = v.word(), m.expression(ts, wordLevel)
	case v.kind == listKind && (spread || m.family == perl && first.kind != braces):
		m.spread(v, all)
		return
	case in == braces && m.family == javaScript && first.kind == nameToken:
		key = first.text
	}
	all.add(key, v)
}

func (m *machine) namesField(name, next token, in tokenKind) bool {
	switch m.family {
	case python:
		return next.is("=")
	case perl:
		return next.is("=>") && !strings.HasPrefix(name.text, "$")
	case javaScript:
		return next.is(":") && in == braces
	}
	return next.is(":")
}

// comprehension evaluates Python's "element for target in items if condition".
func (m *machine) comprehension(element, clauses tokens, into *list) {
	keyword, _ := clauses.next()
	clause := clauses.before("for if")
	rest := func() { m.deeper(func() { m.comprehension(element, clauses, into) }) }
	switch keyword.text {
	case "for":
		targets := clause.before("in")
		m.each(m.sequence(clause.rest()), element, func(item value) {
			m.bindAll(targets, item, m.define)
			rest()
		})
	case "if":
		if holds := m.sequence(clause).holds(); holds != no {
			m.under(holds, rest)
		}
	default:
		into.add("", m.afterFilter(m.sequence(element)))
	}
}

package script

import (
	"slices"
	"strings"
)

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
	if m.family == python {
		ahead := ts
		element := ahead.before("for")
		if len(ahead) > 0 {
			m.comprehension(element, ahead, all.list)
			if in == parens {
				all = listOf(all)
			}
			return all, false
		}
	}
	var spreads []spread
	for len(ts) > 0 {
		if ts.accept(",") {
			several = true
			continue
		}
		size, start := len(ts), len(all.list.items)
		from := m.item(&ts, in, all.list)
		if from.others != nil {
			spreads = append(spreads, spread{start, len(all.list.items), *from.others})
		}
		if len(ts) == size {
			ts.next()
		}
	}
	for _, s := range spreads {
		all = m.withOtherSpreads(all, s)
	}
	return all, several
}

// spread is a stretch of a list that was copied from a list with other alternatives.
type spread struct {
	start, end int
	others     []value
}

// withOtherSpreads adds the lists that the other alternatives of a spread would make.
func (m *machine) withOtherSpreads(all value, s spread) value {
	if all.list.keys != nil {
		return all
	}
	for _, other := range s.others {
		items := slices.Concat(all.list.items[:s.start], other.itemsOrSelf(), all.list.items[s.end:])
		all = m.joinValues(all, listOf(items[:min(len(items), maxItems)]...), other.unlikely)
	}
	return all
}

// item adds one element, field or argument to all. If that is a list to spread, it returns the list.
func (m *machine) item(ts *tokens, in tokenKind, all *list) (spreadFrom value) {
	first, second := ts.peek(), ts.rest().peek()
	if first.kind == separatorToken || first.kind == operatorToken && first.is(": = => ) ?") {
		return value{}
	}
	if in == braces && m.family == javaScript {
		ts.accept("async")
		if name, v, ok := m.method(ts); ok {
			all.add(name, v)
			return value{}
		}
	}
	key := ""
	if first.kind == nameToken && m.namesField(first, second, in) {
		key, *ts = first.text, ts.rest().rest()
	}
	isSpread := ts.accept("* ** ...")
	v := m.expression(ts, wordLevel)
	switch {
	case key != "":
	case ts.accept("=>") || in != brackets && ts.accept(":"):
		key, v = v.word(), m.expression(ts, wordLevel)
	case v.kind == listKind && (isSpread || m.family == perl && first.kind != braces):
		all.extend(v.list)
		return v
	case in == braces && m.family == javaScript && first.kind == nameToken:
		key = first.text
	}
	all.add(key, v)
	return value{}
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
		holds := m.sequence(clause).holds()
		if holds != no {
			m.under(holds, rest)
		}
	default:
		into.add("", m.afterFilter(m.sequence(element)))
	}
}

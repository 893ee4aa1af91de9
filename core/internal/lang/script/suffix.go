package script

import (
	"strings"

	"safety-net/core/support/word"
)

// suffix applies one call, member or subscript to at, and reports whether there was one.
func (m *machine) suffix(ts *tokens, start token, at *place) bool {
	t := ts.peek()
	dots := m.family != perl && m.family != php && m.family != awk
	switch {
	case t.kind == parens && (m.family != awk || !t.spaced && at.name != "" && at.name[0] != '$'):
		*at = place{value: m.call(at.value, m.callArguments(ts), start.to(t))}
	case t.kind == brackets || t.kind == braces && m.family == perl && !t.spaced:
		_, inside := ts.next()
		m.subscript(inside, start, t, at)
	case t.kind == template && m.family == javaScript:
		*at = place{value: m.tagged(*at, ts)}
	case t.kind == operatorToken && (t.is("-> ::") && m.family != python || dots && t.is(". ?.")),
		m.family == ruby && t.is("&") && ts.rest().peek().is("."):
		ts.next()
		if t.text == "&" {
			ts.next()
		}
		if ts.peek().kind == nameToken {
			m.selector(ts, start, at)
		}
	case m.family == javaScript && t.is("as satisfies") && ts.rest().peek().kind == nameToken:
		*ts = ts.rest().rest()
	case m.family == javaScript && t.is("!") && !t.spaced:
		ts.next()
	default:
		return false
	}
	return true
}

// selector applies ".name" or ".name(…)" to at.
func (m *machine) selector(ts *tokens, start token, at *place) {
	name, _ := ts.next()
	owner, next := at.value, ts.peek()
	switch {
	case next.kind == parens:
		*at = place{value: m.callMethod(owner, name.text, m.callArguments(ts), start.to(next))}
	case (m.family == ruby || m.family == perl) && name.text != "" && name.text[0] > 'Z' && !next.assigns():
		*at = place{value: m.callMethod(owner, name.text, m.callArguments(ts), start.to(name))}
	default:
		*at = place{value: m.member(owner, name.text), name: name.text, owner: &owner}
	}
}

// subscript applies "[key]", or a slice of Python, to at.
func (m *machine) subscript(inside tokens, start, end token, at *place) {
	owner := at.value
	if m.family == python {
		ahead := inside
		from := ahead.before(":")
		if ahead.accept(":") {
			to := ahead.before(":")
			*at = place{value: m.slice(owner, m.bound(from), m.bound(to))}
			return
		}
	}
	var key value
	if m.family == perl && len(inside) == 1 && inside[0].kind == nameToken && !strings.HasPrefix(inside[0].text, "$") {
		key = text(inside[0].text)
	} else {
		key = m.sequence(inside)
	}
	if owner.kind == symbolKind && m.family == ruby {
		*at = place{value: m.callMethod(owner, "[]", listOf(key).list, start.to(end))}
		return
	}
	*at = place{value: m.index(owner, key), name: key.word(), owner: &owner}
	if at.name == "" {
		at.name = word.Given
	}
}

// bound evaluates one end of a slice, which may be left out.
func (m *machine) bound(ts tokens) value {
	if len(ts) == 0 {
		return value{kind: noneKind}
	}
	return m.sequence(ts)
}

// callArguments reads the arguments of a call, with or without parentheses, and its block.
func (m *machine) callArguments(ts *tokens) *list {
	args := listOf()
	if t := ts.peek(); t.kind == parens {
		_, inside := ts.next()
		args, _ = m.items(inside, parens)
	} else {
		if m.family == perl && t.kind == braces {
			args.list.add("", m.blockArgument(ts))
			t = ts.peek()
		}
		adjacent := m.family == ruby && t.kind == brackets && !t.spaced
		for more := !adjacent && (startsOperand(t) && m.level(t) == 0 || t.is(`\`)); more; {
			size := len(*ts)
			m.item(ts, parens, args.list)
			// Perl's print has no comma after its handle.
			followsHandle := m.family == perl && len(*ts) < size && startsOperand(ts.peek()) && m.level(ts.peek()) == 0
			more = followsHandle || ts.accept(",")
		}
	}
	if m.family == ruby && isBody(ts.peek()) {
		args.list.add("", m.blockArgument(ts))
	}
	return args.list
}

package script

import (
	"strings"

	"safety-net/core/support/word"
)

const modifiers = "if unless while until for foreach"

// block runs statements, and returns the value of the last.
func (m *machine) block(ts tokens) (last value) {
	if m.skipping {
		return last
	}
	m.hoist(ts)
	for len(ts) > 0 && m.flow == running {
		if ts.peek().kind == separatorToken {
			ts.next()
			continue
		}
		last = m.statement(&ts)
	}
	return last
}

// statement runs one statement, and takes at least one token.
func (m *machine) statement(ts *tokens) (v value) {
	size := len(*ts)
	m.deeper(func() {
		switch t := ts.peek(); {
		case isBody(t) && (t.kind == suite || m.family != python && m.family != ruby):
			_, body := ts.next()
			v = m.block(body)
		case t.kind == nameToken && (t.text == "from" || !ts.rest().peek().is("= . =>")) && (m.compound(ts) || m.declaration(ts)):
		case m.family == perl || m.family == ruby:
			v = m.modified(ts)
		default:
			v = m.simple(ts)
		}
	})
	if len(*ts) == size {
		ts.next()
	}
	return v
}

// modified runs a statement that may end in "if …" or "for …".
func (m *machine) modified(ts *tokens) (v value) {
	body := ts.before(modifiers)
	run := func() {
		for rest := body; len(rest) > 0; {
			size := len(rest)
			if v = m.simple(&rest); len(rest) == size {
				rest.next()
			}
		}
	}
	keyword := ts.peek()
	if !ts.accept(modifiers) {
		run()
		return v
	}
	condition := m.sequence(ts.before(""))
	switch keyword.text {
	case "if":
		m.branch(condition.holds(), run)
	case "unless":
		m.branch(condition.holds().not(), run)
	default:
		m.each(condition, body, func(item value) { m.define("$_", item); run() })
	}
	return v
}

func (m *machine) simple(ts *tokens) value {
	if m.family == awk && ts.peek().is("print printf") {
		m.awkPrint(ts)
		return value{}
	}
	if (m.family == python || m.family == ruby) && ts.peek().kind == nameToken && ts.rest().peek().is(", :") {
		if m.defining != nil && ts.rest().peek().is(":") {
			m.defining.fields = append(m.defining.fields, ts.peek().text)
		}
		ahead := *ts
		if targets := ahead.before("="); ahead.accept("=") {
			*ts = ahead
			m.bindAll(targets, m.sequence(ts.before("")), m.assign)
			return value{}
		}
		m.sequence(ts.before(""))
		return value{}
	}
	first := ts.peek()
	if m.family == python && first.is("@") {
		m.decorate(ts.before(""))
		return value{}
	}
	v := m.expression(ts, 0)
	if v.kind == moduleKind && first.is("require") { // it is there for its effects
		m.load(v.module)
	}
	return v
}

// compound runs a statement that has a block.
func (m *machine) compound(ts *tokens) bool {
	switch keyword := ts.peek().text; keyword {
	case "if", "unless":
		m.conditional(ts)
	case "for", "foreach":
		m.loop(ts)
	case "while", "until":
		ts.next()
		if header := m.header(ts); m.family == perl && header.peek().is("readline") {
			m.define("$_", m.sequence(header))
		} else {
			m.block(header)
		}
		body := m.body(ts)
		m.each(value{}, body, func(value) { m.block(body) })
	case "try", "begin", "do", "finally", "ensure", "else", "BEGIN", "END", "eval":
		if !isBody(ts.rest().peek()) {
			return false
		}
		ts.next()
		m.branch(plain, func() { m.block(m.body(ts)) })
	case "except", "catch", "rescue":
		ts.next()
		ts.within(isBody)
		m.branch(unlikely, func() { m.block(m.body(ts)) })
	case "with":
		ts.next()
		m.with(m.header(ts))
		m.block(m.body(ts))
	case "switch":
		ts.next()
		subject := m.sequence(m.header(ts))
		m.cases(subject, m.body(ts))
	case "match", "case", "when":
		if m.family != ruby && m.family != python || m.family == ruby && keyword == "match" || !ts.rest().peek().spaced {
			return false
		}
		m.selection(ts)
	default:
		return false
	}
	return true
}

// selection runs a part of Ruby's case or Python's match.
func (m *machine) selection(ts *tokens) {
	keyword, _ := ts.next()
	v := m.sequence(m.header(ts))
	if keyword.text == "match" || keyword.text == "case" && m.family == ruby {
		m.subject, m.unmatched = v, yes
		return
	}
	holds, unmatched := m.contains(listOf(v.itemsOrSelf()...), m.subject, true), m.unmatched
	if v.kind == symbolKind && v.text == "_" {
		holds = yes
	}
	m.branch(both(unmatched, holds), func() { m.block(m.body(ts)) })
	if m.unmatched = both(unmatched, holds.not()); ts.accept("else") {
		m.branch(m.unmatched, func() { m.block(m.body(ts)) })
	}
}

// header takes what stands between a keyword and its block.
func (m *machine) header(ts *tokens) tokens {
	if m.family == python || m.family == ruby {
		return ts.until(func(t token) bool { return t.kind == suite || t.kind == separatorToken })
	}
	if ts.peek().kind != parens {
		return nil
	}
	_, inside := ts.next()
	return inside
}

// body takes a block, or the single statement that stands for one.
func (m *machine) body(ts *tokens) tokens {
	if m.family == awk && ts.peek().kind == separatorToken {
		ts.next()
	}
	if isBody(ts.peek()) {
		_, inside := ts.next()
		return inside
	}
	all := *ts
	m.branch(no, func() { m.statement(ts) })
	return all[:len(all)-len(*ts)]
}

func (m *machine) conditional(ts *tokens) {
	reached := yes // whether no earlier branch was taken
	var made []assignment
	for {
		keyword, _ := ts.next()
		holds := yes
		if keyword.text != "else" || ts.accept("if") {
			header := m.header(ts)
			m.branch(reached, func() { holds = m.sequence(header).holds() })
		}
		if keyword.text == "unless" {
			holds = holds.not()
		}
		body := m.body(ts)
		m.branch(both(reached, holds), func() {
			if left := m.lastAssignments(func() { m.block(body) }); m.flow == running {
				made = append(made, left...)
			}
		})
		reached = both(reached, holds.not())
		ahead := *ts
		ahead.until(func(t token) bool { return t.kind != separatorToken })
		if !ahead.peek().is("else elif elsif elseif") {
			m.merge(made)
			return
		}
		*ts = ahead
	}
}

// cases runs the body of a switch.
func (m *machine) cases(subject value, ts tokens) {
	matched, falling := no, no
	for len(ts) > 0 {
		holds := matched.not()
		if keyword, _ := ts.next(); keyword.is("case") {
			holds = m.equal(subject, m.sequence(ts.before(":")))
			matched = both(matched.not(), holds.not()).not()
		}
		if falling != no && holds != yes {
			holds = falling
		}
		ts.accept(":")
		body := ts.until(func(t token) bool { return t.is("case default") })
		if falling = no; len(body) == 0 {
			falling = holds
		}
		m.branch(holds, func() { m.block(body) })
		if m.flow == leavingTurn {
			m.flow = running
		}
	}
}

func (m *machine) loop(ts *tokens) {
	ts.next()
	ts.accept("await my our")
	targets := tokens{{kind: nameToken, text: "$_"}}
	if m.family == perl && ts.peek().kind == nameToken {
		targets = (*ts)[:1]
		ts.next()
	}
	header := m.header(ts)
	body := m.body(ts)
	var over value
	switch first := header.before("in of as"); {
	case header.peek().kind == separatorToken:
		m.block(first)
		for len(first) > 0 && first.peek().kind == nameToken {
			name, _ := first.next()
			m.define(name.text, value{}) // a counter does not stay at its first value
		}
	case header.accept("as"):
		over, targets = m.sequence(first), header
		if header.before("=>"); header.accept("=>") {
			targets = header
		}
	case header.peek().is("in") && (m.family == javaScript || m.family == awk):
		over, targets = m.keysOf(m.sequence(header.rest())), first
	case header.accept("in of"):
		over, targets = m.sequence(header), first
	default:
		over = m.sequence(first)
	}
	targets.accept("const let var")
	m.each(over, body, func(item value) {
		m.bindAll(targets, item, m.define)
		m.block(body)
	})
}

// each calls turn, which runs body, for the elements of a value.
func (m *machine) each(over value, body tokens, turn func(item value)) {
	if m.skipping {
		return
	}
	m.unsettle(body)
	narrowed := m.narrowed
	for i, item := range m.elements(over) {
		if i > 0 && !m.mayRepeat(body) {
			break
		}
		m.narrowed = narrowed && !strings.Contains(item.text, word.Every)
		m.branch(plain, func() { turn(item) })
	}
	m.narrowed = narrowed
}

// with runs the header of Python's with statement.
func (m *machine) with(header tokens) {
	if header.peek().kind == parens && len(header.rest()) == 0 {
		_, header = header.next()
	}
	for len(header) > 0 {
		v := m.sequence(header.before("as ,"))
		if header.accept("as") {
			m.bindAll(header.before(","), v, m.define)
		}
		header.next()
	}
}

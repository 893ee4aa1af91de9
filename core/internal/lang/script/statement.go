package script

import "slices"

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
	m.deeper(func() { v = m.anyStatement(ts) })
	if len(*ts) == size {
		ts.next()
	}
	return v
}

func (m *machine) anyStatement(ts *tokens) value {
	first := ts.peek()
	if first.kind == suite || first.kind == braces && m.family != python && m.family != ruby {
		_, body := ts.next()
		return m.block(body)
	}
	// Before "=" or ".", a keyword is only a name. Python's "from . import a" is the exception.
	if first.kind == nameToken && (first.text == "from" || !ts.rest().peek().is("= . =>")) {
		if v, found := m.compound(ts); found {
			return v
		}
		if m.declaration(ts) {
			return value{}
		}
	}
	if m.family == perl || m.family == ruby {
		return m.modified(ts)
	}
	return m.simple(ts)
}

// modified runs a statement that may end in "if …" or "for …".
func (m *machine) modified(ts *tokens) (v value) {
	if m.family == ruby && ts.rest().peek().assigns() && ts.rest().rest().peek().is("if unless case") {
		return m.simple(ts) // The keyword starts the value, and modifies nothing.
	}
	body := ts.before(modifiers)
	run := func() {
		for rest := body; len(rest) > 0; {
			size := len(rest)
			v = m.simple(&rest)
			if len(rest) == size {
				rest.next()
			}
		}
	}
	keyword := ts.peek()
	if !ts.accept(modifiers) {
		run()
		return v
	}
	tested := m.sequence(ts.before(""))
	switch keyword.text {
	case "if":
		m.branch(tested.holds(), run)
	case "unless":
		m.branch(tested.holds().not(), run)
	default:
		m.each(tested, body, func(item value) {
			m.define("$_", item)
			run()
		})
	}
	return v
}

// simple runs an assignment or an expression.
func (m *machine) simple(ts *tokens) value {
	if m.family == awk && ts.peek().is("print printf") {
		m.awkPrint(ts)
		return value{}
	}
	if (m.family == python || m.family == ruby) && ts.peek().kind == nameToken && ts.rest().peek().is(", :") {
		ahead := *ts
		targets := ahead.before("=")
		if ahead.accept("=") {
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
	if v.kind == moduleKind && first.is("require") { // It is required for its effects.
		m.load(v.module)
	}
	return v
}

// compound runs a statement that has a block, and reports whether this is one.
func (m *machine) compound(ts *tokens) (v value, found bool) {
	switch keyword := ts.peek().text; keyword {
	case "if", "unless":
		v = m.conditional(ts)
	case "for", "foreach":
		m.loop(ts)
	case "while", "until":
		m.whileLoop(ts)
	case "try", "begin", "do", "finally", "ensure", "else", "BEGIN", "END", "eval":
		if !isBody(ts.rest().peek()) {
			return v, false
		}
		ts.next()
		body := m.body(ts)
		m.attempt(body, ts)
	case "except", "catch", "rescue": // Ruby's methods have handlers with no "begin".
		m.attempt(nil, ts)
	case "with":
		ts.next()
		header, folder := m.header(ts), m.p.Folder
		m.with(header)
		m.block(m.body(ts))
		if slices.ContainsFunc(header, func(t token) bool { return t.is("chdir") }) {
			m.p.Folder = folder
		}
	case "switch":
		ts.next()
		subject := m.sequence(m.header(ts))
		m.cases(subject, m.body(ts))
	case "match", "case":
		startsOne := keyword == "case" && m.family == ruby || keyword == "match" && m.family == python
		if !startsOne || !m.startsSuite(*ts) {
			return v, false
		}
		v = m.selection(ts)
	default:
		return v, false
	}
	return v, true
}

// startsSuite reports whether a statement of Python or Ruby is a header with a block.
func (m *machine) startsSuite(ts tokens) bool {
	m.header(&ts)
	return ts.peek().kind == suite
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
	m.under(no, func() { m.statement(ts) })
	return all[:len(all)-len(*ts)]
}

// with runs the header of Python's with statement.
func (m *machine) with(header tokens) {
	header = header.withoutParens()
	for len(header) > 0 {
		v := m.sequence(header.before("as ,"))
		if header.accept("as") {
			m.bindAll(header.before(","), v, m.define)
		}
		header.next()
	}
}

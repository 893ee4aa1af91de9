package script

import "slices"

// This file reads the statements that choose between paths. Each becomes a [fork].

// atClause reports whether the next statement starts with one of the keywords, and moves to it.
func (ts *tokens) atClause(keywords string) bool {
	ahead := *ts
	ahead.until(func(t token) bool { return t.kind != separatorToken })
	if !ahead.peek().is(keywords) {
		return false
	}
	*ts = ahead
	return true
}

// conditional runs an if statement with all of its clauses.
func (m *machine) conditional(ts *tokens) value {
	f := m.newFork()
	for more := true; more; more = ts.atClause("else elif elsif elseif") {
		keyword, _ := ts.next()
		holds := yes
		var header tokens
		if keyword.text != "else" || ts.accept("if") {
			header = m.header(ts)
			m.under(f.remaining, func() { holds = m.sequence(header).holds() })
		}
		isNegated := header.accept("not !")
		if keyword.text == "unless" {
			holds, isNegated = holds.not(), !isNegated
		}
		body := m.body(ts)
		// A test of one variable also tells where it is not empty: in the arm, or past it.
		tested, isVariable := m.variableWithAlternatives(header)
		switch {
		case isVariable && !isNegated:
			f.arm(holds, func() value {
				m.set(tested, withoutEmpty(tested.get().value))
				return m.block(body)
			})
		case isVariable && f.remaining == yes:
			all := tested.get().value
			m.set(tested, withoutEmpty(all))
			f.arm(holds, func() value {
				m.set(tested, all)
				return m.block(body)
			})
		default:
			f.arm(holds, func() value { return m.block(body) })
		}
	}
	return f.join()
}

// variableWithAlternatives is the variable that code consists of, if it has several values.
func (m *machine) variableWithAlternatives(code tokens) (slot, bool) {
	name := code.peek()
	v, owner := m.scope.find(name.text)
	isOne := len(code) == 1 && name.kind == nameToken && v.others != nil && !m.skipping
	return slot{scope: owner, name: name.text}, isOne
}

// selection runs Ruby's case or Python's match.
func (m *machine) selection(ts *tokens) value {
	ts.next()
	subject := m.sequence(m.header(ts))
	inside := m.body(ts)
	clauses, keywords := &inside, "case"
	if m.family == ruby { // Its clauses follow the block, which is empty.
		clauses, keywords = ts, "when else"
	}
	f := m.newFork()
	for clauses.atClause(keywords) {
		keyword, _ := clauses.next()
		pattern := m.sequence(m.header(clauses))
		holds := m.matchesAny(subject, pattern)
		if keyword.text == "else" || pattern.kind == symbolKind && pattern.text == "_" {
			holds = yes
		}
		body := m.body(clauses)
		f.arm(holds, func() value { return m.block(body) })
	}
	return f.join()
}

func (m *machine) matchesAny(subject, patterns value) condition {
	return m.contains(listOf(patterns.itemsOrSelf()...), subject, true)
}

// matchExpression evaluates PHP's "match (subject) { a, b => value, default => value }".
func (m *machine) matchExpression(ts *tokens) value {
	ts.next()
	subject := m.sequence(m.header(ts))
	if ts.peek().kind != braces {
		return value{}
	}
	f := m.newFork()
	for arms := m.body(ts); len(arms) > 0; arms.next() {
		patterns, holds := arms.before("=>"), yes
		if !patterns.peek().is("default") {
			holds = m.matchesAny(subject, m.sequence(patterns))
		}
		arms.next()
		result := arms.before(",")
		f.arm(holds, func() value { return m.sequence(result) })
	}
	return f.join()
}

// cases runs the body of a switch. Labels with no code between them share an arm.
func (m *machine) cases(subject value, ts tokens) {
	f := m.newFork()
	var byDefault tokens // The default is the last arm, wherever it is written.
	holds, isDefault := no, false
	ts.until(isLabel)
	for len(ts) > 0 {
		keyword, _ := ts.next()
		if keyword.is("case") {
			holds = either(holds, m.equal(subject, m.sequence(ts.before(":"))))
		} else {
			isDefault = true
		}
		ts.accept(":")
		body := ts
		if len(ts.until(isLabel)) == 0 {
			continue
		}
		if isDefault {
			byDefault = body
		} else {
			f.arm(holds, func() value { return m.caseBody(body) })
		}
		holds, isDefault = no, false
	}
	f.arm(yes, func() value { return m.caseBody(byDefault) })
	f.join()
}

func isLabel(t token) bool { return t.is("case default") }

// caseBody runs the code after a label. It falls through to the next label's only if it
// has no way out at all, since a way out that is inside a branch is not seen to be taken.
func (m *machine) caseBody(ts tokens) value {
	isWayOut := func(t token) bool { return t.is("break continue return throw exit die") }
	for len(ts) > 0 {
		body := ts.until(isLabel)
		m.block(body)
		if slices.ContainsFunc(body, isWayOut) || m.flow != running || !m.mayRepeat(body) {
			break
		}
		ts.before(":")
		ts.next()
	}
	if m.flow == leavingTurn { // A break ends only the switch.
		m.flow = running
	}
	return value{}
}

// attempt runs the body of a try statement, and then the handlers that ts starts with.
// The body may fail at any point, so a handler finds each variable as it was before
// the body or after it.
func (m *machine) attempt(body tokens, ts *tokens) {
	before := m.record(func() { m.under(unfiltered, func() { m.block(body) }) })
	for _, s := range before.slots { // The enclosing arm has yet to hear of these changes.
		after := s.get()
		s.put(before.contents[s])
		m.set(s, after.value)
	}
	f := m.newFork()
	for ts.atClause("except catch rescue") {
		ts.next()
		ts.within(isBody)
		handler := m.body(ts)
		f.arm(unlikely, func() value {
			for _, s := range before.slots {
				if old := before.contents[s]; old.isSet {
					m.set(s, m.orElse(s.get().value, old.value))
				}
			}
			return m.block(handler)
		})
	}
	f.join()
}

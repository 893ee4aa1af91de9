package script

import "strings"

// infix evaluates the operator that ts starts with, and its right side.
func (m *machine) infix(left value, ts *tokens, level int) value {
	operator, _ := ts.next()
	switch {
	case level == choiceLevel:
		return m.choice(left, operator, ts)
	case level <= andLevel:
		return m.logical(left, operator, ts, level)
	case m.family == awk && operator.is("| |&") && ts.accept("getline"):
		return m.getline(ts, &left)
	}
	negated := operator.is("!= !== ne not") || operator.is("is") && ts.accept("not")
	if operator.is("not") {
		operator, _ = ts.next()
	}
	right := m.expression(ts, level)
	if m.skipping {
		return value{}
	}
	if level != compareLevel {
		return m.arithmetic(left, operator.text, right)
	}
	holds := m.compare(left, operator, right)
	if negated {
		holds = holds.not()
	}
	return boolean(holds)
}

// logical evaluates "and", "or" and "??", which yield one of their operands.
func (m *machine) logical(left value, operator token, ts *tokens, level int) (right value) {
	isAnd, holds := operator.is("and && &&="), left.holds()
	needed := holds
	if !isAnd {
		needed = holds.not()
	}
	m.branch(needed, func() { right = m.expression(ts, level) })
	switch {
	case needed == no:
		return left
	case needed == yes:
		return right
	case isAnd && right.kind == booleanKind:
		return boolean(both(holds, right.holds()))
	case left.kind == booleanKind && left.outcome == right.holds():
		return left
	case isAnd:
		right.uncertain = true
		return right
	case left.kind == booleanKind:
		return m.orElse(value{}, right)
	case left.kind == noneKind:
		return m.orElse(right, left)
	}
	return m.orElse(left, right)
}

// choice evaluates "a ? b : c", and Python's "b if a else c".
func (m *machine) choice(left value, operator token, ts *tokens) value {
	first, second, holds := left, value{}, left.holds()
	if operator.text == "if" {
		holds = m.expression(ts, choiceLevel).holds()
	} else if !ts.peek().is(":") {
		m.branch(holds, func() { first = m.expression(ts, wordLevel) })
	}
	if ts.accept(": else") {
		m.branch(holds.not(), func() { second = m.expression(ts, wordLevel) })
	}
	switch {
	case holds == yes:
		return first
	case holds == no:
		return second
	case holds == unlikely || left.kind == noneKind:
		return m.orElse(second, first)
	}
	return m.orElse(first, second)
}

// arithmetic applies an operator that builds text, a path or a list. Numbers are not worked out.
func (m *machine) arithmetic(left value, operator string, right value) value {
	if left.kind == listKind { // Its items keep their alternatives.
		return m.eachWayOf(left, func(left value) value {
			return m.eachWayOf(right, func(right value) value { return m.combine(left, operator, right) })
		})
	}
	return m.eachWay([]value{left, right}, func(v []value) value { return m.combine(v[0], operator, v[1]) })
}

func (m *machine) combine(left value, operator string, right value) (v value) {
	switch {
	case operator == "/" && (left.isPath || right.kind == textKind), operator == "+" && left.isPath && m.family == ruby:
		v = pathOf(joinPaths(true, left.word(), right.word()))
	case operator == "%" && left.kind == textKind && right.isTable() && strings.Contains(left.text, "%("):
		v = m.percentByName(left.text, right)
	case operator == "%" && left.kind == textKind:
		v = m.percent(left.text, right.itemsOrSelf())
	case operator == "<<" && left.kind == listKind:
		left.list.add("", right)
		return left
	case operator == "+" && left.kind == listKind:
		v = listOf()
		v.list.extend(left.list)
		v.list.extend(listOf(m.elements(right)...).list)
	case operator == "." || operator == "+" && (left.kind == textKind || right.kind == textKind):
		v = m.concatenate(left.word(), right.word())
	case operator == "+":
		return m.derived(left, right)
	}
	v.uncertain = left.uncertain || right.uncertain
	return v
}

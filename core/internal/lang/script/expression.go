package script

import (
	"slices"
	"strings"

	"safety-net/core/support/word"
)

// How tightly operators bind.
const (
	wordLevel = iota + 1 // Perl's and Ruby's "or" and "and"
	choiceLevel
	orLevel
	andLevel
	compareLevel
	bitLevel
	sumLevel
	productLevel
	prefixLevel
)

func (m *machine) level(t token) int {
	if t.kind != operatorToken && t.kind != nameToken {
		return 0
	}
	switch t.text {
	case "or", "and":
		if m.family != python {
			return wordLevel
		}
		if t.text == "or" {
			return orLevel
		}
		return andLevel
	case "?":
		return choiceLevel
	case "if":
		if m.family == python {
			return choiceLevel
		}
	case "||", "??":
		return orLevel
	case "&&":
		return andLevel
	case "==", "===", "!=", "!==", "<", ">", "<=", ">=", "=~", "!~", "~", "<=>", "in", "instanceof", "..":
		return compareLevel
	case "is", "not":
		if m.family == python {
			return compareLevel
		}
	case "eq", "ne":
		if m.family == perl {
			return compareLevel
		}
	case "|", "|&", "&", "^", "<<", ">>":
		return bitLevel
	case "+", "-", ".":
		return sumLevel
	case "*", "/", "%", "**":
		return productLevel
	}
	return 0
}

// expression evaluates operators that bind more tightly than above.
func (m *machine) expression(ts *tokens, above int) (v value) {
	m.deeper(func() {
		v = m.prefixed(ts)
		for {
			if m.family == awk && above < sumLevel && startsOperand(ts.peek()) && !ts.peek().is("in else getline") {
				v = m.arithmetic(v, ".", m.expression(ts, sumLevel))
				continue
			}
			level := m.level(ts.peek())
			if level <= above {
				return
			}
			v = m.infix(v, ts, level)
		}
	})
	return v
}

func (m *machine) prefixed(ts *tokens) value {
	t := ts.peek()
	if t.kind != operatorToken && t.kind != nameToken {
		return m.operand(ts)
	}
	switch t.text {
	case "!":
		ts.next()
		return boolean(m.expression(ts, prefixLevel).holds().not())
	case "not":
		ts.next()
		return boolean(m.expression(ts, andLevel).holds().not())
	case "-", "+", "~", "++", "--", "typeof":
		return m.signed(ts)
	case "yield":
		ts.next()
		return m.generate(m.expression(ts, wordLevel))
	case "await", "new", "void", "@", `\`, "&", "::":
		ts.next()
		return m.expression(ts, prefixLevel)
	case "return", "raise", "throw", "break", "continue", "next", "last":
		if !t.is("next last") || m.family == ruby || m.family == perl || m.family == awk {
			m.jump(ts)
			return value{}
		}
	}
	return m.operand(ts)
}

// signed evaluates a prefix that makes a number, or Perl's test of a file.
func (m *machine) signed(ts *tokens) value {
	sign, _ := ts.next()
	if test := ts.peek(); m.family == perl && sign.text == "-" && test.kind == nameToken && len(test.text) == 1 {
		ts.next()
		m.expression(ts, prefixLevel)
		return boolean(unfiltered)
	}
	if n, ok := m.expression(ts, prefixLevel).integer(); ok && sign.text == "-" {
		return number(-n)
	}
	return value{}
}

// generate adds to what a generator gives.
func (m *machine) generate(item value) value {
	if !m.skipping && m.family != ruby { // whose yield calls a block
		if m.result.kind != listKind {
			m.result = listOf()
		}
		m.result.list.add("", m.afterFilter(item))
	}
	return value{}
}

func (m *machine) jump(ts *tokens) {
	keyword, _ := ts.next()
	if !keyword.is("return raise throw") {
		m.leave(leavingTurn)
		return
	}
	var v value
	if m.family == python {
		v = m.sequence(ts.before(""))
	} else {
		v = m.expression(ts, wordLevel)
	}
	if !m.skipping && keyword.text == "return" && (v.kind != noneKind || m.openBranches == 0) {
		m.addResult(v)
	}
	if keyword.text != "return" || m.scope.parent != nil { // elsewhere it is in a function that was misread
		m.leave(returning)
	}
}

// addResult notes a value that the current function may return.
func (m *machine) addResult(v value) {
	v.uncertain = v.uncertain || m.openBranches > 0
	if m.result.uncertain {
		v = m.orElse(v, m.result)
	}
	m.result = v
}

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

func (m *machine) compare(left value, operator token, right value) condition {
	a, leftKnown := left.integer()
	b, rightKnown := right.integer()
	switch {
	case operator.is("== === != !== eq ne is"):
		return m.equal(left, right)
	case operator.is("in"):
		return m.contains(right, left, false)
	case leftKnown && rightKnown && !left.uncertain && !right.uncertain && operator.is("< > <= >="):
		return conditionOf(a < b && operator.text[0] == '<' || a > b && operator.text[0] == '>' || a == b && len(operator.text) == 2)
	}
	return maybe
}

func (m *machine) equal(a, b value) condition {
	if !b.known() {
		a, b = b, a
	}
	switch {
	case a.uncertain || b.uncertain:
		return maybe
	case a.known() && b.known():
		return conditionOf(withoutScheme(a.text) == withoutScheme(b.text))
	case m.module != m.imports.main && b.text == m.module.file: // a module asks whether it is the program
		return no
	case a.kind == noneKind && b.kind == noneKind:
		return yes
	case a.kind == noneKind && b.known() && b.text != "":
		return no
	case a.kind == symbolKind && b.kind == symbolKind && word.In(a.text, "require.main module") && word.In(b.text, "require.main module"):
		return conditionOf(m.module == m.imports.main)
	case b.kind == textKind && b.known() && a.kind != textKind && !m.suggests(b.text):
		return unlikely
	}
	return maybe
}

// suggests reports whether there is reason to think that an unknown value may be this text.
func (m *machine) suggests(s string) bool {
	return slices.Contains(m.program.Args, s) || word.In(s, "linux Linux darwin Darwin posix") || strings.HasPrefix(m.p.Input(), s+"\n")
}

// contains reports whether a list has a member. Unless it is complete, it may have more than was seen.
func (m *machine) contains(all, member value, complete bool) condition {
	if all.kind == textKind && all.known() && member.known() && !all.uncertain && !member.uncertain {
		return conditionOf(strings.Contains(all.text, member.text))
	}
	if all.kind != listKind || all.isTable() {
		return maybe
	}
	found := maybe
	if complete || all.list.exact && !all.uncertain {
		found = no
	}
	for _, item := range all.list.items {
		if holds := m.equal(item, member); holds == yes {
			return yes
		} else if holds != no && found != maybe {
			found = holds
		}
	}
	return found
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

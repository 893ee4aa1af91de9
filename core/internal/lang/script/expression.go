package script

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

// level is how tightly t binds, or 0 if it is not an infix operator in this language.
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

// prefixed evaluates an operand with the operators and keywords that come before it.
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
	n, ok := m.expression(ts, prefixLevel).integer()
	if ok && sign.text == "-" {
		return number(-n)
	}
	return value{}
}

package script

import "safety-net/core/support/word"

// declaration runs a statement that starts with a keyword and has no block to run.
func (m *machine) declaration(ts *tokens) bool {
	keyword := ts.peek().text
	switch {
	case m.family == javaScript && keyword == "export":
		m.export(ts)
	case word.In(keyword, "default async public private protected static abstract final"):
		ts.next()
	case word.In(keyword, "def function sub") && ts.rest().peek().kind == nameToken:
		m.definition(ts)
	case word.In(keyword, "class module") && ts.rest().peek().kind == nameToken:
		m.class(ts)
	case word.In(keyword, "const let var") && m.family == javaScript:
		m.variableDeclaration(ts)
	case m.family == python && (keyword == "import" || keyword == "from"):
		m.pythonImport(ts.before(""))
	case m.family == python && word.In(keyword, "global nonlocal"):
		for _, name := range ts.before("") {
			m.define("global "+name.text, value{})
		}
	case m.family == javaScript && keyword == "import" && ts.rest().peek().kind != parens:
		m.moduleImport(ts)
	case m.family == perl && word.In(keyword, "use no package"):
		ts.before("")
	default:
		return false
	}
	return true
}

// variableDeclaration runs JavaScript's "const a: Type = 1, {b} = c".
func (m *machine) variableDeclaration(ts *tokens) {
	ts.next()
	for more := true; more; more = ts.accept(",") {
		target := *ts
		ts.next()
		if ts.peek().is(":") {
			ts.within(func(t token) bool { return t.is("=") })
		}
		var v value
		if ts.accept("=") {
			v = m.expression(ts, 0)
		}
		m.bind(target, v, m.define)
	}
}

package script

import (
	"slices"
	"strings"

	"safety-net/core/support/word"
)

// place is a value, and where an assignment to it would go.
type place struct {
	value
	name     string // of a variable, or the key in owner
	owner    *value
	declared bool
}

func startsOperand(t token) bool {
	return t.kind != endToken && t.kind != operatorToken && t.kind != separatorToken && !isBody(t)
}

// operand evaluates a name or a literal, with the calls, subscripts and assignment after it.
func (m *machine) operand(ts *tokens) value {
	declared := m.family == perl && ts.accept("my our local")
	if m.family == php && ts.rest().peek().kind == parens {
		ts.accept("list array")
	}
	start := ts.peek()
	if target := *ts; start.kind >= parens && start.kind <= braces && ts.rest().peek().is("=") {
		*ts = ts.rest().rest()
		v := m.expression(ts, wordLevel)
		m.bind(target, v, m.define)
		return v
	}
	at := m.primary(ts)
	at.declared = declared
	for m.suffix(ts, start, &at) {
	}
	if at.name == "" || !ts.peek().assigns() {
		if declared && at.name != "" {
			m.declared = at.name
			m.define(at.name, value{})
		}
		return at.value
	}
	operator, _ := ts.next()
	var v value
	switch {
	case operator.is("++ --"):
	case operator.is("= :="):
		v = m.expression(ts, wordLevel)
	case operator.is("||= ??= &&="):
		current := at.value
		if current.kind == symbolKind { // The variable has not been set.
			current = value{kind: noneKind}
		}
		v = m.logical(current, operator, ts, wordLevel)
	default:
		v = m.arithmetic(at.value, operator.text[:1], m.expression(ts, wordLevel))
	}
	m.store(at, v)
	return v
}

func (m *machine) store(at place, v value) {
	switch {
	case m.skipping:
	case at.declared:
		m.define(at.name, v)
	case at.owner == nil:
		m.assign(at.name, v)
	case at.owner.kind == symbolKind && at.owner.text == "module" && at.name == "exports":
		m.module.exports = v
	case at.owner.kind == environmentKind:
		m.p = m.p.WithEnv(at.name, v.word())
	case at.owner.list != nil:
		v.uncertain = v.uncertain || m.openBranches > 0
		m.set(slot{table: at.owner.list, name: at.name}, v)
	}
}

func (m *machine) primary(ts *tokens) place {
	t := ts.peek()
	if t.kind == nameToken {
		return m.identifier(ts)
	}
	if !startsOperand(t) && t.kind != braces {
		return place{}
	}
	_, inside := ts.next()
	var v value
	switch t.kind {
	case numberToken:
		v = value{kind: numberKind, text: t.text}
	case patternToken:
		v = value{kind: patternKind, text: t.text}
	case stringToken, template:
		v = m.adjacentStrings(m.interpolate(t, inside), ts)
	case backticks:
		v = m.perform(shellOutput, "", listOf(m.interpolate(t, inside)).list, t.to(t))
	case parens:
		if m.family == javaScript && m.arrow(ts) {
			return place{value: m.lambda(inside, ts)}
		}
		if v = m.sequence(inside); m.family == javaScript && inside.peek().kind == numberToken && inside.rest().peek().is(",") && v.kind == listKind {
			v = m.index(v, number(-1)) // compilers write (0, f)(x) for f(x)
		}
	default:
		v, _ = m.items(inside, t.kind)
	}
	if v.kind == listKind && len(v.list.items) > 1 && len(inside) <= 2*len(v.list.items) && t.kind >= parens {
		v.list.exact = !slices.ContainsFunc(inside, func(t token) bool { return t.kind != stringToken && !t.is(",") })
	}
	return place{value: v}
}

// adjacentStrings adds the strings that follow first, which Python reads as one.
func (m *machine) adjacentStrings(first value, ts *tokens) value {
	var more []string
	for m.family == python && (ts.peek().kind == stringToken || ts.peek().kind == template) {
		more = append(more, m.interpolate(ts.next()).word())
	}
	if more == nil {
		return first
	}
	return m.concatenate(first.word(), strings.Join(more, ""))
}

// arrow takes the "=>" of a function, and the type that may come before it.
func (m *machine) arrow(ts *tokens) bool {
	if ahead := *ts; ahead.accept(":") && ahead.peek().is("void string number boolean any unknown never Promise") && ahead.within(func(t token) bool { return t.is("=>") }) {
		*ts = ahead
	}
	return ts.accept("=>")
}

func (m *machine) interpolate(t token, parts tokens) value {
	if t.kind == stringToken || m.skipping {
		return text(t.text)
	}
	if len(parts) == 1 {
		return text(parts[0].text)
	}
	var values []value
	for len(parts) > 0 {
		if part, code := parts.next(); part.kind == stringToken {
			values = append(values, text(part.text))
		} else {
			values = append(values, m.expression(&code, 0))
		}
	}
	return m.eachWay(values, func(values []value) value {
		words, uncertain := make([]string, len(values)), false
		for i, v := range values {
			words[i], uncertain = v.word(), uncertain || v.uncertain
		}
		v := m.concatenate(words...)
		v.uncertain = uncertain
		return v
	})
}

func (m *machine) identifier(ts *tokens) place {
	t, next := ts.peek(), ts.rest().peek()
	switch {
	case t.text == "function" && m.family != python, t.text == "sub" && m.family == perl:
		return place{value: m.definition(ts)}
	case t.text == "class" && m.family == javaScript:
		return place{value: m.class(ts)}
	case t.text == "async" && m.family == javaScript && startsOperand(next):
		ts.next()
		return m.primary(ts)
	case t.text == "lambda" && m.family == python:
		ts.next()
		parameters := ts.before(":")
		ts.next()
		return place{value: m.lambda(parameters, ts)}
	case t.text == "match" && m.family == php && next.kind == parens:
		return place{value: m.matchExpression(ts)}
	case m.family == ruby && t.is("if unless") && m.startsSuite(*ts):
		return place{value: m.conditional(ts)}
	case m.family == ruby && t.text == "case":
		return place{value: m.selection(ts)}
	case m.family == javaScript && next.is("=>"):
		parameters := (*ts)[:1]
		*ts = ts.rest().rest()
		return place{value: m.lambda(parameters, ts)}
	}
	ts.next()
	switch {
	case m.family == awk && t.text == "getline":
		return place{value: m.getline(ts, nil)}
	case m.family == awk && strings.HasPrefix(t.text, "$"):
		return place{value: m.field(t.text, ts), name: t.text}
	case m.family == perl && t.text == "$" && next.kind == braces:
		_, inside := ts.next()
		return place{value: m.sequence(inside)}
	}
	v, owner := m.scope.find(t.text)
	if owner == nil && !m.skipping {
		v = m.global(t.text)
	} else if v.kind == moduleKind && v.text != "" {
		v = m.follow(v)
	}
	at := place{value: v, name: t.text}
	isBare := m.family == ruby && (owner == nil || v.kind == functionKind) || m.family == perl || m.family == php && t.is("echo print require require_once include include_once")
	if isBare && t.text != "" && startsName(t.text[0]) && (v.kind == symbolKind || v.kind == functionKind || m.skipping) && m.callsWithoutParens(t, next) {
		at = place{value: m.call(v, m.callArguments(ts), t.to(t))}
	}
	return at
}

// callsWithoutParens reports whether a bare word is a call, and not a class or a handle.
func (m *machine) callsWithoutParens(name, next token) bool {
	if next.kind == parens || next.assigns() || next.is(":: =>") {
		return false
	}
	return name.text[0] > 'Z' || m.family == perl && strings.Contains(name.text, "::") && !next.is("->")
}

func (m *machine) global(name string) value {
	switch name {
	case "True", "true", "TRUE":
		return boolean(yes)
	case "False", "false", "FALSE":
		return boolean(no)
	case "None", "null", "nil", "undefined", "undef":
		return value{kind: noneKind}
	case "self", "this", "$this", "$self", "cls":
		return m.self
	}
	if m.family == ruby {
		if v, ok := classMember(m.self, name); ok {
			return v
		}
	}
	if v, ok := m.fromWildcard(m.module, name); ok {
		return m.follow(v)
	}
	for _, module := range m.imports.wildcards {
		if m.lookup(module+name) != nil || m.lookup("="+module+name) != nil {
			return m.named(module + name)
		}
	}
	if m.family == perl && strings.Contains(name, "::") && name[0] != '$' {
		name = name[strings.LastIndexByte(name, ':')+1:]
	}
	return m.named(name)
}

// named is the value of a library's constant, or else a symbol for the name.
func (m *machine) named(name string) value {
	const longest = 128
	if len(name) > longest {
		return value{}
	}
	if !word.Known(name) {
		return m.derived(text(name))
	}
	if constant := m.lookup("=" + name); constant != nil {
		return constant(&call{machine: m, name: name, args: &list{}})
	}
	return symbol(name)
}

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
	case t.kind == operatorToken && (t.is("-> ::") && m.family != python || dots && t.is(". ?.")), m.family == ruby && t.is("&") && ts.rest().peek().is("."):
		if ts.next(); t.text == "&" {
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

func (m *machine) subscript(inside tokens, start, end token, at *place) {
	owner := at.value
	if ahead := inside; m.family == python {
		if from := ahead.before(":"); ahead.accept(":") {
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
			more = ts.accept(",") || m.family == perl && len(*ts) < size && startsOperand(ts.peek()) && m.level(ts.peek()) == 0
		}
	}
	if m.family == ruby && isBody(ts.peek()) {
		args.list.add("", m.blockArgument(ts))
	}
	return args.list
}

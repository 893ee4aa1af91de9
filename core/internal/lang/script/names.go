package script

import (
	"strings"

	"safety-net/core/internal/ascii"
	"safety-net/core/support/word"
)

// identifier evaluates what starts with a name: a variable, a call without parentheses, or a
// keyword that begins a value.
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
	case m.family == perl && t.is("push unshift") && startsOperand(next):
		m.perlPush(t.text, ts)
		return place{}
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
	// Ruby and Perl call any function without parentheses, and PHP a few.
	mayBeBareCall := m.family == ruby && (owner == nil || v.kind == functionKind) || m.family == perl ||
		m.family == php && t.is("echo print require require_once include include_once")
	isCallable := v.kind == symbolKind || v.kind == functionKind || m.skipping
	if mayBeBareCall && isCallable && startsName(ascii.At(t.text, 0)) && m.callsWithoutParens(t, next) {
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

// global is the value of a name that no scope defines.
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
		return m.apply(constant, name)
	}
	return symbol(name)
}

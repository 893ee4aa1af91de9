package script

import (
	"slices"
	"strings"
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

// store assigns to a variable, a field or an environment variable.
func (m *machine) store(at place, v value) {
	switch {
	case m.skipping:
	case at.declared:
		m.define(at.name, v)
	case at.owner == nil:
		m.assign(at.name, v)
	case at.owner.kind == symbolKind && at.owner.text == "module" && at.name == "exports":
		m.module.exports = v
	case at.owner.kind == symbolKind && at.owner.list == nil:
		if m.moduleSettings == nil {
			m.moduleSettings = map[string]string{}
		}
		m.moduleSettings[at.owner.text+"."+at.name] = v.word()
	case at.owner.kind == environmentKind:
		m.p = m.p.WithEnv(at.name, v.word())
	case at.owner.list != nil:
		m.setField(at.owner.list, at.name, v)
	}
}

// primary evaluates a name, a literal or a group.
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
		v = m.sequence(inside)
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
	ahead := *ts
	hasType := ahead.accept(":") && ahead.peek().is("void string number boolean any unknown never Promise")
	if hasType && ahead.within(func(t token) bool { return t.is("=>") }) {
		*ts = ahead
	}
	return ts.accept("=>")
}

// interpolate is the text of a string, with the values of the expressions in it.
func (m *machine) interpolate(t token, parts tokens) value {
	if t.kind == stringToken || m.skipping {
		return text(t.text)
	}
	var values []value
	for len(parts) > 0 {
		part, code := parts.next()
		if part.kind == stringToken {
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

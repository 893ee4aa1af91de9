package powershell

import (
	"strings"

	"safety-net/core/internal/ascii"
	"safety-net/core/support/word"
)

// The levels of precedence, loosest first.
const (
	logical = iota
	comparison
	additive
	multiplicative
	formatting
	operand
)

// expression reads an expression, in which commas may make an array.
func (p *parser) expression(commas bool) (n *node) {
	p.nested(func() {
		n = p.binary(logical, commas)
		p.spaces()
		if p.take("? ") {
			p.lines()
			yes := p.expression(false)
			p.expect(":")
			p.lines()
			n = &node{kind: ifStatement, kids: []*node{n, yes, p.expression(false)}}
		}
	})
	return n
}

func (p *parser) binary(level int, commas bool) *node {
	if level == operand {
		return p.elements(commas)
	}
	first := p.binary(level+1, commas)
	var rest []*node
	for operator := p.operator(level); operator != ""; operator = p.operator(level) {
		p.lines()
		rest = append(rest, &node{text: operator}, p.binary(level+1, commas))
	}
	if rest == nil {
		return first
	}
	return &node{kind: binary, kids: append([]*node{first}, rest...)}
}

// operator takes the next operator if it is of the given level.
func (p *parser) operator(level int) string {
	p.spaces()
	start, found := p.at, -1
	switch {
	case p.peek(1) == '=' || p.sees("?") && p.peek(2) == '=' || p.startsRedirection():
	case p.sees("-") && ascii.IsLetter(p.peek(1)):
		p.at++
		switch name := strings.ToLower(p.span(ascii.IsLetter)); {
		case word.In(name, "and or xor"):
			found = logical
		case name == "f":
			found = formatting
		default:
			found = comparison
		}
	case p.take("??"):
		found = comparison
	case p.take("+"), p.take("-"):
		found = additive
	case p.take("*"), p.take("/"), p.take("%"):
		found = multiplicative
	case p.take(".."):
		found = formatting
	}
	if found != level {
		p.at = start
	}
	return strings.ToLower(p.code[start:p.at])
}

func (p *parser) elements(commas bool) *node {
	first := p.unary()
	p.spaces()
	if !commas || !p.sees(",") {
		return first
	}
	list := &node{kind: array, kids: []*node{first}}
	for ; p.take(","); p.spaces() {
		p.lines()
		list.kids = append(list.kids, p.unary())
	}
	return list
}

func (p *parser) unary() *node {
	start := p.at
	n := &node{kind: unary}
	switch {
	case p.sees("["):
		n.kind, n.text = cast, p.typeName()
		p.spaces()
		if !p.sees(`$'"([{@`) && !ascii.IsDigit(p.peek(0)) {
			p.at = start
			return p.postfix()
		}
	case p.take("-") && !p.take("-"):
		p.span(ascii.IsLetter)
		fallthrough
	case p.at > start, p.take("++"), p.take("+"), p.take("!"), p.take(","):
		n.text = strings.ToLower(p.code[start:p.at])
	default:
		return p.postfix()
	}
	p.lines()
	p.nested(func() { n.kids = []*node{p.unary()} })
	return n
}

func (p *parser) postfix() *node {
	first := p.primary()
	if !p.sees(".:?[+-") {
		return first
	}
	n := &node{kind: postfix, kids: []*node{first}}
	for {
		switch {
		case p.sees(".") && strings.IndexByte(`.\/`, p.peek(1)) < 0 && p.take("."), p.take("::"), p.take("?."):
			n.kids = append(n.kids, p.member())
		case p.take("["):
			p.lines()
			n.kids = append(n.kids, &node{kind: index, kids: []*node{p.expression(true)}})
			p.expect("]")
		case p.take("++"), p.take("--"):
			return &node{kind: unary, text: "++", kids: n.kids[:1]}
		case len(n.kids) == 1:
			return n.kids[0]
		default:
			return n
		}
	}
}

func (p *parser) member() *node {
	n := &node{kind: member}
	if p.sees("\n") {
		p.lines()
	}
	if p.sees(`$'"(`) {
		n.kids = []*node{p.primary()}
	} else {
		n.kids = []*node{{text: p.span(ascii.InName)}}
	}
	if p.take("{") {
		n.kind, n.kids = method, append(n.kids, p.scriptBlock())
	} else if p.take("(") {
		n.kind = method
		for p.lines(); !p.take(")"); p.lines() {
			n.kids = append(n.kids, p.expression(false))
			p.lines()
			p.take(",")
		}
	}
	return n
}

func (p *parser) primary() *node {
	switch {
	case p.take("'"):
		return p.singleQuoted()
	case p.take(`"`):
		return p.doubleQuoted()
	case p.take("@'"), p.take(`@"`):
		return p.hereString(p.code[p.at-1 : p.at])
	case p.take("@("):
		return &node{kind: group, text: "@", kids: p.statements(")").kids}
	case p.take("("), p.take("$("):
		return p.statements(")")
	case p.take("@{"):
		return p.hashtable()
	case p.take("{"):
		return p.scriptBlock()
	case p.sees("["):
		return &node{kind: typeName, text: p.typeName()}
	case p.take("$"):
		return &node{kind: variable, text: p.variableName()}
	case ascii.IsDigit(p.peek(0)), p.sees(".") && ascii.IsDigit(p.peek(1)), word.StartsUnknown(p.rest()):
		start := p.at
		for p.span(ascii.InName); p.sees(".") && ascii.IsDigit(p.peek(1)); p.span(ascii.InName) {
			p.at++
		}
		return &node{text: p.code[start:p.at]}
	}
	panic(syntaxError{})
}

func (p *parser) startsVariable() bool {
	return ascii.InName(p.peek(1)) && !word.StartsUnknown(p.code[p.at+1:]) || p.peek(1) == '{' || p.peek(1) == '?'
}

// variableName reads what follows a "$".
func (p *parser) variableName() string {
	start := p.at
	if p.take("{") {
		return p.until("}")
	}
	if p.take("?") || p.take("$") || p.take("^") {
		return "?"
	}
	p.span(ascii.InName)
	if p.sees(":") && ascii.InName(p.peek(1)) {
		p.at++
		p.span(ascii.InName)
	}
	return p.code[start:p.at]
}

// typeName reads a type or an attribute, with its brackets.
func (p *parser) typeName() string {
	p.at++
	return plainType(p.balanced("[", "]"))
}

func plainType(name string) string { return strings.TrimPrefix(strings.ToLower(name), "system.") }

func (p *parser) hashtable() *node {
	n := &node{kind: hashtable}
	for p.separators(); !p.take("}"); p.separators() {
		key := &node{text: p.span(func(c byte) bool { return ascii.InName(c) || c == '-' || c == '.' })}
		if key.text == "" {
			p.nested(func() { key = p.unary() })
		}
		p.expect("=")
		p.lines()
		n.kids = append(n.kids, key, p.statement())
	}
	return n
}

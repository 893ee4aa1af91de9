package powershell

import (
	"strings"

	"safety-net/core/internal/ascii"
)

func (p *parser) statements(closer string) *node {
	list := &node{kind: group}
	for p.separators(); !p.take(closer); p.separators() {
		list.kids = append(list.kids, p.statement())
	}
	return list
}

func (p *parser) body() *node {
	p.expect("{")
	return p.statements("}")
}

func (p *parser) condition() *node {
	p.expect("(")
	return p.statements(")")
}

func (p *parser) statement() (n *node) {
	p.nested(func() {
		if p.sees(":") && ascii.IsLetter(p.peek(1)) { // This is a loop's label.
			p.at++
			p.span(ascii.InName)
		}
		start := p.at
		n = p.compound()
		if n == nil {
			p.at = start
			n = p.chain()
		}
	})
	return n
}

func (p *parser) compound() *node {
	switch name := p.keyword("if foreach for while do switch try trap function filter class enum " +
		"begin process end clean return exit throw break continue"); name {
	case "":
		return nil
	case "if":
		return p.ifStatement()
	case "foreach":
		return p.forEach()
	case "for", "while":
		return &node{kind: loop, kids: []*node{p.condition(), p.body()}}
	case "do":
		body := p.body()
		p.keyword("while until")
		return &node{kind: loop, kids: []*node{p.condition(), body}}
	case "switch":
		return p.switchStatement()
	case "try":
		return p.tryStatement()
	case "trap":
		p.until("{")
		return &node{kind: loop, kids: []*node{{kind: group}, p.statements("}")}}
	case "function", "filter":
		return p.function(name == "filter")
	case "class", "enum":
		p.until("{")
		p.balanced("{", "}") // A type's definition runs nothing.
		return &node{kind: group}
	case "begin", "process", "end", "clean":
		p.lines()
		if !p.sees("{") {
			return nil
		}
		body := p.body()
		body.text = name
		return body
	default:
		n := &node{kind: jump, text: name}
		p.spaces()
		if !p.atEnd() {
			n.kids = []*node{p.statement()}
		}
		return n
	}
}

func (p *parser) ifStatement() *node {
	n := &node{kind: ifStatement, kids: []*node{p.condition(), p.body()}}
	for p.keyword("elseif") != "" {
		n.kids = append(n.kids, p.condition(), p.body())
	}
	if p.keyword("else") != "" {
		n.kids = append(n.kids, p.body())
	}
	return n
}

func (p *parser) forEach() *node {
	p.expect("(")
	p.expect("$")
	name := p.variableName()
	p.keyword("in")
	return &node{kind: forEach, text: name, kids: []*node{p.statements(")"), p.body()}}
}

func (p *parser) switchStatement() *node {
	n := &node{kind: switchOn}
	for p.spaces(); p.take("-"); p.spaces() {
		n.text = p.span(ascii.InName)
	}
	p.lines()
	if p.sees("(") {
		n.kids = []*node{p.condition()}
	} else {
		n.kids = []*node{p.argument()}
	}
	p.expect("{")
	for p.separators(); !p.take("}"); p.separators() {
		n.kids = append(n.kids, p.argument(), p.body())
	}
	return n
}

func (p *parser) tryStatement() *node {
	n := &node{kind: tryStatement, kids: []*node{p.body(), {kind: group}, {kind: group}}}
	for p.keyword("catch") != "" {
		p.until("{")
		n.kids[1].kids = append(n.kids[1].kids, p.statements("}"))
	}
	if p.keyword("finally") != "" {
		n.kids[2] = p.body()
	}
	return n
}

func (p *parser) function(isFilter bool) *node {
	p.spaces()
	name := p.span(func(c byte) bool { return strings.IndexByte(" \t\n({", c) < 0 })
	var declared *node
	p.lines()
	if p.take("(") {
		declared = p.parameters()
	}
	p.expect("{")
	block := p.scriptBlock()
	if declared != nil {
		block.kids[0] = declared
	}
	if isFilter {
		block.kids[1] = &node{kind: group, kids: []*node{{kind: group, text: "process", kids: block.kids[1].kids}}}
	}
	return &node{kind: function, text: name[strings.IndexByte(name, ':')+1:], kids: []*node{block}}
}

// scriptBlock reads what follows an opening brace.
func (p *parser) scriptBlock() (n *node) {
	start := p.at
	p.nested(func() { n = &node{kind: scriptBlock, kids: []*node{p.parameterBlock(), p.statements("}")}} })
	n.text = p.code[start : p.at-1]
	return n
}

func (p *parser) parameterBlock() *node {
	start := p.at
	p.attributes()
	if p.keyword("param") == "" {
		p.at = start
		return &node{kind: parameters}
	}
	p.expect("(")
	return p.parameters()
}

// attributes passes over bracketed names, and returns the last.
func (p *parser) attributes() (last string) {
	for p.lines(); p.sees("["); p.lines() {
		last = p.typeName()
	}
	return last
}

func (p *parser) parameters() *node {
	list := &node{kind: parameters}
	for p.lines(); !p.take(")"); p.lines() {
		declared := &node{kind: variable, kids: []*node{{kind: typeName, text: p.attributes()}}}
		p.expect("$")
		declared.text = p.variableName()
		p.lines()
		if p.take("=") {
			p.lines()
			declared.kids = append(declared.kids, p.expression(false))
		}
		p.lines()
		p.take(",")
		list.kids = append(list.kids, declared)
	}
	return list
}

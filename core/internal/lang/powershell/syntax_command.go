package powershell

import (
	"strings"

	"safety-net/core/internal/ascii"
)

func (p *parser) chain() *node {
	n := &node{kind: chain, kids: []*node{p.pipeline()}}
	for p.spaces(); p.take("&&") || p.take("||"); p.spaces() {
		operator := &node{text: p.code[p.at-2 : p.at]}
		p.lines()
		n.kids = append(n.kids, operator, p.pipeline())
	}
	if !p.atEnd() {
		panic(syntaxError{})
	}
	p.take("&")
	if len(n.kids) == 1 {
		return n.kids[0]
	}
	return n
}

func (p *parser) pipeline() *node {
	start := p.at
	n := &node{kind: pipeline}
	if p.startsExpression() {
		first := p.expression(true)
		if operator := p.assignmentOperator(); operator != "" {
			p.lines()
			return &node{kind: assignment, text: operator, kids: []*node{first, p.statement()}}
		}
		n.kids = []*node{first}
		for p.spaces(); p.startsRedirection(); p.spaces() {
			n.kids = append(n.kids, p.redirection())
		}
	} else {
		n.kids = p.command()
	}
	for p.pipe() {
		n.kids = append(n.kids, p.command()...)
	}
	n.text = strings.TrimSpace(p.code[start:p.at])
	return n
}

// pipe takes a "|", which may start the next line.
func (p *parser) pipe() bool {
	start := p.at
	p.lines()
	if p.sees("|") && p.peek(1) != '|' {
		p.at++
		p.lines()
		return true
	}
	p.at = start
	return false
}

func (p *parser) assignmentOperator() string {
	p.spaces()
	for _, operator := range []string{"=", "+=", "-=", "*=", "/=", "%=", "??="} {
		if p.take(operator) {
			return operator
		}
	}
	return ""
}

func (p *parser) startsExpression() bool {
	if !ascii.IsDigit(p.peek(0)) {
		return p.sees(`$'"([{@-+!,`)
	}
	start := p.at // 7z is a command
	digits := strings.ToLower(p.span(ascii.InName))
	p.at = start
	return strings.HasPrefix(digits, "0x") || strings.Trim(digits, "0123456789kmgtbdl") == ""
}

// command reads a command, followed by its redirections.
func (p *parser) command() []*node {
	n := &node{kind: command}
	if p.sees("&") || p.sees(".") && strings.IndexByte(" \t$({'\"", p.peek(1)) >= 0 {
		n.text = p.code[p.at : p.at+1]
		p.at++
		p.spaces()
	}
	n.kids = []*node{p.argument()}
	stages := []*node{n}
	for p.spaces(); !p.atEnd(); p.spaces() {
		switch {
		case p.startsRedirection():
			stages = append(stages, p.redirection())
		case p.take("--% "):
			rest := p.span(func(c byte) bool { return c != '\n' && c != '|' })
			n.kids = append(n.kids, &node{kind: verbatim, text: rest})
		case p.sees("-") && ascii.IsLetter(p.peek(1)):
			n.kids = append(n.kids, p.parameter())
		default:
			n.kids = append(n.kids, p.argumentList())
		}
	}
	return stages
}

func (p *parser) startsRedirection() bool {
	return p.sees("><") || p.sees("123456*") && p.peek(1) == '>'
}

func (p *parser) redirection() *node {
	start := p.at
	p.at++
	p.span(func(c byte) bool { return c == '>' })
	n := &node{kind: redirection, text: p.code[start:p.at]}
	if !p.take("&1") && !p.take("&2") {
		p.spaces()
		n.kids = []*node{p.argument()}
	}
	return n
}

func (p *parser) parameter() *node {
	start := p.at
	p.at++
	n := &node{kind: parameter, text: p.span(ascii.InName)}
	switch {
	case p.take(":"):
		p.spaces()
		if !p.atEnd() {
			n.kids = []*node{p.argumentList()}
		}
	case !p.atEnd() && !p.sees(" \t({"):
		p.at = start
		return p.argumentList()
	}
	return n
}

func (p *parser) argumentList() *node {
	list := &node{kind: array}
	for {
		if !p.sees(",") {
			list.kids = append(list.kids, p.argument())
		}
		p.spaces()
		if !p.take(",") {
			break
		}
		p.lines()
	}
	if len(list.kids) == 1 {
		return list.kids[0]
	}
	return list
}

// argument reads one argument. A quote or bracket at its start also ends it, so
// "$a"\b is two arguments, while $a\b is one.
func (p *parser) argument() *node {
	start := p.at
	switch {
	case p.sees(`'"({`), p.sees("@") && strings.IndexByte(`({'"`, p.peek(1)) >= 0, p.sees("$") && p.peek(1) == '(':
		return p.postfix()
	case p.sees("@") && ascii.InName(p.peek(1)):
		p.at++
		if name := p.span(ascii.InName); p.atEnd() || p.sees(" \t") {
			return &node{kind: splat, text: name}
		}
	case p.sees("$") && p.startsVariable():
		if n := p.postfix(); n.kind == postfix || p.atEnd() || p.sees(" \t,>") {
			return n
		}
	}
	p.at = start
	return p.bareword()
}

func (p *parser) bareword() *node {
	start := p.at
	var text parts
	for !p.atEnd() && !p.sees(" \t,({") {
		if p.sees("`") && p.peek(1) == '\n' {
			break
		}
		if p.sees(`'"`) {
			text.add(p.primary())
		} else {
			p.expandable(&text)
		}
	}
	if p.at == start {
		panic(syntaxError{})
	}
	n := text.node()
	if n.kind == literal {
		n.kind = bareword
	}
	return n
}

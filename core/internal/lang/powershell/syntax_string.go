package powershell

import "strings"

// parts collects the pieces of a string.
type parts struct {
	done []*node
	text strings.Builder
}

func (t *parts) add(n *node) {
	if n.kind == literal {
		t.text.WriteString(n.text)
		return
	}
	t.done = append(t.done, &node{text: t.text.String()}, n)
	t.text.Reset()
}

func (t *parts) node() *node {
	last := &node{text: t.text.String()}
	if t.done == nil {
		return last
	}
	return &node{kind: template, kids: append(t.done, last)}
}

// expandable reads one character, escape or substitution of a string.
func (p *parser) expandable(text *parts) {
	switch {
	case p.at >= len(p.code):
		panic(syntaxError{})
	case p.sees("$") && (p.peek(1) == '(' || p.startsVariable()):
		text.add(p.primary())
	case p.sees("`") && p.at+1 < len(p.code):
		c := p.peek(1)
		if at := strings.IndexByte("nrt", c); at >= 0 {
			c = "\n\r\t"[at]
		}
		text.text.WriteByte(c)
		p.at += 2
	default:
		text.text.WriteByte(p.peek(0))
		p.at++
	}
}

func (p *parser) singleQuoted() *node {
	pieces := []string{p.until("'")}
	for p.take("'") {
		pieces = append(pieces, p.until("'"))
	}
	return &node{text: strings.Join(pieces, "'")}
}

func (p *parser) doubleQuoted() *node {
	var text parts
	for {
		if p.take(`""`) {
			text.text.WriteByte('"')
		} else if p.take(`"`) {
			return text.node()
		} else {
			p.expandable(&text)
		}
	}
}

func (p *parser) hereString(quote string) *node {
	p.until("\n")
	if p.take(quote + "@") {
		return &node{}
	}
	if quote == "'" {
		return &node{text: p.until("\n'@")}
	}
	var text parts
	for !p.take("\n\"@") {
		p.expandable(&text)
	}
	return text.node()
}

package batch

import (
	"strings"

	"safety-net/core/support/word"
)

// node is a command. Its text is as written, with quotes and variables.
type node struct {
	kind      kind
	text      string
	words     []string // the condition of an if, or the options and variable of a for
	kids      []*node
	operator  string // what joins it to the command before: "&&", "||", "|" or none
	redirects []redirect
}

type redirect struct{ operator, target string }

type kind uint8

const (
	simple      kind = iota
	block            // kids in order
	ifStatement      // the command, and the one for else
	forLoop          // text is the set; the command
	label
)

// parser accepts any text, as cmd nearly does.
type parser struct {
	code   string
	at     int
	depth  int // of open parentheses
	nested func(func())
}

func parse(code string, nested func(func())) []*node {
	p := &parser{code: strings.ReplaceAll(code, "\r", ""), nested: nested}
	return p.commands(false).kids
}

func (p *parser) sees(chars string) bool {
	return p.at < len(p.code) && strings.IndexByte(chars, p.code[p.at]) >= 0
}

func (p *parser) take(text string) bool {
	found := strings.HasPrefix(p.code[p.at:], text)
	if found {
		p.at += len(text)
	}
	return found
}

func (p *parser) skip(chars string) {
	for p.sees(chars) {
		p.at++
	}
}

func (p *parser) restOfLine() string {
	line, _, _ := strings.Cut(p.code[p.at:], "\n")
	p.at += len(line)
	return line
}

// text reads up to one of the characters in ends, outside quotes and escapes.
func (p *parser) text(ends string) string {
	start, quoted := p.at, false
	for ; p.at < len(p.code) && !p.sees("\n") && (quoted || !p.sees(ends) && (p.depth == 0 || !p.sees(")"))); p.at++ {
		if p.sees(`"`) {
			quoted = !quoted
		} else if !quoted && p.sees("^") && p.at+1 < len(p.code) {
			p.at++
		}
	}
	return p.code[start:p.at]
}

func (p *parser) word() string {
	p.skip(" \t")
	return p.text(" \t&|<>(")
}

// keyword takes the next word if it is in list.
func (p *parser) keyword(list string) string {
	start := p.at
	if found := strings.ToLower(p.word()); word.In(found, list) {
		return found
	}
	p.at = start
	return ""
}

// commands reads to the end of the code, the block or, if asked, the line.
func (p *parser) commands(oneLine bool) *node {
	list := &node{kind: block}
	for operator := ""; ; {
		if p.skip(" \t@,;"); p.at == len(p.code) || p.depth > 0 && p.sees(")") || oneLine && p.sees("\n") {
			return list
		}
		switch start := p.at; {
		case p.take("&&"), p.take("||"), p.take("|"):
			operator = p.code[start:p.at]
		case p.take("&"), p.take("\n"):
			operator = ""
		default:
			p.nested(func() { list.kids = append(list.kids, p.command()) })
			list.kids[len(list.kids)-1].operator = operator
			start = p.at
			if oneLine && p.keyword("else") != "" {
				p.at = start
				return list
			}
		}
	}
}

func (p *parser) command() *node {
	if p.take(":") {
		name, _, _ := strings.Cut(p.restOfLine(), " ")
		return &node{kind: label, text: strings.ToLower(name)}
	}
	if p.take("(") {
		p.depth++
		n := p.commands(false)
		p.depth--
		p.take(")")
		for p.skip(" \t12"); p.sees("<>"); p.skip(" \t12") {
			p.redirect(n, p.code[p.at-1] == '2')
		}
		return n
	}
	switch p.keyword("rem if for") {
	case "rem":
		p.restOfLine()
		return &node{kind: block}
	case "if":
		return p.ifStatement()
	case "for":
		return p.forLoop()
	}
	return p.simple()
}

func (p *parser) simple() *node {
	n := &node{}
	var pieces []string
	for {
		piece := p.text("&|<>")
		if !p.sees("<>") {
			n.text = strings.Join(append(pieces, piece), "")
			return n
		}
		errors := piece == "2" || strings.HasSuffix(piece, " 2")
		if errors || strings.HasSuffix(piece, " 1") {
			piece = piece[:len(piece)-1]
		}
		pieces = append(pieces, piece)
		p.redirect(n, errors)
	}
}

func (p *parser) redirect(n *node, errors bool) {
	start := p.at
	p.skip("<>")
	operator := p.code[start:p.at]
	if errors {
		operator = "2" + operator
	}
	if p.take("&") {
		p.skip("12")
		return
	}
	n.redirects = append(n.redirects, redirect{operator, p.word()})
}

func (p *parser) ifStatement() *node {
	n := &node{kind: ifStatement}
	p.keyword("/i")
	n.words = []string{p.keyword("not")}
	if test := p.keyword("exist defined errorlevel cmdextversion"); test != "" {
		n.words = append(n.words, test, p.word(), "")
	} else if left, right, joined := strings.Cut(p.word(), "=="); joined {
		if right == "" {
			right = p.word()
		}
		n.words = append(n.words, "==", left, right)
	} else if operator := p.word(); len(operator) > 2 && strings.HasPrefix(operator, "==") {
		n.words = append(n.words, "==", left, operator[2:])
	} else {
		n.words = append(n.words, strings.ToLower(operator), left, p.word())
	}
	n.kids = []*node{p.commands(true)}
	if p.keyword("else") != "" {
		n.kids = append(n.kids, p.commands(true))
	}
	return n
}

func (p *parser) forLoop() *node {
	n := &node{kind: forLoop}
	for w := p.word(); w != "" && !strings.EqualFold(w, "in"); w = p.word() {
		n.words = append(n.words, w)
	}
	p.skip(" \t")
	if p.take("(") {
		p.depth++
		start := p.at
		for p.text(""); p.take("\n"); {
			p.text("")
		}
		n.text = p.code[start:p.at]
		p.depth--
		p.take(")")
	}
	p.keyword("do")
	n.kids = []*node{p.commands(true)}
	return n
}

// unescape removes the carets outside quotes.
func unescape(text string) string {
	if !strings.Contains(text, "^") {
		return text
	}
	var out strings.Builder
	quoted := false
	for i := 0; i < len(text); i++ {
		if text[i] == '"' {
			quoted = !quoted
		} else if text[i] == '^' && !quoted && i+1 < len(text) {
			i++
			if text[i] == '\n' {
				continue
			}
		}
		out.WriteByte(text[i])
	}
	return out.String()
}

// fields cuts arguments as cmd's own commands do: a backslash escapes nothing.
func fields(text string) []string {
	quoted := false
	return strings.FieldsFunc(text, func(r rune) bool {
		quoted = quoted != (r == '"')
		return !quoted && strings.ContainsRune(" \t\n,;", r)
	})
}

func unquote(text string) string { return strings.ReplaceAll(text, `"`, "") }

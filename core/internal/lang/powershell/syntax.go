package powershell

import (
	"strings"
	"unicode/utf8"

	"safety-net/core/internal/ascii"
	"safety-net/core/support/word"
)

// syntaxError is what the parser panics with, and [parse] recovers.
type syntaxError struct{}

// parser descends through the text without a separate lexer, because the same
// characters mean different things in a command and in an expression.
type parser struct {
	code   string
	at     int
	nested func(func())
}

// plainText respells line endings, and the typographic quotes and dashes that
// PowerShell takes for plain ones.
func plainText(code string) string {
	if !strings.ContainsFunc(code, func(r rune) bool { return r == '\r' || r >= utf8.RuneSelf }) {
		return code
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n", "‘", "'", "’", "'", "“", `"`, "”", `"`, "„", `"`,
		" –", " -", " —", " -", "\u00a0", " ", "\ufeff", "").Replace(code)
}

// parse returns the statements of code, and the text from the first one that it
// could not read.
func parse(code string, nested func(func())) (script *node, unread string) {
	p := &parser{code: code, nested: nested}
	body := &node{kind: group}
	script = &node{kind: scriptBlock, kids: []*node{{kind: parameters}, body}}
	start := 0
	defer func() {
		if cause := recover(); cause == (syntaxError{}) {
			unread = code[start:]
		} else if cause != nil {
			panic(cause)
		}
	}()
	script.kids[0] = p.parameterBlock()
	for p.separators(); p.at < len(code); p.separators() {
		start = p.at
		body.kids = append(body.kids, p.statement())
	}
	return script, ""
}

func (p *parser) rest() string { return p.code[p.at:] }

func (p *parser) peek(ahead int) byte { return ascii.At(p.code, p.at+ahead) }

// sees reports whether the next byte is one of chars.
func (p *parser) sees(chars string) bool { return strings.IndexByte(chars, p.peek(0)) >= 0 }

// take moves past text, if it comes next.
func (p *parser) take(text string) bool {
	found := strings.HasPrefix(p.rest(), text)
	if found {
		p.at += len(text)
	}
	return found
}

func (p *parser) expect(text string) {
	p.lines()
	if !p.take(text) {
		panic(syntaxError{})
	}
}

// until takes the text before end, and end.
func (p *parser) until(end string) string {
	text, _, found := strings.Cut(p.rest(), end)
	if !found {
		panic(syntaxError{})
	}
	p.at += len(text) + len(end)
	return text
}

// span takes bytes for as long as they pass a test.
func (p *parser) span(in func(byte) bool) string {
	start := p.at
	for p.at < len(p.code) && in(p.code[p.at]) {
		p.at++
	}
	return p.code[start:p.at]
}

// spaces passes over blanks, comments and line continuations.
func (p *parser) spaces() {
	for {
		switch {
		case p.sees(" \t\f\v"):
			p.at++
		case p.take("`\n"):
		case p.take("<#"):
			p.until("#>")
		case p.sees("#"):
			p.span(func(c byte) bool { return c != '\n' })
		default:
			return
		}
	}
}

// lines is [parser.spaces] that also passes over line breaks.
func (p *parser) lines() {
	p.spaces()
	for p.take("\n") {
		p.spaces()
	}
}

// separators is [parser.lines] that also passes over semicolons.
func (p *parser) separators() {
	p.lines()
	for p.take(";") {
		p.lines()
	}
}

// atEnd reports whether the command ends here.
func (p *parser) atEnd() bool { return p.at >= len(p.code) || p.sees("\n;)}|&") }

// keyword takes the next word, on this line or a later one, if it is in list.
func (p *parser) keyword(list string) string {
	start := p.at
	p.lines()
	if name := strings.ToLower(p.span(ascii.InName)); word.In(name, list) && !p.sees(`-.\/:`) {
		return name
	}
	p.at = start
	return ""
}

// balanced takes the text up to the match of a bracket that has been taken.
func (p *parser) balanced(opener, closer string) string {
	start := p.at
	for depth := 1; depth > 0; {
		p.spaces()
		switch {
		case p.at >= len(p.code):
			panic(syntaxError{})
		case p.sees(`'"`):
			p.primary()
		case p.take(opener):
			depth++
		case p.take(closer):
			depth--
		default:
			p.at++
		}
	}
	return p.code[start : p.at-1]
}

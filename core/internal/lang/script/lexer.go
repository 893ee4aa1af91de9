package script

import (
	"strings"

	"safety-net/core/internal/ascii"
)

// After these words a slash starts a regular expression.
const operandWords = "return typeof case in of if elsif unless while until when and or not " +
	"split grep map join print puts"

// lexer turns source into tokens. It accepts any text.
type lexer struct {
	*Language
	source string
	at     int
	out    tokens
	open   []group
	last   token
	spaced bool
	nested func(func())

	header    string // the keyword of a Python or Ruby statement whose block is still to come
	headerIn  int    // how many groups were open at that keyword
	indent    int
	bodiesEnd int // where the here-documents of this line end
}

type group struct{ index, indent int }

// plainLines gives every line the one ending that the lexer knows.
func plainLines(code string) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.TrimPrefix(code, "\uFEFF"), "\r\n", "\n"), "\r", "\n")
}

func lex(language *Language, source string, nested func(func())) tokens {
	// Little code is denser than this, so the list is seldom copied. Room that stays unused is never touched.
	const bytesPerToken = 4
	l := lexer{Language: language, source: source, nested: nested, out: make(tokens, 0, len(source)/bytesPerToken)}
	l.last.kind = separatorToken
	l.startLine()
	l.run(-1)
	l.closeTo(0)
	return l.out
}

// run reads code. Inside a string, where floor groups are open, it stops at the
// brace that ends the expression.
func (l *lexer) run(floor int) {
	for l.at < len(l.source) {
		rest := l.source[l.at:]
		c := rest[0]
		switch {
		case c == '\n':
			l.newline()
		case c <= ' ':
			l.at, l.spaced = l.at+1, true
		case c == '\\' && l.family != perl:
			l.at += 1 + len(rest[1:]) - len(strings.TrimPrefix(rest[1:], "\n"))
		case len(l.open) == floor && (c == '}' || l.family == python && (c == ':' || strings.HasPrefix(rest, "=}"))):
			l.skipPast("}")
			return
		case c == '(' || c == '[' || c == '{':
			l.begin(parens+tokenKind(strings.IndexByte("([{", c)), 1)
		case c == ')' || c == ']' || c == '}':
			l.at++
			if len(l.open) > max(floor, 0) && l.inside() != suite {
				l.closeTo(len(l.open) - 1)
			}
		case c == ';':
			l.at++
			l.endStatement()
		case ascii.IsDigit(c):
			l.emit(numberToken, rest[:ascii.NameLength(rest)], ascii.NameLength(rest))
		case l.comment(rest) || l.quotation(rest) || l.name(rest):
		case c == ':' && l.family == python && l.inHeader() && !strings.HasPrefix(rest, ":="):
			l.at++
			l.beginSuite()
		default:
			l.operator(rest)
		}
	}
}

func (l *lexer) emit(kind tokenKind, text string, width int) {
	l.last = token{kind: kind, text: text, start: int32(l.at), end: int32(l.at + width), spaced: l.spaced}
	l.out = append(l.out, l.last)
	l.at, l.spaced = l.at+width, false
}

func (l *lexer) begin(kind tokenKind, width int) {
	l.open = append(l.open, group{len(l.out), l.indent})
	l.emit(kind, "", width)
	l.last.kind = separatorToken
}

// closeTo ends groups until only depth of them are open.
func (l *lexer) closeTo(depth int) {
	for len(l.open) > depth {
		index := l.open[len(l.open)-1].index
		l.out[index].size, l.out[index].end = int32(len(l.out)-index-1), int32(l.at)
		l.open, l.last = l.open[:len(l.open)-1], l.out[index]
	}
}

func (l *lexer) inside() tokenKind {
	if len(l.open) == 0 {
		return endToken
	}
	return l.out[l.open[len(l.open)-1].index].kind
}

// afterOperand reports whether a value has just ended, so that a slash or a percent sign is an
// operator.
func (l *lexer) afterOperand() bool {
	return l.last.kind != operatorToken && l.last.kind != separatorToken && !l.last.is(operandWords)
}

func (l *lexer) skipPast(end string) {
	_, after, _ := strings.Cut(l.source[l.at:], end)
	l.at = len(l.source) - len(after)
}

func (l *lexer) lineEnd() int {
	line, _, _ := strings.Cut(l.source[l.at:], "\n")
	return l.at + len(line)
}

// comment passes over a comment or other text that is not code, if one starts here.
func (l *lexer) comment(rest string) bool {
	slashes := l.family == javaScript || l.family == php
	documented := (l.family == perl || l.family == ruby) && (l.at == 0 || l.source[l.at-1] == '\n')
	switch {
	case rest[0] == '#' && (l.family != javaScript || l.at == 0), slashes && strings.HasPrefix(rest, "//"):
		l.at = l.lineEnd()
	case slashes && strings.HasPrefix(rest, "/*"):
		l.skipPast("*/")
	case l.family == php && strings.HasPrefix(rest, "?>"):
		l.skipPast("<?php")
		l.endStatement()
	case !documented:
		return false
	case strings.HasPrefix(rest, "__END__") || strings.HasPrefix(rest, "__DATA__"):
		l.at = len(l.source)
	case l.family == ruby && strings.HasPrefix(rest, "=begin"):
		l.skipPast("\n=end")
	case l.family == perl && len(rest) > 1 && rest[0] == '=' && startsName(rest[1]):
		l.skipPast("\n=cut")
	default:
		return false
	}
	return true
}

func startsName(c byte) bool { return ascii.IsLetter(c) || c == '_' }

func (l *lexer) name(rest string) bool {
	c, sigil := rest[0], 0
	isOperator := (c == '%' || c == '&') && l.afterOperand() && !l.last.is("keys values each")
	if strings.IndexByte(l.sigils, c) >= 0 && !isOperator {
		sigil = 1
	}
	n := sigil + ascii.NameLength(rest[sigil:])
	switch next := ascii.At(rest, n); {
	case n == 1 && c == '$' && l.family != javaScript && strings.IndexByte("!@/\\,;.&#?$|\"':*", next) >= 0:
		n++ // a variable that is named by punctuation
	case n == 0:
		return false
	case l.family == ruby && (next == '?' || next == '!') && ascii.At(rest, n+1) != '=':
		n++
	}
	for l.family == perl && strings.HasPrefix(rest[n:], "::") {
		n += 2 + ascii.NameLength(rest[n+2:])
	}
	text := rest[:n]
	switch {
	case l.family == perl && c == '&':
		text = text[1:]
	case l.family == perl && sigil == 1:
		text = "$" + text[1:] // $x[0] is part of @x
	}
	l.keywordOrName(text, n, ascii.At(rest, n))
	return true
}

func (l *lexer) operator(rest string) {
	if l.family == ruby && rest[0] == ':' && startsName(ascii.At(rest, 1)) && (l.spaced || !l.afterOperand()) {
		n := 1 + ascii.NameLength(rest[1:])
		l.emit(stringToken, rest[1:n], n)
		return
	}
	n := operatorLength(rest)
	l.emit(operatorToken, rest[:n], n)
}

// operatorLength is that of the longest operator that text starts with.
func operatorLength(text string) int {
	for n := min(3, len(text)); n > 1; n-- {
		switch text[:n] {
		case "===", "!==", "...", "**=", "||=", "&&=", "??=", "<=>", "==", "!=", "<=", ">=", "&&", "||", "??", "?.",
			"=>", "->", "::", ":=", "+=", "-=", "*=", "/=", ".=", "|=", "++", "--", "<<", ">>", "**",
			"=~", "!~", "|&", "..":
			return n
		}
	}
	return 1
}

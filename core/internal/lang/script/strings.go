package script

import (
	"strconv"
	"strings"

	"safety-net/core/internal/ascii"
	"safety-net/core/support/word"
)

// This file reads the inside of a string: its escapes, and the code that it interpolates.

// text reads a string whose opening quote is width bytes long.
func (l *lexer) text(width int, q quoting) {
	if !q.expands {
		l.emit(stringToken, "", width)
		last := &l.out[len(l.out)-1]
		last.text = l.scan(q)
		last.end = int32(l.at)
		return
	}
	depth, kind := len(l.open), template
	if q.command {
		kind = backticks
	}
	l.begin(kind, width)
	l.emit(stringToken, l.scan(q), 0)
	l.closeTo(depth)
}

// scan reads up to the end of a string. It emits each expression in it with the
// text before that, and returns the text that is left.
func (l *lexer) scan(q quoting) string {
	var text strings.Builder
	for depth := 0; l.at < len(l.source); {
		rest := l.source[l.at:]
		c := rest[0]
		closes := q.closer != "" && strings.HasPrefix(rest, q.closer)
		switch {
		case closes && depth == 0:
			l.at += len(q.closer)
			return text.String()
		case c == '\n' && q.oneLine:
			return text.String()
		case c == '\\' && len(rest) > 1:
			l.at += l.escape(&text, rest, q)
			continue
		case q.expands && l.family == python && (c == '{' || c == '}') && ascii.At(rest, 1) == c:
			l.at++
		case q.expands && l.startsExpression(rest):
			l.emit(stringToken, text.String(), 0)
			text.Reset()
			l.expression(rest)
			continue
		case closes:
			depth--
		case c == q.opener && c != 0:
			depth++
		}
		text.WriteByte(c)
		l.at++
	}
	return text.String()
}

func (l *lexer) startsExpression(rest string) bool {
	c, next := rest[0], ascii.At(rest, 1)
	switch l.family {
	case python:
		return c == '{'
	case javaScript:
		return c == '$' && next == '{'
	case ruby:
		return c == '#' && next == '{'
	case php:
		return c == '$' && startsName(next) || c == '{' && next == '$'
	}
	return (c == '$' || c == '@') && (startsName(next) || next == '{')
}

// expression reads the code that a string holds.
func (l *lexer) expression(rest string) {
	depth := len(l.open)
	l.begin(parens, 0)
	switch {
	case l.family == perl && rest[1] == '{' && ascii.At(rest, 2+ascii.NameLength(rest[2:])) == '}':
		n := ascii.NameLength(rest[2:])
		l.emit(nameToken, "$"+rest[2:2+n], n+3)
	case rest[0] == '{' || rest[1] == '{':
		l.skipPast("{")
		l.nested(func() { l.run(depth + 1) })
	default:
		n := 1 + ascii.NameLength(rest[1:])
		l.emit(nameToken, "$"+rest[1:n], n)
		l.subscript(rest[n:])
	}
	l.closeTo(depth)
}

// subscript reads the key of "$ENV{HOME}" or "$argv[1]".
func (l *lexer) subscript(rest string) {
	const longest = 64
	if c := ascii.At(rest, 0); c != '[' && c != '{' {
		return
	}
	end := strings.IndexAny(rest[:min(len(rest), longest)], "]} ")
	if end < 0 || rest[end] == ' ' {
		return
	}
	l.begin(brackets, 1)
	if rest[1] == '$' {
		l.emit(nameToken, rest[1:end], end)
	} else {
		l.emit(stringToken, strings.Trim(rest[1:end], "'"), end)
	}
	l.closeTo(len(l.open) - 1)
}

// escape decodes the backslash sequence that rest starts with, and returns its width.
func (l *lexer) escape(text *strings.Builder, rest string, q quoting) int {
	c := rest[1]
	if q.raw {
		if l.family == python || c != '\\' && rest[1:2] != q.closer {
			text.WriteByte('\\')
		}
		text.WriteByte(c)
		return 2
	}
	if r, _, tail, err := strconv.UnquoteChar(rest, 0); err == nil {
		text.WriteString(word.Literal(string(r)))
		return len(rest) - len(tail)
	}
	switch {
	case c == '\n':
	case c == '0':
		text.WriteByte(0)
	case c != '"' && c != '\'' && (l.family == python || l.family == php && c != '$'):
		text.WriteByte('\\')
		return 1
	default:
		text.WriteByte(c)
	}
	return 2
}

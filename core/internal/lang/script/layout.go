package script

import (
	"strings"

	"safety-net/core/internal/ascii"
	"safety-net/core/support/word"
)

// This file gives Python's indentation and Ruby's "end" the shape that braces
// have elsewhere: a keyword, a header and a group.

const (
	pythonHeaders = "if elif else for while try except finally with def class"
	rubyHeaders   = "if unless while until for case"
	rubyClauses   = "elsif else when rescue ensure"
)

func (l *lexer) inHeader() bool { return l.header != "" && l.headerIn == len(l.open) }

func (l *lexer) beginSuite() {
	l.header = ""
	l.begin(suite, 0)
}

func (l *lexer) endStatement() {
	if l.family == ruby && l.inHeader() {
		l.beginSuite()
		return
	}
	l.emit(separatorToken, "", 0)
}

// newline ends the statement, in the languages where a line does.
func (l *lexer) newline() {
	l.at, l.spaced = max(l.at+1, min(l.bodiesEnd, len(l.source))), true
	if l.family == javaScript && l.last.is("return") { // The next line is not its value.
		l.endStatement()
	}
	in := l.inside()
	linesEndStatements := l.family == python || l.family == ruby || l.family == awk
	if !linesEndStatements || in == parens || in == brackets || in == braces && l.family == python {
		return
	}
	next := strings.TrimLeft(l.source[l.at:], " \t")
	endsInOperator := l.last.kind == operatorToken && !l.last.is("++ -- | *")
	continued := l.family != python && (endsInOperator || ascii.At(next, 0) == '.')
	if !continued && l.last.kind != separatorToken {
		l.endStatement()
	}
	l.startLine()
}

// startLine ends the Python blocks that a line is not indented under.
func (l *lexer) startLine() {
	line := strings.TrimLeft(l.source[l.at:], " \t")
	if l.family != python || strings.IndexByte("#\n", ascii.At(line, 0)) >= 0 {
		return
	}
	l.indent, l.header = len(l.source)-l.at-len(line), ""
	for l.inside() == suite && l.indent <= l.open[len(l.open)-1].indent {
		l.closeTo(len(l.open) - 1)
		l.emit(separatorToken, "", 0)
	}
}

// keywordOrName emits a name. In Python and Ruby, some names also open or close a block.
func (l *lexer) keywordOrName(text string, width int, next byte) {
	first := l.last.kind == separatorToken
	opens := false
	switch {
	case l.family == python:
		in := l.inside()
		startsStatement := (first || l.last.is("async")) && (in == endToken || in == suite)
		opens = startsStatement && (word.In(text, pythonHeaders) || l.startsMatch(text, next))
	case l.family != ruby || l.last.is(". :: def") || next == ':':
	case text == "do" || text == "then" && l.inHeader():
		l.at += width
		l.beginSuite()
		return
	case text == "end":
		l.at += width
		l.endSuite()
		return
	case text == "begin" || text == "else" || text == "ensure":
		if text != "begin" {
			l.endSuite()
		}
		l.emit(nameToken, text, width)
		l.beginSuite()
		return
	case word.In(text, rubyClauses) && (first || text == "when"):
		l.endSuite()
		opens = true
	default:
		isModifier := !first && l.last.kind != operatorToken // as in "a if b", which has no "end"
		opens = word.In(text, "def class module") || word.In(text, rubyHeaders) && !isModifier
	}
	if opens {
		l.header, l.headerIn = text, len(l.open)
	}
	l.emit(nameToken, text, width)
}

// startsMatch tells Python's match and case from variables with those names.
func (l *lexer) startsMatch(text string, next byte) bool {
	after := ascii.At(l.source, l.at+len(text)+1)
	startsValue := ascii.InName(after) || strings.IndexByte(`"'[(`, after) >= 0
	return (text == "match" || text == "case") && next == ' ' && startsValue
}

func (l *lexer) endSuite() {
	if l.inHeader() {
		l.beginSuite()
	}
	if l.inside() == suite {
		l.closeTo(len(l.open) - 1)
	}
}

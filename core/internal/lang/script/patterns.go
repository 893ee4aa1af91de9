package script

import (
	"strings"

	"safety-net/core/internal/ascii"
)

// This file reads regular expressions, which may hold quotes and brackets that do not pair up.

// ignoreCase starts a regular expression that has the flag "i".
const ignoreCase = "(?i)"

// pattern reads a regular expression, and its replacement if it has two parts.
func (l *lexer) pattern(prefix, parts int) {
	start := l.at
	q := delimiters(l.source[l.at+prefix])
	q.oneLine = l.family == javaScript || l.family == awk
	l.at += prefix + 1
	var text string
	if q.oneLine {
		text = l.scanClasses()
	} else {
		text = l.scan(q)
	}
	if parts == 2 {
		if q.opener != 0 {
			l.skipPast(string(q.opener))
		}
		l.scan(q)
	}
	end := l.at
	if l.family != awk {
		end += ascii.NameLength(l.source[l.at:])
	}
	if strings.Contains(l.source[l.at:end], "i") {
		text = ignoreCase + text
	}
	l.at = start
	l.emit(patternToken, text, end-start)
}

// scanClasses reads a pattern in which a slash between brackets does not end it.
func (l *lexer) scanClasses() string {
	start, inClass := l.at, false
	for ; l.at < len(l.source) && l.source[l.at] != '\n'; l.at++ {
		switch c := l.source[l.at]; {
		case c == '\\' && l.at+1 < len(l.source):
			l.at++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			l.at++
			return l.source[start : l.at-1]
		}
	}
	return l.source[start:l.at]
}

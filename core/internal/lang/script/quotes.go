package script

import (
	"strconv"
	"strings"

	"safety-net/core/internal/ascii"
	"safety-net/core/support/word"
)

// quoting is how the text of a string is read.
type quoting struct {
	opener  byte   // nests, as in %q(a (b))
	closer  string // empty for the rest of the source
	raw     bool   // a backslash only keeps the string from ending
	expands bool
	command bool
	oneLine bool
}

// plainLength is how much of s has no meaning in such a string.
func (q quoting) plainLength(s string) int {
	closer := ascii.At(q.closer, 0)
	for i := range len(s) {
		c := s[i]
		if c == closer || c == q.opener || c == '\\' || c == '\n' && q.oneLine || q.expands && strings.IndexByte("{}$#@", c) >= 0 {
			return i
		}
	}
	return len(s)
}

// quotation reads a string, a word list or a regular expression, if one starts here.
func (l *lexer) quotation(rest string) bool {
	c := rest[0]
	shellLike := l.family == ruby || l.family == perl || l.family == php
	switch {
	case l.family == python:
		return l.pythonString(rest)
	case c == '"' || c == '\'' || c == '`':
		l.text(1, quoting{
			closer: rest[:1], raw: shellLike && c == '\'', expands: c == '`' || shellLike && c == '"',
			command: shellLike && c == '`', oneLine: !shellLike && c != '`',
		})
	case c == '/' && l.family != php && !l.afterOperand() && ascii.At(l.source, l.at-1) != '<':
		l.pattern(0, 1)
	case c == '<' && shellLike:
		return l.hereDocument(rest) || l.family == perl && l.angles(rest)
	case c == '%' && l.family == ruby && (!l.afterOperand() || l.spaced):
		if strings.IndexByte("wWiqQxr", ascii.At(rest, 1)) >= 0 {
			return l.delimited(rest[:2], rest)
		}
		return !l.afterOperand() && l.delimited("%", rest)
	case l.family == perl && strings.IndexByte("qmsty", c) >= 0 && !l.last.is("-> - sub"):
		operator := rest[:ascii.NameLength(rest)]
		return word.In(operator, "q qq qw qx qr m s tr y") && l.delimited(operator, rest)
	default:
		return false
	}
	return true
}

func (l *lexer) pythonString(rest string) bool {
	n := ascii.NameLength(rest[:min(len(rest), 2)])
	if c := ascii.At(rest, n); c != '"' && c != '\'' || strings.Trim(rest[:n], "rbfuRBFU") != "" {
		return false
	}
	prefix, closer := strings.ToLower(rest[:n]), rest[n:n+1]
	if ascii.At(rest, n+1) == rest[n] && ascii.At(rest, n+2) == rest[n] {
		closer = rest[n : n+3]
	}
	l.text(n+len(closer), quoting{
		closer: closer, raw: strings.Contains(prefix, "r"), expands: strings.Contains(prefix, "f"), oneLine: len(closer) == 1,
	})
	return true
}

func delimiters(c byte) quoting {
	if at := strings.IndexByte("([{<", c); at >= 0 {
		return quoting{opener: c, closer: ")]}>"[at : at+1], raw: true}
	}
	return quoting{closer: string(c), raw: true}
}

// delimited reads Perl's and Ruby's quote operators, which choose their own delimiter.
func (l *lexer) delimited(operator, rest string) bool {
	n := len(operator)
	if operator == "qw" && ascii.At(rest, n) == ' ' {
		n++
	}
	if strings.IndexByte("([{</|!#'\"~^@%:", ascii.At(rest, n)) < 0 {
		return false
	}
	q := delimiters(rest[n])
	switch operator {
	case "m", "qr", "%r":
		l.pattern(n, 1)
	case "s", "tr", "y":
		l.pattern(n, 2)
	case "qw", "%w", "%W", "%i":
		l.begin(brackets, n+1)
		for item := range strings.FieldsSeq(l.scan(q)) {
			l.emit(stringToken, item, 0)
			l.emit(operatorToken, ",", 0)
		}
		l.closeTo(len(l.open) - 1)
	default:
		q.raw = operator == "q" || operator == "%q"
		q.expands, q.command = !q.raw, strings.HasSuffix(operator, "x")
		l.text(n+1, q)
	}
	return true
}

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

// angles reads Perl's <HANDLE> and <*.glob> as the calls that they stand for.
func (l *lexer) angles(rest string) bool {
	const longest = 256
	inside, _, closed := strings.Cut(rest[1:min(len(rest), longest)], ">")
	if !closed || strings.ContainsAny(inside, " \n=<") || l.afterOperand() && (l.last.kind != nameToken || strings.HasPrefix(l.last.text, "$")) {
		return false
	}
	if strings.ContainsAny(inside, "*/.") {
		l.emit(nameToken, "glob", 0)
		l.begin(parens, 0)
		l.text(1, quoting{closer: ">", expands: true, oneLine: true})
	} else {
		l.emit(nameToken, "readline", 0)
		l.begin(parens, 1)
		if inside == "" {
			l.emit(nameToken, "STDIN", 1)
		} else {
			l.emit(nameToken, inside, len(inside)+1)
		}
	}
	l.closeTo(len(l.open) - 1)
	return true
}

func (l *lexer) hereDocument(rest string) bool {
	if !strings.HasPrefix(rest, "<<") {
		return false
	}
	n := 2
	if strings.IndexByte("<~-", ascii.At(rest, n)) >= 0 {
		n++
	}
	quote := ascii.At(rest, n)
	quoted := 0
	if quote == '"' || quote == '\'' || quote == '`' {
		quoted = 1
	}
	label := rest[n+quoted:][:ascii.NameLength(rest[n+quoted:])]
	if label == "" || quoted == 0 && (label[0] < 'A' || label[0] > 'Z') {
		return false
	}
	source, resume := l.source, min(l.at+n+len(label)+2*quoted, len(l.source))
	start := l.bodiesEnd
	if start <= l.at {
		start = l.lineEnd() + 1
	}
	start = min(start, len(source))
	end, after := start, len(source)
	for line := range strings.Lines(source[start:]) {
		if tail, ok := strings.CutPrefix(strings.TrimSpace(line), label); ok && (tail == "" || l.family == php && ascii.NameLength(tail) == 0) {
			if after = end + len(line); l.family == php {
				resume = end + strings.Index(line, label) + len(label)
				after = resume
			}
			break
		}
		end += len(line)
	}
	l.source, l.at = source[:end], start
	l.text(0, quoting{raw: quote == '\'', expands: quote != '\'', command: quote == '`'})
	l.source, l.at, l.bodiesEnd = source, resume, after
	return true
}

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
		n := q.plainLength(rest[:len(rest)-1])
		plain, c := rest[:n], rest[n]
		l.at, rest = l.at+n, rest[n:]
		closes := q.closer != "" && strings.HasPrefix(rest, q.closer)
		if closes && depth == 0 {
			l.at += len(q.closer)
			return text.String() + plain // most strings are not copied
		}
		switch text.WriteString(plain); {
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

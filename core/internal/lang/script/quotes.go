package script

import (
	"strings"

	"safety-net/core/internal/ascii"
	"safety-net/core/support/word"
)

// This file recognises the many ways in which the languages begin and end a string.

// quoting is how the text of a string is read.
type quoting struct {
	opener  byte   // nests, as in %q(a (b))
	closer  string // empty for the rest of the source
	raw     bool   // A backslash only keeps the string from ending.
	expands bool
	command bool
	oneLine bool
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
		closer: closer, raw: strings.Contains(prefix, "r"), expands: strings.Contains(prefix, "f"),
		oneLine: len(closer) == 1,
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

// angles reads Perl's <HANDLE> and <*.glob> as the calls that they stand for.
func (l *lexer) angles(rest string) bool {
	const longest = 256
	inside, _, closed := strings.Cut(rest[1:min(len(rest), longest)], ">")
	isLessThan := l.afterOperand() && (l.last.kind != nameToken || strings.HasPrefix(l.last.text, "$"))
	if !closed || strings.ContainsAny(inside, " \n=<") || isLessThan {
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

// hereDocument reads "<<END" and its text, which starts on the next line. The rest of this line is
// read afterwards.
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
		tail, ok := strings.CutPrefix(strings.TrimSpace(line), label)
		if ok && (tail == "" || l.family == php && ascii.NameLength(tail) == 0) {
			after = end + len(line)
			if l.family == php {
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

package sql

import (
	"iter"
	"strings"

	"safety-net/core/internal/ascii"
)

// stringMark starts a token that is quoted text, so that it equals no keyword.
const stringMark = '\''

// runsResult ends a query whose rows psql then runs as statements.
const runsResult = `\gexec`

// tokens yields words in upper case, quoted text and punctuation, without comments.
// With each comes the text that it was written as.
func tokens(text string, dialect Dialect) iter.Seq2[string, string] {
	return func(yield func(token, source string) bool) {
		for text != "" {
			token, rest := next(text, dialect)
			if token != "" && !yield(token, text[:len(text)-len(rest)]) {
				return
			}
			text = rest
		}
	}
}

func next(text string, dialect Dialect) (token, rest string) {
	after := func(start int, end string) string {
		_, rest, _ := strings.Cut(text[start:], end)
		return rest
	}
	switch c := text[0]; {
	case c <= ' ':
		return "", text[1:]
	case c|0x20 == 'e' && ascii.At(text, 1) == '\'':
		return quoted(text[1:], true)
	case ascii.InName(c):
		length := ascii.NameLength(text)
		return strings.ToUpper(text[:length]), text[length:]
	case dialect == MySQL && strings.HasPrefix(text, "/*!"): // a comment that MySQL runs
		return "", strings.TrimLeft(text[3:], "0123456789")
	case strings.HasPrefix(text, "*/"):
		return "", text[2:]
	case strings.HasPrefix(text, "/*"):
		return "", after(2, "*/")
	case dialect == javaScript && strings.HasPrefix(text, "//"), dialect != javaScript && strings.HasPrefix(text, "--"),
		dialect == MySQL && c == '#':
		return "", strings.TrimLeftFunc(text, func(r rune) bool { return r != '\n' && r != '\r' })
	case strings.HasPrefix(text, runsResult):
		return runsResult, text[len(runsResult):]
	case c == '\\' && dialect != javaScript: // a client's own command ends the statement
		return ";", after(1, "\n")
	case c == '\'' || c == '"' || c == '`':
		return quoted(text, dialect != Standard)
	case c == '$' && dialect == Standard:
		if length := 1 + ascii.NameLength(text[1:]); length < len(text) && text[length] == '$' {
			body, rest, _ := strings.Cut(text[length+1:], text[:length+1])
			return string(stringMark) + body, rest
		}
	}
	return text[:1], text[1:]
}

func quoted(text string, backslashEscapes bool) (token, rest string) {
	for i := 1; i < len(text); i++ {
		switch {
		case text[i] == '\\' && backslashEscapes, text[i] == text[0] && i+1 < len(text) && text[i+1] == text[0]:
			i++
		case text[i] == text[0] && text[0] == stringMark:
			return text[:i], text[i+1:]
		case text[i] == text[0]:
			return string(stringMark) + text[1:i], text[i+1:]
		}
	}
	return ";", "" // never closed, so never run
}

package secret

import (
	"iter"
	"strings"
)

// Settings yields the names and values in an environment file such as .env. It
// reads what the usual loaders agree on: comments, a leading "export", spaces around
// "=", and quoted values, which may span lines. It passes over any other line.
func Settings(text string) iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for rest := text; rest != ""; {
			line, following, _ := strings.Cut(rest, "\n")
			left, _, isSetting := strings.Cut(line, "=")
			name := strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(left), "export "))
			if !isSetting || name == "" || strings.ContainsAny(name, "# \t") {
				rest = following
				continue
			}
			var value string
			value, rest = cutValue(strings.TrimLeft(rest[len(left)+1:], " \t"))
			if !yield(name, value) {
				return
			}
		}
	}
}

// cutValue splits text into the value that it starts with and the lines after that.
func cutValue(text string) (value, rest string) {
	if end := closingQuote(text); end > 0 {
		_, rest, _ = strings.Cut(text[end:], "\n")
		return text[1:end], rest
	}
	line, rest, _ := strings.Cut(text, "\n")
	value, _, _ = strings.Cut(" "+line, " #")
	return strings.TrimSpace(value), rest
}

// closingQuote finds the end of the quoted value that text starts with, or is 0.
func closingQuote(text string) int {
	if text == "" || !strings.ContainsRune("\"'`", rune(text[0])) {
		return 0
	}
	for i := 1; i < len(text); i++ {
		switch {
		case text[i] == text[0]:
			return i
		case text[i] == '\\' && text[0] == '"':
			i++
		}
	}
	return 0
}

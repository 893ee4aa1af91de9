package secret

import (
	"iter"
	"strings"
	"unicode"
)

// Setting is one NAME=value of an environment file such as .env.
type Setting struct {
	Name, Value string
	// From and To are where the value lies in the file, without its quotes.
	From, To int
	// Quote is the sign around the value, or "".
	Quote string

	start int // of its line
}

// Settings yields the names and values in an environment file.
func Settings(text string) iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for s := range settingsIn(text) {
			if !yield(s.Name, s.Value) {
				return
			}
		}
	}
}

// settingsIn reads what the usual loaders agree on: comments, a leading "export",
// spaces around "=", and quoted values, which may span lines. It passes over any
// other line.
func settingsIn(text string) iter.Seq[Setting] {
	return func(yield func(Setting) bool) {
		for at := 0; at < len(text); at = lineEnd(text, at) + 1 {
			left, _, isSetting := strings.Cut(text[at:lineEnd(text, at)], "=")
			words := strings.Fields(strings.TrimPrefix(left, byteOrderMark))
			if len(words) == 2 && words[0] == "export" {
				words = words[1:]
			}
			if !isSetting || len(words) != 1 || !IsSettingName(words[0]) {
				continue
			}
			s := valueAt(text, at+len(left)+len("="))
			s.Name, s.Value, s.start = words[0], text[s.From:s.To], at
			if !yield(s) {
				return
			}
			at = s.To
		}
	}
}

const byteOrderMark = "\uFEFF"

// IsSettingName reports whether the usual loaders take name for one.
func IsSettingName(name string) bool {
	const allowed = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.-:"
	return name != "" && strings.Trim(name, allowed) == ""
}

// lineEnd is the offset of the next line break, of any system, or the text's length.
func lineEnd(text string, from int) int {
	if length := strings.IndexAny(text[from:], "\r\n"); length >= 0 {
		return from + length
	}
	return len(text)
}

// valueAt finds the value that follows an "=".
func valueAt(text string, afterSign int) Setting {
	line := text[afterSign:lineEnd(text, afterSign)]
	from := afterSign + len(line) - len(strings.TrimLeftFunc(line, unicode.IsSpace))
	if end := closingQuote(text[from:]); end > 0 {
		return Setting{From: from + 1, To: from + end, Quote: text[from : from+1]}
	}
	line, _, _ = strings.Cut(line, " #")
	line, _, _ = strings.Cut(line, "\t#")
	value := strings.TrimSpace(line)
	if value == "" {
		from = afterSign
	}
	return Setting{From: from, To: from + len(value)}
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

// Package redact finds credentials in text and hides them. Its [Detector] is the
// only one: the log, explain, reports, the masking of a tool's output and the
// judging of a file by its contents all use it.
//
// A credential gives itself away in one of three ways:
//
//	by value     it is one that the caller knows, as from .env (known.go)
//	by shape     its provider marks it, as GitHub does with "ghp_" (shapes.go)
//	by context   it stands where one belongs, as after "password=" (context.go, commands.go)
//
// How much doubt is acceptable depends on the use, and is set by a [Reach].
//
// Every logged call and every tool's output comes through here, and compiling
// patterns would cost more than the rest of the hook. So one quick pass looks for
// the few letters that any credential has in or before it (sieve.go), and only
// those places are read with care.
//
// The package also keeps control characters from reaching a terminal (printable.go).
package redact

import (
	"strings"
	"unicode/utf8"
)

// Mask is what stands in for a credential in a command that is stored or shown.
const Mask = "<redacted>"

// Text replaces whatever may be a credential in a command.
func Text(text string) string {
	return Replace(text, Detector{Reach: Possible}.Find(text), func(Match) string { return Mask })
}

// Values lists the credentials that [Text] replaces.
func Values(text string) []string {
	var values []string
	for _, m := range (Detector{Reach: Possible}).Find(text) {
		values = append(values, text[m.From:m.To])
	}
	return values
}

// Replace puts what with returns in the place of each match.
func Replace(text string, matches []Match, with func(Match) string) string {
	if len(matches) == 0 {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	copied := 0
	for _, m := range matches {
		out.WriteString(text[copied:m.From])
		out.WriteString(with(m))
		copied = m.To
	}
	out.WriteString(text[copied:])
	return out.String()
}

// Cut redacts text and shortens it to limit bytes.
func Cut(text string, limit int) (result string, shortened bool) {
	const margin = 4096 // so that a credential which spans the cut is still recognised
	result = Text(text[:min(len(text), limit+margin)])
	if len(result) <= limit {
		return result, len(text) > limit+margin
	}
	for limit > 0 && !utf8.RuneStart(result[limit]) {
		limit--
	}
	return result[:limit], true
}

// Excerpt is text on one line, redacted and shortened, for a person to read.
func Excerpt(text string, limit int) string {
	result, shortened := Cut(text, limit)
	if shortened {
		result += "..."
	}
	return Printable(result)
}

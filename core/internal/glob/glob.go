// Package glob matches the patterns that users write for commands and paths.
// A pattern is compiled only when a text comes near it, which keeps long lists
// cheap for the hook.
package glob

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"mvdan.cc/sh/v3/pattern"
)

// Wildcards are the characters that make a text a pattern.
const Wildcards = "*?["

// Glob is a shell-style pattern. A backslash in it is an ordinary character.
type Glob struct {
	Text string

	mode pattern.Mode
	// others are further patterns that the same text may be meant as.
	others   []*Glob
	once     sync.Once
	compiled *regexp.Regexp
}

// Command is a pattern in which "*" matches any text. It matches as it is written,
// and also as a shell would split it: with each choice in braces, and with one
// plain space wherever people have typed or pasted other blanks.
func Command(text string) *Glob {
	g := &Glob{Text: text}
	isBlank := func(r rune) bool { return r != '\n' && unicode.IsSpace(r) }
	for _, other := range Choices(strings.Join(strings.FieldsFunc(text, isBlank), " ")) {
		if other != text {
			g.others = append(g.others, &Glob{Text: other})
		}
	}
	return g
}

// Path is a pattern in which "*" stays within one name, and "**" crosses folders.
func Path(text string) *Glob {
	return &Glob{Text: text, mode: pattern.Filenames | pattern.GlobLeadingDot}
}

// Match reports whether the pattern matches all of text.
func (g *Glob) Match(text string) bool {
	return g.matchAsWritten(text) || slices.ContainsFunc(g.others, func(other *Glob) bool { return other.Match(text) })
}

func (g *Glob) matchAsWritten(text string) bool {
	first := strings.IndexAny(g.Text, Wildcards)
	if first < 0 || text == g.Text {
		return text == g.Text
	}
	suffix := strings.TrimPrefix(g.Text[strings.LastIndexAny(g.Text, "*?]")+1:], "/")
	if !strings.HasPrefix(text, g.Text[:first]) || !strings.HasSuffix(text, suffix) {
		return false
	}
	g.once.Do(g.compile)
	return g.compiled != nil && g.compiled.MatchString(text)
}

// compile leaves a malformed pattern to match only itself, as a shell does.
func (g *Glob) compile() {
	expression, err := pattern.Regexp(strings.ReplaceAll(g.Text, `\`, `\\`), g.mode|pattern.EntireString)
	if err == nil {
		g.compiled, _ = regexp.Compile(expression)
	}
}

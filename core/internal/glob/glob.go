// Package glob matches the patterns that users write for commands and paths.
// A pattern is compiled only when a text comes near it, which keeps long lists
// cheap for the hook.
package glob

import (
	"regexp"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/pattern"
)

// Wildcards are the characters that make a text a pattern.
const Wildcards = "*?["

// Glob is a shell-style pattern. A backslash in it is an ordinary character.
type Glob struct {
	Text string

	mode     pattern.Mode
	once     sync.Once
	compiled *regexp.Regexp
}

// Command is a pattern in which "*" matches any text.
func Command(text string) *Glob { return &Glob{Text: text} }

// Path is a pattern in which "*" stays within one name, and "**" crosses folders.
func Path(text string) *Glob {
	return &Glob{Text: text, mode: pattern.Filenames | pattern.GlobLeadingDot}
}

// Match reports whether the pattern matches all of text.
func (g *Glob) Match(text string) bool {
	first := strings.IndexAny(g.Text, Wildcards)
	if first < 0 || text == g.Text {
		return text == g.Text
	}
	suffix := strings.TrimPrefix(g.Text[strings.LastIndexAny(g.Text, "*?]")+1:], "/")
	if !strings.HasPrefix(text, g.Text[:first]) || !strings.HasSuffix(text, suffix) {
		return false
	}
	g.once.Do(func() {
		// What is not a well-formed pattern matches only itself, as in a shell.
		if expression, err := pattern.Regexp(strings.ReplaceAll(g.Text, `\`, `\\`), g.mode|pattern.EntireString); err == nil {
			g.compiled, _ = regexp.Compile(expression)
		}
	})
	return g.compiled != nil && g.compiled.MatchString(text)
}

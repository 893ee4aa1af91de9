package trace

import (
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/pattern"

	"safety-net/core/support/word"
)

// Greed says whether a pattern takes as much text as it can, or as little.
type Greed bool

// The two kinds of match.
const (
	Longest  Greed = true
	Shortest Greed = false
)

// CompilePattern turns a wildcard pattern into a regular expression in which it is
// group 1, between the expressions before and after. The result is nil for a
// pattern that is malformed or partly unknown.
func (p Process) CompilePattern(before, glob, after string, g Greed) *regexp.Regexp {
	return p.t.compile(before, glob, after, g)
}

func (t *tracer) compile(before, glob, after string, g Greed) *regexp.Regexp {
	const maxPattern = 4096
	mode, key := pattern.ExtendedOperators, before+"\x00"+glob+"\x00"+after
	if g == Shortest {
		mode, key = mode|pattern.Shortest, key+"?"
	}
	compiled, cached := t.patterns[key]
	if cached || !word.Known(glob) || len(glob) > maxPattern {
		return compiled
	}
	t.spend(16 + len(glob))
	if source, err := pattern.Regexp(glob, mode); err == nil {
		compiled, _ = regexp.Compile("(?s)" + before + "(" + source + ")" + after) // It is nil after an error.
	}
	if compiled != nil && g == Longest {
		compiled.Longest()
	}
	if t.patterns == nil {
		t.patterns = map[string]*regexp.Regexp{}
	}
	t.patterns[key] = compiled
	return compiled
}

// Match tells whether text matches a wildcard pattern.
func (p Process) Match(glob, text string) Answer { return p.t.matcher(glob)(text) }

// matcher reads a pattern once, for all the names of a folder.
func (t *tracer) matcher(glob string) func(text string) Answer {
	var matches func(string) bool
	switch {
	case glob == "*":
		return func(string) Answer { return Yes }
	case !word.Known(glob):
	case !IsPattern(glob):
		literal := unquotePattern(glob)
		matches = func(text string) bool { return text == literal }
	case strings.HasPrefix(glob, "!(") && strings.HasSuffix(glob, ")"):
		listed := t.matcher("@" + glob[1:])
		return func(text string) Answer { return listed(text).Not() }
	case glob[0] == '*' && !IsPattern(glob[1:]): // The commonest kind need not be compiled.
		suffix := unquotePattern(glob[1:])
		matches = func(text string) bool { return strings.HasSuffix(text, suffix) }
	default:
		if expression := t.compile("^", glob, "$", Shortest); expression != nil {
			matches = expression.MatchString
		}
	}
	return func(text string) Answer {
		if matches == nil || !word.Known(text) {
			return Maybe
		}
		return AnswerOf(matches(text))
	}
}

// Matches reports whether text certainly matches a shell pattern.
func (p Process) Matches(glob, text string) bool { return p.Match(glob, text) == Yes }

// IsPattern reports whether glob has a wildcard that is not escaped.
func IsPattern(glob string) bool {
	at := strings.IndexByte(glob, '(')
	extended := at > 0 && strings.IndexByte("!@+", glob[at-1]) >= 0 && (at == 1 || glob[at-2] != '\\')
	return extended || pattern.HasMeta(glob, 0)
}

func unquotePattern(glob string) string { return word.Unescape(glob, `*?[]\()|+@!`) }

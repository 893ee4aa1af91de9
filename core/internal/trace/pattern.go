package trace

import (
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/pattern"

	"safety-net/core/support/word"
)

// answer is the outcome of a test on words that may be partly unknown.
type answer uint8

const (
	no answer = iota
	maybe
	yes
)

func answerOf(certain bool) answer {
	if certain {
		return yes
	}
	return no
}

type greed bool

const (
	longest  greed = true
	shortest greed = false
)

// compile turns a shell pattern into an expression in which it is group 1. The
// result is nil for a pattern that is malformed or partly unknown.
func (t *tracer) compile(before, glob, after string, g greed) *regexp.Regexp {
	const maxPattern = 4096
	mode, key := pattern.ExtendedOperators, before+"\x00"+glob+"\x00"+after
	if g == shortest {
		mode, key = mode|pattern.Shortest, key+"?"
	}
	compiled, cached := t.patterns[key]
	if cached || !word.Known(glob) || len(glob) > maxPattern {
		return compiled
	}
	t.spend(16 + len(glob))
	if source, err := pattern.Regexp(glob, mode); err == nil {
		if compiled, err = regexp.Compile("(?s)" + before + "(" + source + ")" + after); err == nil && g == longest {
			compiled.Longest()
		}
	}
	if t.patterns == nil {
		t.patterns = map[string]*regexp.Regexp{}
	}
	t.patterns[key] = compiled
	return compiled
}

func (t *tracer) match(glob, text string) answer { return t.matcher(glob)(text) }

// matcher reads a pattern once, for all the names of a folder.
func (t *tracer) matcher(glob string) func(text string) answer {
	var matches func(string) bool
	switch {
	case glob == "*":
		return func(string) answer { return yes }
	case !word.Known(glob):
	case !isPattern(glob):
		literal := unquotePattern(glob)
		matches = func(text string) bool { return text == literal }
	case strings.HasPrefix(glob, "!(") && strings.HasSuffix(glob, ")"):
		listed := t.matcher("@" + glob[1:])
		return func(text string) answer { return yes - listed(text) }
	case glob[0] == '*' && !isPattern(glob[1:]): // spares compiling the commonest kind
		suffix := unquotePattern(glob[1:])
		matches = func(text string) bool { return strings.HasSuffix(text, suffix) }
	default:
		if expression := t.compile("^", glob, "$", shortest); expression != nil {
			matches = expression.MatchString
		}
	}
	return func(text string) answer {
		if matches == nil || !word.Known(text) {
			return maybe
		}
		return answerOf(matches(text))
	}
}

// Matches reports whether text certainly matches a shell pattern.
func (p Process) Matches(glob, text string) bool { return p.t.match(glob, text) == yes }

func isPattern(glob string) bool {
	at := strings.IndexByte(glob, '(')
	extended := at > 0 && strings.IndexByte("!@+", glob[at-1]) >= 0 && (at == 1 || glob[at-2] != '\\')
	return extended || pattern.HasMeta(glob, 0)
}

func unquotePattern(glob string) string { return unescape(glob, `*?[]\()|+@!`) }

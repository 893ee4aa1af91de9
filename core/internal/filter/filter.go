package filter

import (
	"slices"
	"strconv"
)

// Filter is what a program prints for its inputs, which are its files in order.
type Filter func(inputs []Text, guesses *Guesses) Text

// Run is all that the filter may print, or false if that cannot be worked out.
func (f Filter) Run(inputs []Text) (printed Text, ok bool) {
	var out Builder
	ok = attempt(func() {
		for guesses := new(Guesses); guesses.answers < 1<<len(guesses.tests); guesses.answers++ {
			out.Add(f(inputs, guesses))
		}
	})
	return out.Text(), ok
}

// Guesses answers the tests that a filter makes of lines that cannot be seen. The
// filter is run once for each combination of answers.
type Guesses struct {
	tests   []any
	answers uint
	// patterns keeps each expression the same test from one run to the next.
	patterns map[string]*pattern
}

// compiled is [compile], once for each source.
func (g *Guesses) compiled(source string, ignoreCase, longest bool) *pattern {
	key := strconv.FormatBool(ignoreCase) + source
	if g.patterns == nil {
		g.patterns = map[string]*pattern{}
	}
	if g.patterns[key] == nil {
		g.patterns[key] = compile(source, ignoreCase, longest)
	}
	return g.patterns[key]
}

// guess is this run's answer to a test, which any comparable value identifies.
func (g *Guesses) guess(test any) bool {
	const maxTests = 6
	at := slices.Index(g.tests, test)
	if at < 0 {
		at = len(g.tests)
		g.tests = append(g.tests, test)
	}
	if at == maxTests {
		giveUp()
	}
	return g.answers&(1<<at) != 0
}

// notUnderstood is what a parser or a filter panics with when it meets a form that
// it does not know. That spares each step of them from passing an error up.
type notUnderstood struct{}

func giveUp() { panic(notUnderstood{}) }

// attempt reports whether f ran to its end.
func attempt(f func()) (finished bool) {
	defer func() {
		if cause := recover(); cause != nil && cause != (notUnderstood{}) {
			panic(cause)
		}
	}()
	f()
	return true
}

// Nothing is a program that prints no part of its input, such as wc.
func Nothing([]Text, *Guesses) Text { return Text{} }

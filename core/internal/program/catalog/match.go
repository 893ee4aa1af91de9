package catalog

import (
	"slices"
	"strings"

	"safety-net/core/internal/ascii"
	"safety-net/core/internal/effect"
	"safety-net/core/support/word"
)

// Match is an operation that a command asks for, on one target.
type Match struct {
	*Operation
	On effect.Target
}

// Matches lists what the command would do. An operation with several targets is
// listed once for each, so that a harmless one cannot speak for the others.
func (l Line) Matches(env Environment) []Match {
	if l.AsksForHelp() {
		return nil
	}
	isDryRun := l.isDryRun()
	var matches []Match
	for i := range l.tool.Operations {
		operation := &l.tool.Operations[i]
		if isDryRun && !operation.IgnoresDryRun {
			continue
		}
		for _, text := range operation.When {
			f := parseForm(text)
			rest, fits := l.fit(f)
			if !fits {
				continue
			}
			shared := l.resolve(operation.Target, env).Or(l.Target(env))
			for _, target := range f.targets(rest) {
				matches = append(matches, Match{operation, target.Or(shared)})
			}
			break
		}
	}
	return matches
}

// ShowsNoFile reports whether the command is one whose operands are not files to read.
func (l Line) ShowsNoFile() bool {
	fits := func(text string) bool {
		_, fits := l.fit(parseForm(text))
		return fits
	}
	return slices.ContainsFunc(l.tool.Operations, func(o Operation) bool {
		return o.ShowsNoFile && slices.ContainsFunc(o.When, fits)
	})
}

// form is one of [Forms], taken apart.
type form struct {
	path        []string
	placeholder string
	conditions  []string
}

func parseForm(text string) form {
	var f form
	for part := range strings.FieldsSeq(text) {
		switch part[0] {
		case '+', '!':
			f.conditions = append(f.conditions, part)
		case '<':
			f.placeholder = part
		default:
			f.path = append(f.path, part)
		}
	}
	return f
}

// fit reports whether the command has the form, and returns the operands after its path.
func (l Line) fit(f form) (rest []operand, fits bool) {
	operands := l.operands
	if l.tool.Syntax == Request {
		operands = operands[max(0, len(operands)-len(f.path)):]
	}
	rest, fits = follow(operands, f.path, reading{matches: l.matchesAny, hasGaps: true, guesses: true})
	if !fits || len(f.path) == 0 && f.placeholder != "" && len(rest) == 0 {
		return nil, false
	}
	for _, condition := range f.conditions {
		if !l.meets(condition) {
			return nil, false
		}
	}
	return rest, true
}

// StartsWith reports whether the operands may begin with exactly these words. It is
// the part of matching that a custom rule uses. Without guesses, an option that is
// not declared is taken to have no value.
func (l Line) StartsWith(path []string, guesses bool) bool {
	isSame := func(want, text string) bool { return want == text }
	_, fits := follow(l.operands, path, reading{matches: isSame, guesses: guesses})
	return fits
}

// reading is how [follow] compares operands with a path.
type reading struct {
	matches func(want, text string) bool
	hasGaps bool // "**" in the path stands for any operands
	guesses bool // a word that may be an option's value may be passed over
}

const (
	gap = "**"
	// A gap ends at one of these, so `gcloud functions deploy delete` deletes nothing.
	otherVerbs = "list ls describe show get view read logs search create add set put update deploy publish call " +
		"invoke execute exec ssh"
	// The word after one of these is a name, so it cannot be the verb that follows a gap.
	verbsBeforeName = "run start stop restart pause resume tail find help cp"
)

// follow finds the first point at which the operands have spelled out the path, and
// returns those that are left. It tries all readings at once: reached[i] is set
// while some reading has seen the first i words of the path.
func follow(operands []operand, path []string, how reading) (rest []operand, fits bool) {
	reached, next := make([]bool, len(path)+1), make([]bool, len(path)+1)
	reached[0] = true
	hasBegun, previous := false, ""
	for len(operands) > 0 && !reached[len(path)] && slices.Contains(reached, true) {
		o := operands[0]
		isName := hasBegun && o.probablyValue || !o.afterOption && word.In(previous, verbsBeforeName)
		clear(next)
		for i, want := range path {
			if !reached[i] {
				continue
			}
			next[i] = next[i] || how.guesses && o.mayBeValue
			if how.hasGaps && want == gap {
				next[i] = next[i] || !word.In(o.text, otherVerbs)
				next[i+2] = next[i+2] || !isName && how.matches(path[i+1], o.text)
			} else if how.matches(want, o.text) {
				next[i+1] = true
			}
		}
		reached, next = next, reached
		hasBegun, previous, operands = hasBegun || !o.mayBeValue, o.text, operands[1:]
	}
	return operands, reached[len(path)]
}

// meets tests a condition. When in doubt it leans towards a match: what must be
// there may be any argument, and what must not be there has to be more than a value.
func (l Line) meets(condition string) bool {
	isRequired, alternatives := condition[0] == '+', condition[1:]
	is := func(text string) bool { return l.matchesAny(alternatives, text) }
	hasOption := slices.ContainsFunc(l.options, func(given givenOption) bool {
		return !given.off && (is(given.name) || given.value != "" && is(given.name+"="+given.value))
	})
	if isRequired {
		return hasOption || slices.ContainsFunc(l.args, is)
	}
	return !hasOption && !slices.ContainsFunc(l.operands, func(o operand) bool { return !o.afterDashes && is(o.text) })
}

// HasLetter reports whether a one-letter option such as -p is in a word such as -Ap.
// Unlike a form's condition, it looks at words of any length and at options' values,
// as the custom rules of version 1 are documented to.
func (l Line) HasLetter(option string) bool {
	if len(option) != 2 || option[0] != '-' {
		return false
	}
	for _, arg := range l.args {
		if arg == "--" {
			break
		}
		for i := 1; i < len(arg) && arg[0] == '-' && ascii.IsLetter(arg[i]); i++ {
			if arg[i] == option[1] {
				return true
			}
		}
	}
	return false
}

func (l Line) matchesAny(alternatives, text string) bool {
	if l.tool.Syntax == Windows {
		// Git Bash needs the slash of an option doubled.
		text = strings.ToLower(strings.Replace(text, "//", "/", 1))
	}
	for pattern := range strings.SplitSeq(alternatives, "|") {
		if matchesWildcards(pattern, text) {
			return true
		}
	}
	return false
}

// matchesWildcards differs from path.Match in that "*" also matches a slash.
func matchesWildcards(pattern, text string) bool {
	if after, found := strings.CutPrefix(pattern, "?"); found {
		return text != "" && matchesWildcards(after, text[1:])
	}
	part, pattern, more := strings.Cut(pattern, "*")
	if !more {
		return part == text
	}
	text, found := strings.CutPrefix(text, part)
	for found {
		part, pattern, more = strings.Cut(pattern, "*")
		if !more {
			return strings.HasSuffix(text, part)
		}
		_, text, found = strings.Cut(text, part)
	}
	return false
}

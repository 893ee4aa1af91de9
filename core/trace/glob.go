package trace

import (
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/pattern"

	"safety-net/core/disk"
	"safety-net/core/word"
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

func (t *tracer) match(glob, text string) answer {
	switch {
	case glob == "*":
		return yes
	case !word.Known(text) || !word.Known(glob):
		return maybe
	case !isPattern(glob):
		return answerOf(unquotePattern(glob) == text)
	case strings.HasPrefix(glob, "!(") && strings.HasSuffix(glob, ")"):
		return yes - t.match("@"+glob[1:], text)
	case glob[0] == '*' && !isPattern(glob[1:]): // spares compiling the commonest kind
		return answerOf(strings.HasSuffix(text, unquotePattern(glob[1:])))
	}
	if expression := t.compile("^", glob, "$", shortest); expression != nil {
		return answerOf(expression.MatchString(text))
	}
	return maybe
}

// Matches reports whether text certainly matches a shell pattern.
func (p Process) Matches(glob, text string) bool { return p.t.match(glob, text) == yes }

func isPattern(glob string) bool {
	at := strings.IndexByte(glob, '(')
	extended := at > 0 && strings.IndexByte("!@+", glob[at-1]) >= 0 && (at == 1 || glob[at-2] != '\\')
	return extended || pattern.HasMeta(glob, 0)
}

func unquotePattern(glob string) string { return unescape(glob, `*?[]\()|+@!`) }

// globbing is the shell options that change what patterns find.
type globbing struct{ dotFiles, recursive bool }

func (x *expander) glob(glob string) (matches []string, ok bool) {
	if !isPattern(glob) {
		return nil, false
	}
	return x.process().glob(glob, globbing{x.option(x.st, "dotglob"), x.option(x.st, "globstar")}), true
}

// Glob lists the files that a pattern finds, as "*" does in a shell. A pattern
// that finds nothing stands for itself.
func (p Process) Glob(glob string, dotFiles bool) []string {
	if matches := p.glob(glob, globbing{dotFiles: dotFiles}); len(matches) > 0 {
		return matches
	}
	return []string{glob}
}

func (p Process) glob(glob string, options globbing) []string {
	if !word.Known(glob) || !isPattern(glob) {
		return nil
	}
	found, parts := []string{""}, strings.Split(glob, "/")
	matched := false
	for i, part := range parts {
		last := i == len(parts)-1
		var next []string
		for _, prefix := range found {
			switch {
			case part == "**" && options.recursive:
				next = p.descend(next, prefix, last, options)
			case isPattern(part):
				next = p.matchNames(next, prefix, part, last, options)
			case !last:
				next = append(next, prefix+unquotePattern(part)+"/")
			case !matched || p.exists(prefix+unquotePattern(part)):
				next = append(next, prefix+unquotePattern(part))
			}
		}
		found, matched = next, matched || isPattern(part)
	}
	if p.t.globEntries < maxGlobEntries/2 {
		p.t.work += workPerMatch * len(found)
	}
	return found
}

func (p Process) exists(name string) bool {
	found, view := p.locate(name, false)
	return view.Kind(found.Path) != disk.Missing
}

func (p Process) matchNames(found []string, prefix, part string, last bool, options globbing) []string {
	for _, name := range p.List(prefix + ".") {
		hidden := name[0] == '.' && part[0] != '.' && !options.dotFiles
		switch {
		case hidden || !p.Matches(part, name):
		case last:
			found = append(found, prefix+name)
		case p.Kind(prefix+name) == disk.Folder:
			found = append(found, prefix+name+"/")
		}
	}
	return found
}

// descend finds what "**" matches below prefix, without following links.
func (p Process) descend(found []string, prefix string, last bool, options globbing) []string {
	if !last {
		found = append(found, prefix)
	}
	for _, name := range p.matchNames(nil, prefix, "*", true, options) {
		if last {
			found = append(found, name)
		}
		if at, view := p.locate(name, false); view.Kind(at.Path) == disk.Folder {
			found = p.descend(found, name+"/", last, options)
		}
	}
	return found
}

package filter

import (
	"strconv"
	"strings"
)

// Search is a search for lines, by any of the tools that make one.
type Search struct {
	Patterns []string
	Syntax   Syntax
	// Names, if there are any, are printed before the lines of each input.
	Names []string

	IgnoreCase, Invert, OnlyMatching, WholeWords, WholeLines, Numbers bool
	// WholeInput is set when a match may span lines, so that any of them may be shown.
	WholeInput bool
	// Replacement, unless nil, is shown in place of each match. In it "$1" is a group.
	Replacement *string
	// Before and After count the lines that are shown around a match.
	Before, After int
	// Most bounds the matches in one input, unless it is zero.
	Most int
}

// Run is the search as a [Filter]. The patterns are read only now, since most
// searches never meet a credential.
func (s Search) Run(inputs []Text, guesses *Guesses) Text {
	var sources []string
	for source := range strings.SplitSeq(strings.Join(s.Patterns, "\n"), "\n") {
		sources = append(sources, translate(source, s.Syntax))
	}
	source := strings.Join(sources, "|")
	if s.Invert && isWidened(strings.Join(s.Patterns, "")) {
		giveUp()
	}
	switch {
	case s.WholeLines:
		source = "^(?:" + source + ")$"
	case s.WholeWords:
		source = `\b(?:` + source + `)\b`
	}
	p := guesses.compiled(source, s.IgnoreCase, s.Syntax != Perl)
	var out Builder
	for i, input := range inputs {
		name := ""
		if i < len(s.Names) {
			name = s.Names[i] + ":"
		}
		if !s.WholeInput {
			s.search(&out, p, name, lines(input), guesses)
		} else if p.selects(input, guesses) != s.Invert {
			out.Add(input)
		}
	}
	return out.Text()
}

// MayMatch reports whether the search may print a line that holds no credential.
func (s Search) MayMatch(line string) bool {
	printed, ok := Filter(s.Run).Run([]Text{plain(line)})
	return !ok || printed.Len() > 0
}

func (s Search) search(out *Builder, p *pattern, name string, all []Text, guesses *Guesses) {
	show := func(at int, text Text) {
		prefix := name
		if s.Replacement != nil {
			text, _ = p.replace(text, withBackslashes(*s.Replacement), 1, true)
		}
		if s.Numbers {
			prefix += strconv.Itoa(at+1) + ":"
		}
		out.line(plain(prefix), text)
	}
	shown, matches := 0, 0
	for at, line := range all {
		// Any unseen line may lie next to a match.
		isContext := line.isUnseen() && s.Before+s.After > 0
		if p.selects(line, guesses) == s.Invert && !isContext {
			continue
		}
		if s.OnlyMatching {
			for _, part := range matchingParts(p, line) {
				show(at, part)
			}
		}
		for near := max(shown, at-s.Before); near < len(all) && near-at <= s.After && !s.OnlyMatching; near++ {
			show(near, all[near])
			shown = near + 1
		}
		matches++
		if matches == s.Most && !line.isUnseen() {
			return
		}
	}
}

func matchingParts(p *pattern, line Text) []Text {
	group := 2 * max(0, p.SubexpIndex(shownGroup))
	var parts []Text
	for _, at := range p.FindAllStringSubmatchIndex(line.bytes, -1) {
		if at[group] >= 0 {
			parts = append(parts, line.slice(at[group], at[group+1]))
		}
	}
	if len(parts) == 0 && line.isUnseen() {
		return []Text{line} // The real line may match anywhere.
	}
	return parts
}

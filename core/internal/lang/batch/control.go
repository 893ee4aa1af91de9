package batch

import (
	"maps"
	"slices"
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/internal/lang/windows"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// control traces the commands that decide which line comes next.
func (s *shell) control(b builtin) {
	switch rest := strings.TrimSpace(b.rest); {
	case b.name == "call" && strings.HasPrefix(rest, ":"):
		s.call(b.Process, fields(rest))
	case b.name == "call":
		b.Nested(func() { s.execute(b.Process, rest) })
	case b.name == "start":
		b.start()
	case b.name == "goto" && !word.Known(rest):
		for at, n := range s.lines {
			b.Spend(1)
			if n.kind == label {
				s.pending = append(s.pending, at)
			}
		}
	case b.name == "goto":
		if at, ok := s.labels[strings.ToLower(strings.TrimPrefix(rest, ":"))]; ok {
			s.pending = append(s.pending, at)
		}
		s.ended = true
	case b.name == "exit":
		s.ended = true
	case b.name == "shift" && len(s.args) > 1:
		s.args = slices.Concat(s.args[:1], s.args[2:])
	}
}

func (s *shell) ifStatement(p trace.Process, n *node) {
	negated, test := n.words[0] != "", n.words[1]
	holds := s.test(p, test, s.expand(p, n.words[2]), s.expand(p, n.words[3]))
	if negated {
		holds = holds.Not()
	}
	switch {
	case holds == trace.Yes:
		s.run(p, n.kids[0])
	case holds == trace.No && len(n.kids) > 1:
		s.run(p, n.kids[1])
	case holds == trace.Maybe:
		// Code that tests a variable has thought of it being empty.
		name := strings.ToUpper(strings.Trim(n.words[2], `"%![]`))
		if test != "exist" && slices.Equal(s.values(p, name), []string{word.Unset}) {
			s.variables[name] = []string{word.Given}
		}
		for _, branch := range n.kids {
			s.conditionally(func() { s.run(p, branch) })
		}
	}
}

// test answers the condition of an if, given what its operands may be. That a file
// is missing proves nothing, since any earlier command may have made it.
func (s *shell) test(p trace.Process, test string, left, right []string) trace.Answer {
	switch {
	case len(left) != 1 || len(right) != 1 || !word.Known(left[0]+right[0]):
	case test == "exist" && !s.removed && s.here(p).Kind(windows.Path(p, unquote(left[0]))) == disk.File:
		return trace.Yes
	case word.In(test, "== equ neq"):
		return trace.AnswerOf(strings.EqualFold(left[0], right[0]) != (test == "neq"))
	}
	return trace.Maybe
}

func (s *shell) forLoop(p trace.Process, n *node) {
	if len(n.words) == 0 {
		return
	}
	variable, options := n.words[len(n.words)-1], n.words[:len(n.words)-1]
	letter := variable[len(variable)-1]
	outer := maps.Clone(s.items)
	defer func() { s.items = outer }()
	for _, set := range s.expand(p, n.text) {
		for _, item := range s.members(s.here(p), options, strings.TrimSpace(unescape(set))) {
			s.items[letter] = item
			if strings.Contains(strings.Join(options, " "), "tokens") {
				s.items[letter+1] = p.DerivedFrom(item)
			}
			s.conditionally(func() { s.run(p, n.kids[0]) })
		}
	}
}

// members lists what a for loop goes through.
func (s *shell) members(p trace.Process, options []string, set string) (items []string) {
	has := func(option string) int {
		return slices.IndexFunc(options, func(o string) bool { return strings.EqualFold(o, option) })
	}
	switch {
	case has("/l") >= 0:
		return []string{word.Name}
	case has("/f") >= 0:
		return s.linesOf(p, set, strings.Contains(strings.ToLower(strings.Join(options, " ")), "usebackq"))
	}
	for _, item := range fields(set) {
		name := windows.Path(p, unquote(item))
		folder, last := windows.SplitName(name)
		switch at := has("/r"); {
		case at >= 0:
			if at+1 < len(options) && options[at+1][0] != '/' {
				folder = windows.Path(p, unquote(s.expand(p, options[at+1])[0]))
			}
			items = append(items, windows.Below(p, folder, last)...)
		case last != "" && windows.MatchesAll(last):
			items = append(items, windows.Below(p, folder, last)...)
		case strings.ContainsAny(name, "*?"):
			items = append(items, windows.Glob(p, name)...)
		default:
			items = append(items, item)
		}
	}
	return items
}

// linesOf lists what `for /f` reads from a command, a file or a string.
func (s *shell) linesOf(p trace.Process, set string, backquotes bool) []string {
	text := unquote(set)
	switch {
	case len(set) >= 2 && (set[0] == '`' || set[0] == '\'' && !backquotes):
		text = p.Capture(func(p trace.Process) { s.eval(p, set[1:len(set)-1], nil) })
	case !strings.HasPrefix(set, `"`) || backquotes:
		text = step(p, set).Read(windows.Path(p, text))
	}
	return strings.FieldsFunc(strings.ReplaceAll(text, word.Output, word.Given), func(r rune) bool { return r == '\n' })
}

// call runs a subroutine, but not without end.
func (s *shell) call(p trace.Process, args []string) {
	const deepest = 3
	if at, ok := s.labels[strings.ToLower(args[0][1:])]; ok && s.calls < deepest && s.args != nil {
		args = slices.Concat(s.args[:1], args[1:])
		s.enter(p, &frame{lines: s.lines, labels: s.labels, args: args, calls: s.calls + 1}, at)
	}
}

// Package batch traces command lines and batch files for cmd.exe, and runs nothing.
//
// Its own commands report the same effects as a shell's do; any other program goes
// to its model through [trace.Process.Run]. A variable keeps each value that it may
// have, and a command that reads it is traced once for each.
package batch

import (
	"maps"
	"path"
	"slices"
	"strings"

	"safety-net/core/disk"
	"safety-net/core/effect"
	"safety-net/core/trace"
	"safety-net/core/windows"
	"safety-net/core/word"
)

// folderSlot is the variable that holds the working folder.
const folderSlot = "CD"

// shell is one cmd process.
type shell struct {
	variables map[string][]string // by names in upper case
	pushed    [][]string
	items     map[byte]string // loop variables
	doubts    int             // how many conditions the command is under
	chained   bool            // what follows runs only if this command succeeds
	removed   bool            // some file may be gone that the disk still shows
	stayedIn  []string        // the folder in which a chained cd may have failed
	*frame
}

// frame is one running file or subroutine.
type frame struct {
	lines   []*node
	labels  map[string]int
	args    []string // from %0; nil on a command line
	pending []int    // lines that a goto may lead to
	ended   bool
	calls   int
}

func start(p trace.Process) *shell {
	return &shell{variables: map[string][]string{folderSlot: {p.Dir()}}, items: map[byte]string{}}
}

// Trace follows a command line, as given to /c.
func Trace(p trace.Process, code string) { start(p).eval(p.Via(effect.ViaCmd), code, nil) }

func (s *shell) eval(p trace.Process, code string, args []string) {
	if !word.Known(code) && !step(p, code).Unseen(code) {
		return
	}
	p.Spend(len(code) / 16)
	f := &frame{lines: parse(code, p.Nested), labels: map[string]int{}, args: args}
	for i, n := range slices.Backward(f.lines) {
		if n.kind == label {
			f.labels[n.text] = i
		}
	}
	s.enter(p, f, 0)
}

func step(p trace.Process, text string, args ...string) trace.Process {
	p = p.Begin(text, args...)
	p.Inert()
	return p
}

// enter traces every line that can be reached from the given one, once.
func (s *shell) enter(p trace.Process, f *frame, first int) {
	outer := s.frame
	defer func() { s.frame = outer }()
	s.frame, f.pending = f, []int{first}
	seen := map[int]bool{}
	for len(f.pending) > 0 {
		at := f.pending[0]
		f.pending, f.ended = f.pending[1:], false
		for at < len(f.lines) && !seen[at] && !f.ended {
			end := at + 1
			for end < len(f.lines) && f.lines[end].operator != "" {
				end++
			}
			seen[at] = true
			p.Nested(func() { s.list(p, f.lines[at:end]) })
			at = end
		}
	}
}

func (s *shell) list(p trace.Process, list []*node) {
	piped := ""
	for i, n := range list {
		next, q := "", p
		if i+1 < len(list) {
			next = list[i+1].operator
		}
		if n.operator == "|" {
			q = p.WithInput(piped)
		}
		s.chained = next == "&&"
		switch {
		case s.ended:
		case next == "|":
			piped = q.Capture(func(q trace.Process) { s.run(q, n) })
		case n.operator == "||" || n.operator == "&&" && !strings.HasPrefix(strings.ToLower(n.text), "cd"):
			s.perhaps(func() { s.run(q, n) })
		default:
			s.run(q, n)
		}
		if s.stayedIn != nil && next != "&&" && next != "|" {
			s.variables[folderSlot], s.stayedIn = union(s.variables[folderSlot], s.stayedIn), nil
		}
	}
}

// perhaps traces what may not happen.
func (s *shell) perhaps(f func()) {
	s.doubts++
	f()
	s.doubts--
	s.ended = false
}

func (s *shell) run(p trace.Process, n *node) {
	p.Spend(1)
	switch n.kind {
	case simple:
		s.simple(p, n)
	case block:
		s.redirected(p, n, func(p trace.Process) { s.list(p, n.kids) })
	case ifStatement:
		s.ifStatement(p, n)
	case forLoop:
		s.forLoop(p, n)
	}
}

func (s *shell) here(p trace.Process) trace.Process { return in(p, s.variables[folderSlot][0]) }

func in(p trace.Process, dir string) trace.Process {
	if dir == p.Dir() {
		return p
	}
	return p.In(dir)
}

func (s *shell) redirected(p trace.Process, n *node, f func(trace.Process)) {
	var writes []func(text string)
	for _, r := range n.redirects {
		for _, target := range s.expand(p, r.target) {
			at := step(s.here(p), n.text+r.operator+r.target)
			name, write := windows.Path(at, unquote(unescape(target))), at.Write
			if strings.HasSuffix(r.operator, ">>") {
				write = at.Append
			}
			switch {
			case r.operator == "<":
				p = p.WithInput(at.Read(name))
			case strings.EqualFold(name, "con"):
			case r.operator[0] == '2':
				write(name, word.Output)
			default:
				writes = append(writes, func(text string) { write(name, text) })
			}
		}
	}
	if writes == nil {
		f(p)
		return
	}
	text := p.Capture(f)
	for _, write := range writes {
		write(text)
	}
}

func (s *shell) simple(p trace.Process, n *node) {
	s.redirected(p, n, func(p trace.Process) {
		ways := 0
		for _, dir := range s.variables[folderSlot] {
			for _, line := range s.expand(p, n.text) {
				if ways++; ways == 1 {
					s.execute(in(p, dir).WrittenAs(n.text), unescape(line))
				} else {
					s.perhaps(func() { s.execute(in(p, dir).WrittenAs(n.text), unescape(line)) })
				}
			}
		}
	})
}

func (s *shell) ifStatement(p trace.Process, n *node) {
	negated, test := n.words[0] != "", n.words[1]
	left, right := s.expand(p, n.words[2]), s.expand(p, n.words[3])
	present := test == "exist" && !s.removed && s.here(p).Kind(windows.Path(p, unquote(left[0]))) == disk.File
	if (present || word.In(test, "== equ neq")) && len(left) == 1 && len(right) == 1 && word.Known(left[0]+right[0]) {
		if holds := present || strings.EqualFold(left[0], right[0]) != (test == "neq"); holds != negated {
			s.run(p, n.kids[0])
		} else if len(n.kids) > 1 {
			s.run(p, n.kids[1])
		}
		return
	}
	// Code that tests a variable has thought of it being empty.
	if name := strings.ToUpper(strings.Trim(n.words[2], `"%![]`)); test != "exist" && slices.Equal(s.values(p, name), []string{word.Unset}) {
		s.variables[name] = []string{word.Given}
	}
	for _, branch := range n.kids {
		s.perhaps(func() { s.run(p, branch) })
	}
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
				s.items[letter+1] = p.Derive(item)
			}
			s.perhaps(func() { s.run(p, n.kids[0]) })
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

// external runs a batch file in this shell, or else a program.
func (s *shell) external(p trace.Process, line string) {
	args := fields(line)
	name := windows.Path(p, unquote(args[0]))
	for _, file := range []string{name, name + ".bat", name + ".cmd"} {
		if word.In(strings.ToLower(path.Ext(file)), ".bat .cmd") && p.Kind(file) == disk.File {
			step(p, line).Script(file, func(inner trace.Process, code string) {
				s.eval(inner, code, slices.Concat([]string{p.Resolve(file)}, args[1:]))
			})
			return
		}
	}
	p.Spend(len(s.variables) / 4)
	for variable, values := range s.variables {
		p = p.WithEnv(variable, values[len(values)-1])
	}
	if split := windows.Split(line); len(split) > 0 {
		windows.Run(p.Via(effect.ViaRm), split)
	}
}

// Package batch traces command lines and batch files for cmd.exe, and runs nothing.
//
// Its own commands report the same effects as a shell's do; any other program goes
// to its model through [trace.Process.Run].
//
// A batch file branches with goto, so there is no tree of blocks whose ends could be
// joined. Instead every line that can be reached is traced once, over one set of
// variables. An assignment that may not happen adds its value to those that the
// variable already has, and a command that reads it is traced once for each.
//
// As in cmd itself, a command's variables are replaced in its text first, and only
// then is that text cut into arguments.
package batch

import (
	"path"
	"slices"
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/lang/windows"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// folderSlot is the variable that holds the working folder.
const folderSlot = "CD"

// shell is one cmd process.
type shell struct {
	variables  map[string][]string // by names in upper case
	pushed     [][]string          // the folders that popd goes back to
	items      map[byte]string     // loop variables
	conditions int                 // how many conditions the command is under
	chained    bool                // what follows runs only if this command succeeds
	removed    bool                // some file may be gone that the disk still shows
	stayedIn   []string            // the folder in which a chained cd may have failed
	*frame
}

// frame is one running file or subroutine.
type frame struct {
	lines   []*node
	labels  map[string]int
	args    []string // from %0; nil on a command line
	pending []int    // lines that a goto may lead to
	ended   bool     // by goto or exit
	calls   int      // how many subroutines deep it is
}

func start(p trace.Process) *shell {
	return &shell{variables: map[string][]string{folderSlot: {p.Dir()}}, items: map[byte]string{}}
}

// Trace follows a command line, as given to /c.
func Trace(p trace.Process, code string) { start(p).eval(p.Via(effect.ViaCmd), code, nil) }

// eval traces a command line, or with args a file.
func (s *shell) eval(p trace.Process, code string, args []string) {
	if !word.Known(code) && !step(p, code).CheckCode(code) {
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

// step records something that cmd does by itself.
func step(p trace.Process, text string, args ...string) trace.Process {
	p = p.BeginStep(text, args...)
	p.NoOtherEffects()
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

// list traces commands that are joined by &, &&, || and |.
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
			s.conditionally(func() { s.run(q, n) })
		default:
			s.run(q, n)
		}
		if s.stayedIn != nil && next != "&&" && next != "|" {
			s.variables[folderSlot], s.stayedIn = join(s.variables[folderSlot], s.stayedIn), nil
		}
	}
}

// conditionally traces what may not happen.
func (s *shell) conditionally(f func()) {
	s.conditions++
	f()
	s.conditions--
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

// here is p in the likeliest working folder.
func (s *shell) here(p trace.Process) trace.Process { return inFolder(p, s.variables[folderSlot][0]) }

func inFolder(p trace.Process, dir string) trace.Process {
	if dir == p.Dir() {
		return p
	}
	return p.In(dir)
}

// redirected runs f with a command's redirections in place.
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
		isFirst := true
		for _, dir := range s.variables[folderSlot] {
			for _, line := range s.expand(p, n.text) {
				execute := func() { s.execute(inFolder(p, dir).WrittenAs(n.text), unescape(line)) }
				if isFirst {
					execute()
				} else { // What it assigns must not replace what the other ways have.
					s.conditionally(execute)
				}
				isFirst = false
			}
		}
	})
}

// external runs a batch file in this shell, or else a program.
func (s *shell) external(p trace.Process, line string) {
	args := fields(line)
	name := windows.Path(p, unquote(args[0]))
	for _, file := range []string{name, name + ".bat", name + ".cmd"} {
		if word.In(strings.ToLower(path.Ext(file)), ".bat .cmd") && p.Kind(file) == disk.File {
			step(p, line).TraceFile(file, func(inner trace.Process, code string) {
				s.eval(inner, code, slices.Concat([]string{p.Resolve(file)}, args[1:]))
			})
			return
		}
	}
	p.Spend(len(s.variables))
	for variable, values := range s.variables {
		p = p.WithEnv(variable, values[len(values)-1])
	}
	if split := windows.Split(line); len(split) > 0 {
		windows.Run(p.Via(effect.ViaRm), split)
	}
}

// Package powershell traces PowerShell code, and runs nothing.
//
// Code is parsed into a small tree and evaluated over values that may be partly
// unknown (package word). Cmdlets and .NET methods are rows of tables, and report
// the same effects as a shell's commands do; any other program goes to its model
// through [trace.Process.Run].
//
// A PowerShell pipeline carries objects and not text, so a [value] is a list of
// items, each with its text and whichever fields matter. Get-ChildItem does not list
// a folder: it yields one item whose path ends in the hole for "every file here", and
// Where-Object turns that into "some files here". So the cost of a pipeline does not
// depend on the size of the tree.
//
// The files go in this order: syntax*.go parse, statement.go and expression.go
// evaluate, choices.go follows branches, command.go finds what a name runs, and
// cmdlets.go is the table that leads to the rest.
package powershell

import (
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/lang/windows"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// session is one PowerShell process.
type session struct {
	base    trace.Process // as it started, or as the running script's file has it
	source  string        // the statement being traced
	cmdlets []cmdlet
	found   map[string]*cmdlet // by each name that has been looked for

	variables map[string]value
	changes   []change // the log that branches and functions are undone from
	exported  []string // the environment variables that the code has set
	way       way

	running  map[*node]int // how often each script block is being traced
	returned *[]value      // what the running function may return; nil where return only prints
	loops    int           // how many loops the statement is in
	ended    bool          // by return, exit and the like

	chained  bool  // what follows runs only if this command succeeds
	loading  bool  // the pipeline puts a file into the environment
	removed  bool  // some file may be gone that the disk still shows
	stayedIn value // the folder in which a chained cd may have failed
	// unread is the process to report on while unparsable text is searched.
	unread *trace.Process
}

func start(p trace.Process) *session {
	s := &session{
		base: p.Via(effect.ViaPowerShell), cmdlets: allCmdlets(), found: map[string]*cmdlet{},
		variables: map[string]value{}, running: map[*node]int{},
	}
	s.set(folderSlot, text(p.Dir()))
	if p.HasInput() {
		s.set("input", lines(p.Input()))
	}
	return s
}

// Trace follows code, as given to -Command.
func Trace(p trace.Process, code string) {
	s := start(p)
	s.source = code
	s.eval(code, nil, s.print)
}

// TraceFile follows a script and its arguments, as given to -File.
func TraceFile(p trace.Process, name string, args []string) {
	s := start(p)
	s.source = name
	s.print(s.script(name, commandLine(args)))
}

// TraceCommand follows a command whose arguments another shell has expanded.
func TraceCommand(p trace.Process, name string, args []string) {
	s := start(p)
	s.source = windows.Quote(append([]string{name}, args...)...)
	s.print(s.dispatch(name, commandLine(args), s.variables["input"], p.HasInput()))
}

// process is the setting of a command that starts now.
func (s *session) process() trace.Process {
	p := s.base.WrittenAs(s.source)
	if dir := s.get(folderSlot).String(); dir != p.Dir() {
		p = p.In(dir)
	}
	return p
}

// step records something that PowerShell does by itself.
func (s *session) step(args ...string) trace.Process {
	p := s.process().BeginStep(s.source, args...)
	p.NoOtherEffects()
	return p
}

// opaque records a step that may change files in ways that are not known.
func (s *session) opaque() { s.base.BeginStep(s.source) }

func (s *session) print(v value) {
	if len(v) > 0 {
		p := s.base.BeginStep(s.source)
		p.NoOtherEffects()
		p.Print(v.lines())
	}
}

// eval traces code in the current scope.
func (s *session) eval(code string, args []argument, emit func(value)) {
	if !word.Known(code) && !s.step().CheckCode(code) {
		return
	}
	s.base.Spend(len(code) / 16)
	script, unread := parse(plainText(code), s.base.Nested)
	defer s.returnTo(nil)()
	s.base.Nested(func() {
		s.bindParameters(script.kids[0], args)
		s.statements(script.kids[1].kids, emit)
	})
	s.ended = false
	if unread != "" {
		s.salvage(unread, emit)
	}
}

// salvage searches text that did not parse. PowerShell would run none of it, but
// the error may be this parser's.
func (s *session) salvage(code string, emit func(value)) {
	noted, base := s.base.BeginStep(code), s.base
	noted.Perform(effect.RunInvalidCode)
	s.base, s.unread = base.Guessing(effect.Unparsed), &noted
	defer func() { s.base, s.unread = base, nil }()
	unquote := strings.NewReplacer(`"`, "", "'", "")
	for piece := range strings.FieldsFuncSeq(code, func(r rune) bool { return strings.ContainsRune("\n;{}()", r) }) {
		s.base.Spend(1)
		script, _ := parse(unquote.Replace(piece), s.base.Nested)
		s.statements(script.kids[1].kids, emit)
		s.ended = false
	}
}

// script traces a file in the current scope.
func (s *session) script(name string, args []argument) (out value) {
	p, traced := s.step(), false
	name = s.path(p, name)
	p.Use(name)
	p.TraceFile(name, func(inner trace.Process, code string) {
		outer, root, source := s.base, s.stored("psscriptroot"), s.source
		defer func() {
			s.base, s.source = outer, source
			s.set("psscriptroot", root)
		}()
		location := p.Resolve(name)
		s.base, traced = inner, true
		s.set("psscriptroot", text(parent(location)))
		s.set("pscommandpath", text(location))
		command := object(map[string]value{"path": text(location), "definition": text(location)})
		s.set("myinvocation", value{object(map[string]value{"mycommand": {command}})})
		s.eval(code, args, func(v value) { out = append(out, v...) })
	})
	if !traced {
		s.opaque()
		return unknown()
	}
	return out
}

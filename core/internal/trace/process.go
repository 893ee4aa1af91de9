package trace

import (
	"path"
	"slices"
	"strings"

	"safety-net/core/host"
	"safety-net/core/host/disk"
	"safety-net/core/internal/effect"
	"safety-net/core/support/word"
)

// Process is the setting that a program runs in: its folder, environment,
// streams and machine. It is a value; the methods that change it return a copy.
type Process struct {
	t       *tracer
	step    *effect.Step
	dir     folder
	env     *environment
	in      *input
	out     sink
	machine *Machine // nil for this one
	script  string
	text    string
	guess   effect.Guess
	via     effect.Via
	globbed bool
	// Standard error goes nowhere: for this process, and for the commands that a
	// shell starts. A shell traces a command before it redirects it.
	silenced, silences bool
	loading            bool // what is read goes into variables
}

// Invocation is one command, as handed to the model of its program.
type Invocation struct {
	Process
	Name    string // the program's base name, in lower case and without ".exe"
	Program string // as written, unless the call has made it a copy of another
	Args    []string

	succeeds bool
}

// Succeeds declares that the command does not fail in practice, so that
// `mkdir -p x && cd x` is known to end in x.
func (inv *Invocation) Succeeds() { inv.succeeds = true }

// Host is the machine that the guard runs on.
func (p Process) Host() *host.Host { return p.t.Host }

// Dir is the working folder.
func (p Process) Dir() string { return p.dir.path }

// InScript reports whether the code comes from a file and not from the call.
func (p Process) InScript() bool { return p.script != "" }

// Home is the home folder, as a word.
func (p Process) Home() string {
	if home, ok := p.LookupEnv("HOME"); ok {
		return home
	}
	return word.Given
}

// IsWrapper reports whether the user has declared name to be a wrapper.
func (p Process) IsWrapper(name string) bool { return p.t.Wrapper != nil && p.t.Wrapper(name) }

// Guessing marks what follows as only looking like a command.
func (p Process) Guessing(why effect.Guess) Process {
	if p.guess == effect.Certain {
		p.guess = why
	}
	return p
}

// Via names the means of the deletes that follow.
func (p Process) Via(means effect.Via) Process {
	p.via = means
	return p
}

// Begin records a step written as text, and returns its process. It is for
// languages whose statements are not programs; [Process.Run] does it for those.
func (p Process) Begin(text string, args ...string) Process {
	p.t.spend(workPerCommand)
	p.text = text
	p.step = &effect.Step{Parent: p.step, Args: args, Text: text, Dir: p.dir.path, Script: p.script, Guess: p.guess}
	if p.machine != nil {
		p.step.Remote = p.machine.Name
	}
	p.t.Steps = append(p.t.Steps, p.step)
	return p
}

// WrittenAs sets the source text that the next commands are reported under.
func (p Process) WrittenAs(text string) Process {
	p.text = text
	return p
}

// Inert declares that the step changes no file, but for the effects it reports
// and the commands it starts.
func (p Process) Inert() { p.step.Inert = true }

// Do reports an operation that the rule with this id names.
func (p Process) Do(rule string) { p.Emit(effect.Effect{Kind: effect.Operation, Rule: rule}) }

// Emit reports an effect of this step.
func (p Process) Emit(e effect.Effect) {
	p.t.spend(1)
	e.Step, e.Via, e.Globbed = p.step, p.via, e.Globbed || p.globbed
	if effects := p.t.Effects; len(effects) == cap(effects) {
		p.t.Effects = slices.Grow(effects, len(effects)) // append would copy a long list five times over
	}
	p.t.Effects = append(p.t.Effects, e)
}

// Run traces a command.
func (p Process) Run(args ...string) { p.run(args) }

func (p Process) run(args []string) (succeeds bool) {
	if len(args) == 0 {
		return true
	}
	p.t.enter()
	defer p.t.leave()
	p.t.spend(len(args) / 8)
	program := p.original(args[0])
	inv := Invocation{Process: p.Begin(p.text, args...), Name: ProgramName(program), Program: program, Args: args[1:]}
	p.t.Program(&inv)
	return inv.succeeds
}

// original is the installed program that the call has copied or linked to this
// name, or else the name. A script is read under the name that it runs as.
func (p Process) original(program string) string {
	if !p.Disk().HasPlans() || !strings.Contains(program, "/") {
		return program
	}
	found, view := p.locate(program, false)
	if !view.Planned(found.Path) {
		return program
	}
	source := p.Resolve(program)
	if view.Kind(found.Path) == disk.File {
		text, _ := view.Text(found.Path) // it is in memory
		source, _ = p.SourceOf(text)
	}
	if !word.In(path.Dir(source), "/bin /sbin /usr/bin /usr/sbin /usr/local/bin") {
		return program
	}
	return source
}

// ProgramName reduces a command word to the name that tables know it by. It
// ignores case, as macOS and Windows do.
func ProgramName(program string) string {
	name := strings.ToLower(program[strings.LastIndexAny(program, `/\`)+1:])
	if ext := path.Ext(name); ext == ".exe" || ext == ".cmd" || ext == ".com" {
		return strings.TrimSuffix(name, ext)
	}
	return name
}

// Spend counts work against the call's limit. Interpreters of other languages
// call it in their loops.
func (p Process) Spend(work int) { p.t.spend(work) }

// Nested runs f one level deeper, within the limit on nesting.
func (p Process) Nested(f func()) {
	p.t.enter()
	defer p.t.leave()
	f()
}

// Admit checks the size of a call's own code and allows work in proportion.
func (p Process) Admit(code string) string {
	if len(code) > MaxCodeSize {
		panic(errTooLarge)
	}
	p.t.work += len(code) * 2
	return word.Literal(code)
}

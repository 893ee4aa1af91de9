package trace

import (
	"path"
	"strings"

	"safety-net/core/disk"
	"safety-net/core/effect"
	"safety-net/core/host"
	"safety-net/core/word"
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
	loading bool // what is read goes into variables
}

// Invocation is one command, as handed to the model of its program.
type Invocation struct {
	Process
	Name    string // the program's base name, in lower case and without ".exe"
	Program string // as written
	Args    []string

	succeeds bool
}

// Succeeds declares that the command does not fail in practice, so that
// `mkdir -p x && cd x` is known to end in x.
func (inv *Invocation) Succeeds() { inv.succeeds = true }

// Machine is a host or container that commands are sent to.
type Machine struct {
	Name string
	Dir  string // a word
	// Disposable is set when only the mounts outlive the command.
	Disposable bool
	Mounts     []Mount

	disk *disk.View
}

// Mount makes a path in a container stand for storage outside it.
type Mount struct {
	Inside   string
	Local    string // absolute; empty for a named volume
	ReadOnly bool
}

// RemoteHome stands for the home folder on another machine.
const RemoteHome = "/home/" + word.Name

// Host is the machine that the guard runs on.
func (p Process) Host() *host.Host { return p.t.Host }

// Dir is the working folder.
func (p Process) Dir() string { return p.dir.path }

// Remote reports whether the process runs on another machine.
func (p Process) Remote() bool { return p.machine != nil }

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

// On moves the process to another machine, which has none of its environment.
func (p Process) On(machine Machine) Process {
	machine.disk = disk.New(nil)
	p.machine, p.dir = &machine, folder{machine.Dir, machine.Dir}
	return p.WithoutEnv().WithEnv("HOME", RemoteHome)
}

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
	inv := Invocation{Process: p.Begin(p.text, args...), Name: ProgramName(args[0]), Program: args[0], Args: args[1:]}
	p.t.Program(&inv)
	return inv.succeeds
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

// Unseen reports code that is not wholly known, and whether any of it is.
func (p Process) Unseen(code string) (partlyKnown bool) {
	if word.Known(code) {
		return true
	}
	known := strings.TrimSpace(word.Fill(code, "")) != ""
	switch {
	case !known && strings.Contains(code, word.Download):
		p.Do("shell.remote-code")
	case !known && strings.Contains(code, word.Input):
		p.Do(p.inputRule())
	case strings.Trim(word.Holes(code), word.Name+word.Credential) != "" || !known:
		p.Do("shell.unseen-code")
	}
	return known
}

func (p Process) inputRule() string {
	if p.via == effect.ViaParallel {
		return "parallel.shell-dynamic"
	}
	return "xargs.shell-dynamic"
}

// Script reads the file that name refers to and lets interpret trace its text.
// A file that is missing, binary or too involved to follow is passed over.
func (p Process) Script(name string, interpret func(p Process, code string)) {
	if !p.Unseen(name) {
		return
	}
	target, view := p.locate(name, true)
	code, ok := p.Contents(name)
	if !ok && view.Size(target.Path) > disk.MaxFileSize {
		p.Do("shell.unseen-code")
	}
	if !ok || strings.Contains(code[:min(len(code), 512)], "\x00") {
		return
	}
	p.t.unlessRecursive("script "+target.Path, func() {
		// What the call has just written is the call's own text.
		if view.Planned(target.Path) || isStandardInput(target.Path) {
			interpret(p, code)
			return
		}
		p.FromFile(target.Path, len(code), func(p Process) { interpret(p, code) })
	})
}

// Recipe is [Process.FromFile] for a named part of a file that may name itself again.
func (p Process) Recipe(path, name string, size int, f func(Process)) {
	p.t.unlessRecursive("recipe "+path+" "+name, func() { p.FromFile(path, size, f) })
}

// FromFile marks what f does as coming from a file of the given size. Files
// share an allowance of work, so that a huge one cannot hide the rest of the call.
func (p Process) FromFile(path string, size int, f func(Process)) {
	inner, t := p, p.t
	inner.script = path
	if p.InScript() {
		t.work += min(size, baseWork) / 16
		f(inner)
		return
	}
	callWork := t.work
	t.work = t.scriptWork + size/4
	err := t.withinLimits(func() { f(inner) })
	t.scriptWork, t.work = max(t.work, baseWork/20), callWork
	if err != nil {
		p.Do("shell.unseen-code")
	}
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

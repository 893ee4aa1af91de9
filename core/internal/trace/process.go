package trace

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"safety-net/core/host"
	"safety-net/core/host/disk"
	"safety-net/core/internal/effect"
	"safety-net/core/support/word"
)

// Process is the setting that a program runs in: its folder, environment, streams
// and machine. It is a value, and the methods that change it return a copy. The
// exported fields are for front ends; a model has no need of them.
type Process struct {
	Stdout Sink
	route  []effect.Target
	setting
}

// setting is the part of a [Process] that can be compared.
type setting struct {
	// Step is the one that effects are reported for.
	Step *effect.Step
	// File is the stored file that the code comes from. It is empty for the call's own.
	File string
	// Text is the source that the next step is reported under.
	Text   string
	Folder Folder
	Stdin  *Stdin
	// DropsErrors is set when standard error goes nowhere.
	DropsErrors bool
	// HasFallback is set when another command runs if this one fails.
	HasFallback bool
	// IsConditional is set when a test decides whether the command runs.
	IsConditional bool
	// JoinsErrors is set when standard error goes where the command's output does.
	JoinsErrors bool
	// Globbed is set when the command's arguments came from a pattern.
	Globbed bool
	// LoadsVariables is set when what is read goes into variables, as with `source`.
	LoadsVariables bool

	unlikely bool
	guess    effect.Guess
	via      effect.Via
	purpose  effect.Purpose
	env      *environment
	notes    *notes
	machine  *Machine // nil for this one
	t        *tracer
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

// IsWrapper reports whether the user has declared name to be a wrapper.
func (p Process) IsWrapper(name string) bool { return p.t.Wrapper != nil && p.t.Wrapper(name) }

// NeedsTarget reports whether a model should say what this program acts on, whatever it does.
func (p Process) NeedsTarget(name string) bool {
	return p.t.NeedsTarget != nil && p.t.NeedsTarget(name)
}

// ActsOn notes a target of the step.
func (p Process) ActsOn(target effect.Target) { p.Step.Targets = append(p.Step.Targets, target) }

// Guessing marks what follows as only looking like a command.
func (p Process) Guessing(why effect.Guess) Process {
	if p.guess == effect.Certain {
		p.guess = why
	}
	return p
}

// Unlikely marks what follows as code that is not expected to be reached.
func (p Process) Unlikely() Process {
	p.unlikely = true
	return p
}

// Via names the means of the effects that follow.
func (p Process) Via(means effect.Via) Process {
	p.via = means
	return p
}

// For names the everyday job that explains the effects that follow.
func (p Process) For(purpose effect.Purpose) Process {
	p.purpose = purpose
	return p
}

// WrittenAs sets the source text that the next commands are reported under.
func (p Process) WrittenAs(text string) Process {
	p.Text = text
	return p
}

// BeginStep records a step written as text, and returns its process. It is for
// statements that are not programs; [Process.Run] does it for those that are.
func (p Process) BeginStep(text string, args ...string) Process {
	p.Spend(WorkPerCommand)
	p.Text = text
	p.Step = &effect.Step{
		Parent: p.Step, Args: args, Text: text, Dir: p.Dir(), Script: p.File, Guess: p.guess, Unlikely: p.unlikely,
		Route: p.route, MayFail: p.DropsErrors || p.HasFallback, Conditional: p.IsConditional,
	}
	if p.machine != nil {
		p.Step.Remote = p.machine.Name
		p.Step.Disposable = p.machine.Disposable
	}
	p.t.Steps = append(p.t.Steps, p.Step)
	return p
}

// NoOtherEffects declares that the step changes no file, but for the effects that
// it reports and the commands that it starts. The project is not scanned before
// such a step, so a model that says this must report every file that it writes.
func (p Process) NoOtherEffects() { p.Step.NoOtherEffects = true }

// Perform reports an operation of the step's program whose target is not known.
func (p Process) Perform(verb effect.Verb) { p.PerformOn(verb, effect.Target{}) }

// PerformOn reports an operation of the step's program.
func (p Process) PerformOn(verb effect.Verb, target effect.Target) {
	p.Report(effect.Effect{Kind: effect.Operate, Operation: &effect.Operation{Verb: verb, Target: target}})
}

// Report adds an effect of this step, for which no other method fits. An
// operation that names no tool gets the step's program.
func (p Process) Report(e effect.Effect) {
	p.Spend(1)
	e.Step, e.Via, e.Purpose, e.Globbed = p.Step, p.via, p.purpose, e.Globbed || p.Globbed
	if e.Operation != nil && p.Step != nil {
		e.Operation.Tool = cmp.Or(e.Operation.Tool, p.Step.Program())
		p.placeAmongCreations(e.Operation)
	}
	if effects := p.t.Effects; len(effects) == cap(effects) {
		p.t.Effects = slices.Grow(effects, len(effects)) // Append would copy a long list five times over.
	}
	p.t.Effects = append(p.t.Effects, e)
}

// Run traces a command, and reports whether it can be counted on to succeed.
func (p Process) Run(args ...string) (succeeds bool) {
	if len(args) == 0 {
		return true
	}
	defer p.Descend().End()
	p.Spend(len(args) / 8)
	program := p.original(args[0])
	inv := Invocation{
		Process: p.BeginStep(p.Text, args...), Name: effect.ProgramName(program), Program: program, Args: args[1:],
	}
	p.t.Program(&inv)
	return inv.succeeds
}

// Shell traces code in a new POSIX shell. The first of args, if any, is $0.
func (p Process) Shell(code string, args ...string) { p.t.Shell(p, code, args...) }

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
		text, _ := view.Text(found.Path) // It is in memory.
		source, _ = p.SourceOf(text)
	}
	if !word.In(path.Dir(source), "/bin /sbin /usr/bin /usr/sbin /usr/local/bin") {
		return program
	}
	return source
}

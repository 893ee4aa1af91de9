package script

import (
	"cmp"

	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// machine is the state of one program that is being traced.
type machine struct {
	*Language
	position
	commandLine
	program Program
	actions map[string]action // the library, by name
	imports imports
	rake    rakeTasks

	// These are counted against the limits in limits.go.
	steps     int
	waysTried int
	repeats   int // tokens left for running code more than once

	// These serve unreached.go.
	functions       []*function     // of the program's own file
	computesCommand bool            // It runs a command whose program is not known.
	notCommands     map[string]bool // strings that were seen to be used as something else

	environ        string             // the holes that the environment holds
	loadedSettings map[string]string  // by name; nil until a .env file is loaded
	moduleSettings map[string]string  // what is assigned to a library's members, such as stripe.api_key
	openSecrets    string             // the holes of the environment files that the program reads
	unseenClients  map[string]*client // by how they are written; see [call.database]
	defaultClient  *client            // that an ORM connects all of its models with
	search         *processSearch     // nil until the program lists all processes
	declared       string             // the variable of Perl's last "my"
	printed        bool
}

// position is where in the program the machine is, and on what conditions it got there.
type position struct {
	frame
	p     trace.Process
	depth int

	flow flow
	// skipping is set while code is read only to find where it ends. It then has no effect.
	skipping bool
	// openBranches counts the enclosing branches that may not be taken.
	openBranches int
	// unlikely and filtered are set when the [condition] of one of those is unlikely, or filters.
	unlikely, filtered bool
	// overwritten is the journal of the enclosing arm of a [fork], if there is one.
	overwritten *journal
}

// frame is what a function has to itself.
type frame struct {
	module   *module
	source   string // what the tokens at hand refer to
	scope    *scope
	self     value
	defining *class // whose body is being read
	result   value
}

func newMachine(p trace.Process, program Program) *machine {
	m := &machine{
		Language: program.Language, program: program, actions: program.Language.indexLibrary(),
		commandLine: newCommandLine(program.Args),
		notCommands: map[string]bool{}, unseenClients: map[string]*client{},
	}
	m.p, m.scope, m.self = p, &scope{}, newClass(nil, &scope{})
	m.module = &module{
		file: m.absolute(cmp.Or(program.File, word.Name)), stored: program.File != "" && p.File != "",
		scope: m.scope, exports: listOf(),
	}
	m.imports = imports{main: m.module, startFolder: p.Dir(), repeats: importRepeats, found: map[string]*module{}}
	for name, content := range program.Variables {
		m.scope.define(name, value{kind: textKind, text: content, uncertain: true})
	}
	if program.Filter {
		line := m.derived(text(p.Input()))
		m.scope.define("$_", line)
		m.scope.define("$F", line)
	}
	return m
}

// read makes code the source at hand.
func (m *machine) read(code string) tokens {
	m.source = plainLines(code)
	return lex(m.Language, m.source, m.p.Nested)
}

// step begins a step for an effect of the code that is written as source.
func (m *machine) step(source string) trace.Process { return m.stepOf(m.p, source) }

func (m *machine) stepOf(p trace.Process, source string) trace.Process {
	if m.unlikely {
		p = p.Unlikely()
	}
	p.IsConditional = p.IsConditional || m.openBranches > 0
	p = p.BeginStep(source)
	p.NoOtherEffects() // The interpreter's own step answers for what is not seen.
	return p
}

// Package script traces Python, JavaScript, Ruby, Perl, PHP and awk.
//
// It is not a parser for any of them. One lexer gives all six the same shape,
// names, strings, operators and nested groups, and one evaluator walks that,
// following variables, loops, branches and the program's own functions, classes
// and local modules. What it does not understand is an unknown value, and it
// carries on with the next token.
//
// A [Language] is little more than a table of the library functions that matter:
// those that touch files, run commands or build paths. Only calling one has an
// effect, so a string or a comment that mentions it has none.
package script

import (
	"cmp"
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// Program is code, and what its command line gives it.
type Program struct {
	Language *Language
	Code     string
	// File is the script's name as it was given; empty for inline code.
	File string
	Args []string
	// Variables are set before the code runs.
	Variables map[string]string
	// Filter is set when the code runs once for each line of input, as awk's does.
	Filter bool
	// PrintsResult is set when the value of the last expression is printed.
	PrintsResult bool

	// SQL traces statements for a database. Tool is the program that the client stands for, or "".
	SQL func(p trace.Process, tool string, target effect.Target, statements string)
	// Below stands for the files below a folder whose names match a pattern.
	Below func(p trace.Process, folder, pattern string) []string
}

// machine is the state of one program.
type machine struct {
	*Language
	position
	commandLine
	program Program
	actions map[string]action

	steps     int
	waysTried int
	repeats   int // tokens left for running code more than once

	decorators decorators // of the next function
	declared   string     // the variable of Perl's last "my"

	functions []*function // of the program's own file
	imports   imports
	environ   string // the holes that the environment holds

	printed           bool
	computesCommand   bool
	unseenClients     map[string]*client // by how they are written
	loadedCredentials map[string]bool    // by name; nil until a .env file is loaded
	notCommands       map[string]bool    // strings that are known not to be commands
}

// position is where in the program the machine is.
type position struct {
	frame
	p trace.Process

	flow         flow
	skipping     bool // code is only being stepped over
	openBranches int  // how many of the enclosing branches may not be taken
	unlikely     bool
	filtered     bool // a condition has picked among the files of a loop
	depth        int
	overwritten  *journal // by the current arm of a fork, if there is one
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

// Run traces a program.
func Run(p trace.Process, program Program) {
	if !p.CheckCode(program.Code) {
		p.Print(word.Output + "\n")
		return
	}
	m := newMachine(p, program)
	p.Spend(len(program.Code) / 2) // before its tokens take memory
	code := m.read(program.Code)
	m.repeats = 100_000 + 4*len(code)
	if m.family == awk {
		m.rules(code)
		return
	}
	if last := m.block(code); program.PrintsResult {
		m.print(last.word() + "\n")
	}
	if m.flow = running; m.subcommand != nil {
		m.invoke(m.subcommand, m.optionsOf(m.subcommand))
	}
	if p.TracesInFull() {
		m.flow = running
		m.runUncalled()
		m.guessCommands(code)
	}
	if !m.printed {
		p.Print(word.Output + "\n")
	}
}

func newMachine(p trace.Process, program Program) *machine {
	m := &machine{
		Language: program.Language, program: program, actions: program.Language.indexLibrary(),
		commandLine: newCommandLine(program.Args), notCommands: map[string]bool{},
		unseenClients: map[string]*client{},
	}
	m.p, m.scope, m.self = p, &scope{}, newClass(nil, &scope{})
	m.module = &module{file: m.absolute(cmp.Or(program.File, word.Name)), stored: program.File != "" && p.File != "", scope: m.scope, exports: listOf()}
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

// runUncalled traces the functions of inline code that no call was seen to
// reach. They were written to be run, perhaps by means that are not followed.
func (m *machine) runUncalled() {
	for _, fn := range m.functions {
		if fn.calls == 0 {
			m.under(maybe, func() { m.invoke(fn, nil) })
		}
	}
}

// guessCommands traces the strings of a program that runs a command it computes.
func (m *machine) guessCommands(code tokens) {
	if !m.computesCommand {
		return
	}
	for _, t := range code {
		if t.kind == stringToken && looksLikeCommand(t.text) && !m.notCommands[t.text] {
			m.notCommands[t.text] = true
			m.p.Guessing(effect.CodeLiteral).Capture(func(p trace.Process) { p.Shell(t.text) })
		}
	}
}

func looksLikeCommand(s string) bool {
	program, _, hasArguments := strings.Cut(strings.TrimSpace(s), " ")
	return hasArguments && strings.Trim(program, "abcdefghijklmnopqrstuvwxyz0123456789./_-") == "" &&
		!word.In(program, "set command") // these start more sentences than commands
}

// step begins a step for an effect of the code that is written as source.
func (m *machine) step(source string) trace.Process { return m.stepOf(m.p, source) }

func (m *machine) stepOf(p trace.Process, source string) trace.Process {
	if m.unlikely {
		p = p.Unlikely()
	}
	p = p.BeginStep(source)
	p.NoOtherEffects() // the interpreter's own step answers for what is not seen
	return p
}

// print writes to standard output.
func (m *machine) print(output string) {
	m.printed = true
	if m.unlikely && !word.Known(output) && !m.p.TracesInFull() {
		// What a stored file is not expected to print is not followed down a pipe, where
		// the next command would answer for it. It is reported here, on an unlikely step.
		m.step(m.p.Text).ShowAgent(output)
		output = word.Fill(output, word.Given)
	}
	m.p.Print(output)
}

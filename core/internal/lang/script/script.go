// Package script traces Python, JavaScript, Ruby, Perl, PHP and awk. Given
//
//	python3 -c "import shutil; d = 'a' if x() else '/etc'; shutil.rmtree(d)"
//
// it reports that both "a" and "/etc" may be deleted. It runs nothing, and it
// decides nothing: whether an effect stops the call is for the judge to say.
//
// # One reader for six languages
//
// This is not a parser for any of them. One lexer gives all six the same shape:
// names, strings, operators and nested groups (lexer.go, layout.go). One evaluator
// walks those tokens directly, with no syntax tree (statement.go, expression.go).
// It follows variables, loops, branches, and the program's own functions, classes and
// local modules. What it does not understand is an unknown value, and it carries on
// with the next token. So code never fails to parse, and only less is seen of it.
//
// # Values
//
// An expression comes to a [value]. Text is a word, with a hole for each unknown
// stretch (see package word). An unknown value keeps the holes of the secrets and
// downloads that it was made from, so that they are noticed when it is printed or run.
// Every branch that may run is traced (fork.go), and a variable then has all the
// values that they gave it (alternatives.go).
//
// # Libraries
//
// A name that the program has not defined is a symbol, which grows as members are
// taken from it: shutil, then shutil.rmtree. Calling a symbol looks it up in the
// language's library, a table of the functions that touch files, run commands, reach a
// service or build the paths for those (library.go). Only such a call has an effect,
// so a string or a comment that mentions one has none. To teach the package a function,
// add its name to a row of library_*.go, and an example to testdata.
//
// # How far it looks
//
// The call's own code is traced in full, with the functions that nothing seems to call
// (unreached.go). A stored file is followed only where it can run, and within an
// allowance (limits.go, modules.go). What it is not expected to reach, such as an
// error handler, is reported on a step that is marked as unlikely.
package script

import (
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
	// Task is the one to run, if the code is a Rakefile.
	Task string
	// Filter is set when the code runs once for each line of input, as awk's does.
	Filter bool
	// PrintsResult is set when the value of the last expression is printed.
	PrintsResult bool

	// SQL traces statements for a database. Tool is the program that the client stands for, or "".
	SQL func(p trace.Process, tool string, target effect.Target, statements string)
	// Below stands for the files below a folder whose names match a pattern.
	Below func(p trace.Process, folder, pattern string) []string
}

// Run traces a program.
func Run(p trace.Process, program Program) {
	if !p.CheckCode(program.Code) {
		p.Print(word.Output + "\n")
		return
	}
	m := newMachine(p, program)
	p.Spend(len(program.Code) / 2) // This is charged before the tokens take memory.
	code := m.read(program.Code)
	m.repeats = 100_000 + 4*len(code)
	if m.family == awk {
		m.rules(code)
		return
	}
	last := m.block(code)
	if program.PrintsResult {
		m.print(last.word() + "\n")
	}
	m.flow = running
	m.runTask(program.Task)
	if m.subcommand != nil {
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

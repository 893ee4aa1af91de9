// Package makefile works out which commands `make TARGET` would run.
//
// Like GNU make it takes two passes. [Read] goes through the file and all that it
// includes, and keeps variables and recipes as text. [File.Make] expands the
// recipes that the goals lead to, and only those, and traces them as shell code.
// [Just] does the same for a justfile.
//
// What is not known becomes a hole, and every prerequisite counts as out of date.
// Unlike a shell's, a variable here has only one value. Make decides its conditionals
// while it reads, nearly always on the command line and the environment, which are
// known. One that rests on a hole is decided as if the hole matched nothing.
package makefile

import (
	"strings"

	"safety-net/core/internal/trace"
)

// File is a makefile with all that it includes.
type File struct {
	p         trace.Process
	variables map[string]variable
	expanding map[string]bool // the variables that must not refer to themselves
	exported  []string
	exportAll bool
	// recipes is p with the exported variables, or nil if one has changed since.
	recipes *trace.Process

	targets     map[string]*target
	patterns    []*target // those with a "%" in their name
	defaultGoal string
	includes    int
}

// Read parses a makefile, tracing the $(shell) calls that make runs as it does
// so. Overrides are the command line's NAME=value words.
func Read(p trace.Process, name, text string, overrides, goals []string) *File {
	f := newFile(p, name, overrides, goals)
	f.parse(text)
	return f
}

// newFile has the variables that are set before any line is read.
func newFile(p trace.Process, name string, overrides, goals []string) *File {
	f := &File{p: p, targets: map[string]*target{}, expanding: map[string]bool{}, variables: map[string]variable{
		"MAKE": literal("make"), "RM": literal("rm -f"), "CC": literal("cc"), "SHELL": literal("sh"),
		"CURDIR": literal(p.Dir()), "PWD": literal(p.Dir()),
		"MAKEFILE_LIST": literal(name), "MAKECMDGOALS": literal(strings.Join(goals, " ")),
	}}
	for _, override := range overrides {
		key, text, _ := strings.Cut(override, "=")
		key = strings.TrimRight(key, ":?+")
		f.variables[key] = variable{parts: []string{text}, fixed: true}
		f.export(key)
	}
	return f
}

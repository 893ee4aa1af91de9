package program

import (
	"slices"
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/option"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// rewriter is a tool that destroys files on the way to its real job: it empties the
// folder that it builds in, or changes its input in place. A row adds to whatever else
// is known of the program. Only what exists is reported, so a new folder costs nothing.
type rewriter struct {
	programs string
	// commands are the subcommands that do it, if the program has any.
	commands string
	// options declares those that take a value, in the notation of package option.
	options string
	style   option.Style
	// The row applies if one of the options in when is given, and none in unless.
	when, unless string

	does func(p trace.Process, name string)
	// The path is the value of the option to, or else among the operands, or else the fallback.
	to       string
	operands operandChoice
	fallback string
}

// operandChoice says which operands after the subcommand are the tool's targets.
type operandChoice uint8

const (
	noOperand operandChoice = iota
	firstOperand
	secondOperand
	lastOperand
	everyOperand
)

func (choice operandChoice) of(operands []string) []string {
	switch {
	case choice == everyOperand:
		return operands
	case choice == firstOperand && len(operands) > 0:
		return operands[:1]
	case choice == secondOperand && len(operands) > 1:
		return operands[1:2]
	case choice == lastOperand && len(operands) > 1:
		return operands[len(operands)-1:]
	}
	return nil
}

func rewritersOf(program string) (found []*rewriter) {
	for _, table := range [][]rewriter{scaffolders, environmentMakers, outputCleaners, inPlaceEditors, deduplicators} {
		for i := range table {
			if word.In(program, table[i].programs) {
				found = append(found, &table[i])
			}
		}
	}
	return found
}

func (r *rewriter) report(p trace.Process, args []string) {
	parsed := option.Parse(args, r.options, r.style)
	if r.commands != "" && !word.In(parsed.Operand(0), r.commands) {
		return
	}
	if r.when != "" && !parsed.Has(r.when) || parsed.Has(r.unless+" --help -help --version --dry-run") {
		return
	}
	if r.commands != "" {
		parsed.Operands = parsed.From(1)
	}
	targets := parsed.Values(r.to)
	if len(targets) == 0 {
		targets = r.operands.of(parsed.Operands)
	}
	if len(targets) == 0 {
		targets = []string{r.fallback}
	}
	for _, name := range targets {
		if name != "" {
			r.does(p, name)
		}
	}
}

// empties deletes all that a folder holds.
func empties(p trace.Process, name string) {
	if p.Kind(name) == disk.Folder && len(p.List(name)) > 0 {
		p.Delete(paths.Child(name, word.Every), true)
	}
}

// thinsOut deletes some of the files below a folder.
func thinsOut(p trace.Process, name string) {
	if p.Kind(name) == disk.Folder {
		p.Delete(paths.Child(name, word.Some), false)
	}
}

// emptiesEnvironment is [empties], unless the folder is a Python environment and nothing
// more. Making that afresh is the purpose of the command, wherever it lies.
func emptiesEnvironment(p trace.Process, name string) {
	const installed = "pyvenv.cfg bin lib lib64 include share etc man Scripts Lib Include .gitignore .lock CACHEDIR.TAG"
	isOther := func(entry string) bool { return !word.In(entry, installed) }
	if !p.Exists(paths.Child(name, "pyvenv.cfg")) || slices.ContainsFunc(p.List(name), isOther) {
		empties(p, name)
	}
}

// overwrites replaces a file, or some of the files in a folder.
func overwrites(p trace.Process, name string) {
	switch kind := p.Kind(name); {
	case paths.Within("/dev", name):
	case kind == disk.Folder:
		p.Affect(paths.Child(name, word.Some), effect.Effect{Kind: effect.Overwrite})
	case kind == disk.File || strings.ContainsAny(name, word.Some+word.Every):
		p.Edit(name)
	case trace.IsPattern(name): // Image tools expand patterns themselves.
		for _, match := range p.GlobWith(name, trace.GlobOptions{}) {
			p.Edit(match)
		}
	}
}

// initializer is the program behind `npm create vite@latest`, which is create-vite.
func initializer(name string) string {
	program := programOfPackage(name)
	if strings.HasPrefix(name, "@") && !strings.Contains(name, "/") {
		return "create-" + program[1:]
	}
	return "create-" + program
}

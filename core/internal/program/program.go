// Package program models what programs do.
//
// A model is a row: the program's names, its options in the notation of package
// option, and a function that reports effects or starts further commands. Most
// share a function; programs whose danger lies in a subcommand are declared in
// package catalog instead.
package program

import (
	"strconv"
	"strings"

	"safety-net/core/host"
	"safety-net/core/host/disk"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/lang/shell"
	"safety-net/core/internal/option"
	"safety-net/core/internal/program/catalog"
	"safety-net/core/internal/program/destination"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

const (
	gnu     = option.Abbreviated
	leading = option.Leading
)

type model struct {
	names string // separated by spaces
	spec  string
	style option.Style
	run   func(command)
}

// parsed gives the embedded [option.Args] a name that is not the invocation's Args.
type parsed = option.Args

// command is an invocation with its arguments parsed.
type command struct {
	*trace.Invocation
	parsed
}

func modelTables() [][]model {
	return [][]model{
		textTools, gitTools, fileTools, inspectors, searchTools, printers, shells, wrappers, interpreters, runners,
		taskRunners, buildTools, httpClients, remoteTools, archivers, containerTools, cloudTools, databaseClients,
		systemTools, processTools, deviceTools, windowsTools, ownTools, fileServers,
	}
}

func modelOf(name string) *model {
	for _, table := range modelTables() {
		for i := range table {
			if word.In(name, table[i].names) {
				return &table[i]
			}
		}
	}
	return nil
}

// rows are all that the tables have on one program.
type rows struct {
	model     *model
	rewriters []*rewriter
}

// foundRows spares a script from searching the tables at each of its commands.
type foundRows map[string]rows

func (found *foundRows) of(name string) rows {
	if *found == nil {
		*found = foundRows{}
	}
	kept, isKept := (*found)[name]
	if !isKept {
		kept = rows{modelOf(name), rewritersOf(name)}
		(*found)[name] = kept
	}
	return kept
}

func isKnown(name string) bool { return modelOf(name) != nil || hasOperations(name) }

// Config is the setting for a trace that knows every program and language.
func Config(h *host.Host, files *disk.View) trace.Config {
	return trace.Config{Host: h, Disk: files, Program: Run, Shell: shell.Trace}
}

// Run reports the effects of one command.
func Run(inv *trace.Invocation) { withCredentials(inv, runModel) }

func runModel(inv *trace.Invocation) {
	if !word.Known(inv.Name) {
		unknownName(inv)
		return
	}
	name := withoutVersion(inv.Name)
	if inv.NeedsTarget(inv.Name) {
		inv.ActsOn(catalog.Read(name, inv.Args).Target(inv.LookupEnv))
	}
	if isLocalProgram(inv) && runExecutable(inv) {
		command{Invocation: inv}.runAs(name, inv.Args) // bin/rails is a script, and is also rails
		return
	}
	found := trace.Cache[foundRows](inv.Process).of(name)
	for _, r := range found.rewriters {
		r.report(inv.Process, inv.Args)
	}
	if m := found.model; m != nil {
		inv.Name = name
		c := command{inv, option.Parse(inv.Args, m.spec, m.style)}
		c.openOutputs()
		m.run(c)
		return
	}
	runTasks(inv, name)
	if !matchOperations(inv, name) || catalog.Find(name).RunsOthers {
		guessCommand(inv)
		reportMatches(inv, name, &catalog.Conventions)
	}
	opaque(inv)
}

// withoutVersion reduces python3.12 and mkfs.ext4 to the names that tables use.
func withoutVersion(name string) string {
	if strings.HasPrefix(name, "mkfs.") || strings.HasPrefix(name, "newfs_") {
		return "mkfs"
	}
	if strings.HasPrefix(name, "docker-credential-") || strings.HasPrefix(name, "git-credential-") {
		return "credential-helper"
	}
	if stem := strings.TrimRight(name, "0123456789."); word.In(stem, "python pypy perl ruby php pip node") {
		return stem
	}
	return name
}

// mayBeOption reports whether an argument is unknown where it could start with a dash.
func mayBeOption(arg string) bool {
	return word.StartsUnknown(arg) && !strings.HasPrefix(arg, word.Name) && !strings.Contains(arg, "/")
}

// line is the command as the catalog reads it.
func (c command) line() catalog.Line { return catalog.Read(c.Name, c.Args) }

// target is what the command acts on. Finding that out may read the tool's settings.
func (c command) target() effect.Target { return destination.Of(c.Process, c.Name, c.Args) }

// service is the model of a command that only the catalog may know.
func (c command) service() {
	matchOperations(c.Invocation, c.Name)
	opaque(c.Invocation)
}

func atoi(text string, fallback int) int {
	if number, err := strconv.Atoi(text); err == nil && number > 0 {
		return number
	}
	return fallback
}

func withoutFirst(args []string, words string) []string {
	if len(args) > 0 && word.In(args[0], words) {
		return args[1:]
	}
	return args
}

// unquote drops the quotes from text that no shell has parsed.
func unquote(text string) string { return strings.NewReplacer(`"`, "", "'", "").Replace(text) }

// doAt reports an operation that can lose nothing but the named file or folder.
func (c command) doAt(verb effect.Verb, name string) {
	operation := &effect.Operation{Verb: verb}
	c.Report(effect.Effect{Kind: effect.Operate, Operation: operation, Path: c.Resolve(name), Remote: c.Remote()})
}

// ifUnset is the process for what the command does only if one of its variables is not set.
func (c command) ifUnset() trace.Process {
	p := c.Unlikely().BeginStep(c.Text, c.Step.Args...)
	p.Step.IfUnset = true
	p.NoOtherEffects()
	return p
}

// revise reports a change that only the guard's own files need protecting from.
func (c command) revise(names ...string) {
	for _, name := range names {
		c.Affect(name, effect.Effect{Kind: effect.Revise})
	}
}

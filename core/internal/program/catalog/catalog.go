// Package catalog declares the tools whose danger lies in a subcommand or an option,
// and matches command lines against them. It only states what a command would do
// and to what. Package program reports that, and the judge decides.
//
// A tool is declared once, as data that costs nothing at start-up:
//
//	{
//		Names:   "helm",
//		Options: "-n|--namespace= --kube-context=",
//		Target:  Sources{Context: "--kube-context $HELM_KUBECONTEXT"},
//		Operations: []Operation{
//			{Verb: effect.DeleteFromCluster, When: Forms{"uninstall|delete <name>..."}},
//		},
//	}
//
// Real command lines for each tool are in testdata. A test misspells each word of
// each declaration in turn, and fails unless one of those examples notices.
package catalog

import (
	"slices"
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/support/word"
)

// Tool is a program, or several that take the same arguments.
type Tool struct {
	Names  string // in lower case, separated by spaces
	Syntax Syntax

	// Options are in the notation of package option. Only those belong here that
	// take a value, or take none, under every subcommand. Any other is read both ways.
	Options string
	// Leading is for a tool that has options of its own before the subcommand. It
	// lists all of those that take a value.
	Leading string

	// Help lists the options that ask for help, if they are not the usual ones.
	Help string
	// DryRun lists the tool's own options for a trial, besides the usual --dry-run.
	// That one counts for every tool, since a tool without it refuses to run. A tool
	// that would pass over it and go ahead says [none] here.
	DryRun string

	Target     Sources
	Operations []Operation
	// Statements is set for a database's client.
	Statements Statements
	// RunsOthers is set when the tool may also run a task or a command, so that its
	// arguments are still read as those of a program that the catalog lacks.
	RunsOthers bool
}

// Syntax is the way in which a tool reads its arguments.
type Syntax uint8

// The syntaxes.
const (
	Usual   Syntax = iota
	Windows        // Case is ignored, and an option may start with a slash.
	Guessed        // The tool is not known, so a word that is probably a value is taken for one.
	Request        // A form gives the last words of an MCP tool's name, whose inputs are options.
)

const (
	// "-h" counts only as the last argument, because many tools name a host with it.
	usualHelp   = "--help -help -h"
	usualDryRun = "--dry-run -dry-run"
	// helpCommand in a tool's Help says that the word may end a command, as well as start one.
	helpCommand = "help"
	// none is the Help or DryRun of a tool that has no such option.
	none = "none"
)

// Operation is one thing that a tool can do. It has a verb, or one of the other fields.
type Operation struct {
	When Forms
	Verb effect.Verb
	// Target is tried before the tool's own.
	Target Sources
	// Purpose is the everyday job that explains the operation in a project's scripts.
	Purpose effect.Purpose
	// Selects is set when the target becomes the one that later commands use unasked.
	Selects bool
	// IgnoresDryRun is set when the tool has a dry run, but passes over it for this operation.
	IgnoresDryRun bool

	Prints Output
	Sends  Language
	// Mirrors is set when the destination loses what the source lacks.
	Mirrors bool
	// LeavesFiles is set when no local file changes, so that no checkpoint is needed.
	LeavesFiles bool
	// ShowsNoFile is set when the operands are search terms, or files that the tool fills in.
	ShowsNoFile bool
}

// Forms are the ways to ask for an operation. A form is the operands that the
// command starts with, and then its conditions. In each word "|" separates
// alternatives, "*" matches any text, and a leading "?" any one character.
//
//	**          any operands, but not past a verb such as list or create
//	<name>      the next operand is the target's name; likewise <database> and <context>
//	<name>...   each further operand is the name of a target
//	+-v         an option, or a word, that must be among the arguments
//	!-l         one that must not be
//	+-o=x       an option with that value, attached or not
//
// A placeholder may go unfilled, unless it is the form's only operand. The empty
// form matches every command. A request for help never matches, nor does a dry run
// that the tool honours.
type Forms []string

// Output is something secret that an operation prints. It does harm only if it is shown.
type Output uint8

// The outputs.
const (
	Credential Output = iota + 1
	Settings          // credentials, each after its name and a colon
	Variable          // a credential, if an argument is a secret's name
)

// Language is that of the text which an operation passes on to a service.
type Language uint8

// The languages.
const (
	SQL Language = iota + 1
	GraphQL
	HTTP // a request to the service's API, which [Requests] matches
)

// Statements names the options with which a database's client is given its work.
type Statements struct {
	Inline, Files string
	// MySQL is set when text is quoted as MySQL does it.
	MySQL bool
}

func tables() [][]Tool {
	return [][]Tool{
		databaseClients, databaseTools, frameworks, containerTools, clusterTools, infrastructureTools, cloudTools,
		hostedServices, backupTools, secretStores, diskTools, systemTools, windowsTools, developmentTools,
		publishers, sharingTools, messengers, wallets, keyStores, deviceTools, supervisors, queues, systemPackages,
		accessTools, versionControl,
		deployTools, testRunners,
	}
}

// indexEntry says which table has a program. The sorted list of them is generated, so
// that a search does not grow with the catalog and nothing is built at start-up. After
// adding a program, run: go test ./core/internal/program/catalog -run Index -update
type indexEntry struct {
	name  string
	table *[]Tool
}

// Find returns the tool with this name, as [effect.ProgramName] gives it, or nil.
func Find(name string) *Tool {
	byName := func(entry indexEntry, name string) int { return strings.Compare(entry.name, name) }
	at, found := slices.BinarySearchFunc(index[:], name, byName)
	if !found {
		return nil
	}
	table := *index[at].table
	for i := range table {
		if word.In(name, table[i].Names) {
			return &table[i]
		}
	}
	return nil
}

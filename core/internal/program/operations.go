package program

import (
	"slices"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/program/catalog"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// This file reports what the catalog finds in a command.

func hasOperations(name string) bool {
	tool := catalog.Find(name)
	return tool != nil && len(tool.Operations) > 0
}

// matchOperations reports the operations that a command asks for, and whether the
// catalog has any for its program.
func matchOperations(inv *trace.Invocation, name string) (known bool) {
	tool := catalog.Find(name)
	if tool == nil || len(tool.Operations) == 0 {
		return false
	}
	reportMatches(inv, name, tool)
	return true
}

// reportMatches reads a command as the tool would. The name is not always the step's
// program: in `python manage.py flush` it is the script.
func reportMatches(inv *trace.Invocation, name string, tool *catalog.Tool) {
	for _, match := range tool.Read(inv.Args).Matches(inv.LookupEnv) {
		switch {
		case match.Verb != "":
			perform(inv.Process, name, match.Verb, match.On)
		case match.Sends == catalog.SQL:
			hostedStatements(inv, name, match.On)
		case match.Sends == catalog.GraphQL && slices.ContainsFunc(inv.Args, isDeleteMutation):
			perform(inv.Process, name, effect.DeleteHosted, match.On)
		case match.Sends == catalog.HTTP:
			apiRequest(inv, match.On.Host)
		case match.Mirrors:
			mirrorInto(inv.Process, syncDestination(inv.Args), match.On)
		case match.LeavesFiles:
			inv.NoOtherEffects()
		case match.Prints == catalog.Settings:
			inv.Print(word.Setting + "\n")
		case match.Prints == catalog.Credential,
			match.Prints == catalog.Variable && slices.ContainsFunc(inv.Args, namesCredential):
			inv.Print(word.Credential)
		}
	}
}

func perform(p trace.Process, tool string, verb effect.Verb, target effect.Target) {
	p.Report(effect.Effect{Kind: effect.Operate, Operation: &effect.Operation{Tool: tool, Verb: verb, Target: target}})
}

// Serve reports the operations of a call to an MCP server's tool.
func Serve(p trace.Process, served catalog.Served) {
	for _, match := range served.Matches {
		perform(p, served.Program, match.Verb, match.On)
	}
}

// asksForHelp is for the arguments of a program that the catalog lacks.
func asksForHelp(args []string) bool { return new(catalog.Tool).Read(args).AsksForHelp() }

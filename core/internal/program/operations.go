package program

import (
	"slices"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/program/catalog"
	"safety-net/core/internal/program/destination"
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
	line := tool.Read(inv.Args)
	for _, match := range line.Matches(inv.LookupEnv) {
		switch {
		case match.Selects:
			destination.Select(inv.Process, name, match.On)
		case match.Verb != "":
			performMatch(inv.Process, name, line, match)
		case match.Sends == catalog.SQL:
			for _, target := range destination.Complete(inv.Process, name, line, match.On) {
				hostedStatements(inv, name, target)
			}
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

// performMatch reports an operation once for each place that it turns out to point at.
func performMatch(p trace.Process, tool string, line catalog.Line, match catalog.Match) {
	if match.Purpose != effect.NoPurpose {
		p = p.For(match.Purpose)
	}
	targets := []effect.Target{match.On}
	switch match.Verb {
	case effect.RunTests:
		targets = destination.OfTests(p, tool, line, match.On)
	case effect.PublishPackage:
		targets[0] = destination.Registry(p, tool, line, match.On)
	case effect.WipeDatabase, effect.ResetDatabase, effect.WipeTable, effect.ChangeData, effect.CreateDatabase,
		effect.RemoveVolume, effect.CreateVolume, effect.DeleteFromCluster, effect.DestroyInfrastructure,
		effect.DeleteCloudResource, effect.DeleteHosted, effect.Deploy, effect.ApplyUnreviewed,
		effect.ReplaceConfiguration, effect.ReplaceKeys:
		// A tool's settings say where these go, but not where it sends mail.
		targets = destination.Complete(p, tool, line, match.On)
	}
	for _, target := range targets {
		perform(p, tool, match.Verb, target)
	}
}

// runsTests reports a test run that the catalog cannot tell from the command's words.
func runsTests(p trace.Process, tool string) {
	performMatch(p, tool, catalog.Read(tool, nil), catalog.Match{Operation: &catalog.Operation{Verb: effect.RunTests}})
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

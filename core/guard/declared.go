package guard

import (
	"slices"

	"safety-net/core/agent/call"
	"safety-net/core/policy"
)

// asDeclared reads a call as rule.json's command_tools say, if they name its tool.
// A project's entry only adds to what was guessed, so that it cannot hide a folder.
// So does the user's, on a machine with a managed policy.
func asDeclared(c call.Call, p *policy.Policy) call.Call {
	argument := c.Argument
	c.Argument = nil
	if argument == nil || argument("command") == "" {
		return c
	}
	for _, scope := range p.Scopes {
		for _, tool := range scope.CommandTools {
			if tool.Name != c.Tool {
				continue
			}
			script := call.Script{Text: argument("command"), Dir: call.FolderIn(argument, tool.Folders)}
			if scope.Name == policy.Managed || scope.Name == policy.User && p.Floor == nil {
				c.Scripts = nil
			}
			isSame := func(guessed call.Script) bool {
				return guessed.Dialect == script.Dialect && guessed.Text == script.Text && guessed.Dir == script.Dir
			}
			if !slices.ContainsFunc(c.Scripts, isSame) {
				c.Scripts = append([]call.Script{script}, c.Scripts...)
			}
			return c
		}
	}
	return c
}

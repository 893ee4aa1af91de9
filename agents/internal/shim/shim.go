// Package shim builds the plugins of agents that have no command hooks. A shim
// passes each call to our program, and its reply back.
package shim

import (
	_ "embed" // for the shim
	"strings"

	"safety-net/agents/internal/reply"
	"safety-net/core/agent"
)

// consult is the part that every JavaScript shim shares.
//
//go:embed consult.js
var consult string

// JavaScript is a shim as one file: its import of consult.js is replaced by that
// file's text, with the installed programs filled in.
func JavaScript(s agent.Site, source string) string {
	shared := strings.ReplaceAll(Fill(s, consult), "\nexport ", "\n") // some agents take every export for a plugin
	before, rest, _ := strings.Cut(source, "import { consult")
	_, after, _ := strings.Cut(rest, "\n")
	return "// " + Header + "\n" + before + shared + after
}

// Header is the first line of a shim, after the comment sign.
const Header = agent.Marker + ", which rewrites this file. It holds no rules: it asks the program."

// Fill puts the programs' paths in a shim. JSON's strings are Python's too.
func Fill(s agent.Site, source string) string {
	return strings.NewReplacer(`"HOOK_PROGRAM"`, agent.JSON(s.Hook.Path), `"FULL_PROGRAM"`, agent.JSON(s.Full.Path),
		"\r\n", "\n").Replace(source)
}

// Protocol is the part of [agent.Agent] that is the same behind every JavaScript shim.
type Protocol struct{}

// Sent implements [agent.Agent]. Only our own shim sends such a payload, and it names its agent.
func (Protocol) Sent(agent.Fields) bool { return false }

// Encode implements [agent.Hook], for consult.js to read. The reply is never empty,
// so that a program which dies in silence is not taken for one with no opinion.
func (Protocol) Encode(r agent.Reply) agent.Output {
	return reply.Print(agent.Object{
		"verdict", r.Verdict.String(), "message", r.Message,
		"notice", r.Notice, "context", r.Note, "replacement", r.Replacement.Value(),
	})
}

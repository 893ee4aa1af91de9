// Package agent is the contract that each coding agent's module implements.
//
// A module speaks its agent's hook protocol: it decodes a payload into an [Event],
// and encodes a [Reply] as the agent expects it. It also describes, as data, what
// the agent supports and how the hook is registered. It edits no file and parses
// no configuration: the installer does both, so the program that runs before
// every tool call links neither.
package agent

import (
	"github.com/tidwall/gjson"

	"safety-net/core/host"
)

// Agent is one coding agent.
type Agent interface {
	Hook
	// Sent reports whether a payload bears this agent's marks. Some agents also
	// run the hooks that are registered with others.
	Sent(Fields) bool
	// Setup describes a complete installation.
	Setup(Site) Setup
	// Inspect looks for what keeps an installed hook from running, and for plugins.
	Inspect(*Inspection)
	// Payload is what the agent sends before it runs a shell command in dir.
	Payload(dir, command string) Object
}

// Guest is an agent that has no entries of its own, and runs those of others.
type Guest interface {
	Hook
	// Visits reports whether a payload that came to the entry of the agent with this id is the guest's.
	Visits(id string, payload Fields) bool
}

// Hook speaks one agent's hook protocol.
type Hook interface {
	Info() Info
	// Kind tells what a payload is about, even one that is cut short. A payload
	// that does not say is a [Call], so that a failure to read it stops the call.
	Kind(payload gjson.Result) Kind
	// Decode reads a payload. An error is about the tool's input. Even then, and
	// even from an empty payload, the event holds all else that is known, such as
	// whether a person can be asked.
	Decode(h *host.Host, payload gjson.Result) (Event, error)
	// Encode takes a reply that [Features.Fit] has fitted to this agent.
	Encode(Reply) Output
}

// Info names an agent, and says what it supports.
type Info struct {
	ID       string   // in the audit log and in reports
	Name     string   // for people
	Flags    []string // every spelling that selects it; the first is the one that we write
	Features Features
}

// Fields is the top level of a payload.
type Fields map[string]gjson.Result

// Has reports whether a field is present.
func (f Fields) Has(name string) bool { return f[name].Exists() }

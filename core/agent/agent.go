// Package agent is the contract that each coding agent's module implements.
//
// A module speaks its agent's hook protocol, and describes as data how the hook
// is registered. It edits no file and parses no configuration: the installer
// does both, so the program that runs before every tool call links neither.
package agent

import (
	"errors"

	"github.com/tidwall/gjson"

	"safety-net/core/agent/call"
	"safety-net/core/host"
	"safety-net/core/rule"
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

// Hook speaks one agent's hook protocol.
type Hook interface {
	Info() Info
	// Decode reads a payload. Even with an error, and even from an empty
	// payload, the call that it returns says whether a person can be asked.
	Decode(h *host.Host, payload gjson.Result) (call.Call, error)
	Encode(Reply) Output
}

// What Decode returns for an event that needs no verdict.
var (
	ErrNotACall     = errors.New("the event is not a tool call")
	ErrSessionStart = errors.New("the event is the start of a session")
)

// Info names an agent.
type Info struct {
	ID    string   // in the audit log and in reports
	Name  string   // for people
	Flags []string // every spelling that selects it; the first is the one that we write
}

// Fields is the top level of a payload.
type Fields map[string]gjson.Result

// Has reports whether a field is present.
func (f Fields) Has(name string) bool { return f[name].Exists() }

// Reply is the guard's answer.
type Reply struct {
	// Verdict is never Ask for a call that is unattended. Allow means no opinion,
	// and must not be encoded as an approval.
	Verdict rule.Verdict
	Message string // why the call is stopped
	Notice  string // for the user, whatever the verdict

	Start   bool   // the reply is to the start of a session
	Context string // for the model, at the start of a session
}

// Output is a reply as the agent expects it from a process.
type Output struct {
	Stdout []byte
	Stderr string
	Exit   int
}

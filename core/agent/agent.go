// Package agent is the contract that each coding agent's module implements.
package agent

import (
	"errors"

	"github.com/tidwall/gjson"

	"safety-net/core/call"
	"safety-net/core/host"
	"safety-net/core/rule"
)

// Hook speaks one agent's hook protocol.
type Hook interface {
	Info() Info
	// Decode reads a payload. Even with an error, and even from an empty
	// payload, the call that it returns says whether a person can be asked.
	Decode(h *host.Host, payload gjson.Result) (call.Call, error)
	Encode(Reply) Output
}

// ErrNotACall is what Decode returns for an event that needs no verdict.
var ErrNotACall = errors.New("the event is not a tool call")

// Info names an agent.
type Info struct {
	ID    string   // in the audit log, and as the flag --ID
	Name  string   // for people
	Flags []string // every spelling that selects it for `hook`
}

// Reply is the guard's answer.
type Reply struct {
	// Verdict is never Ask for a call that is unattended. Allow means no opinion,
	// and must not be encoded as an approval.
	Verdict rule.Verdict
	Message string // why the call is stopped
	Notice  string // for the user, whatever the verdict
}

// Output is a reply as the agent expects it from a process.
type Output struct {
	Stdout []byte
	Stderr string
	Exit   int
}

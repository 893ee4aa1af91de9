package hook

import (
	"os"
	"strings"

	"safety-net/core/agent"
	"safety-net/core/host/place"
)

// despiteSandbox tells the user once, at the start of a session, that the agent's sandbox
// keeps us from writing. Otherwise every call would report its failed log record and
// checkpoint, since no note of having said so can be written either.
func (x *exchange) despiteSandbox(e agent.Event, reply agent.Reply) agent.Reply {
	if !e.Sandboxed || canWriteIn(place.StateFolder(x.Host)) {
		return reply
	}
	if e.Kind != agent.SessionStart {
		reply.Notice = ""
		return reply
	}
	reply.Notice = strings.TrimSpace(reply.Notice + "\nsafety-net: the agent's sandbox keeps it from writing " +
		"its own folder. Calls are still checked, but nothing is logged or checkpointed in this session.")
	return reply
}

// canWriteIn tries, since a sandbox does not show in a folder's permissions.
func canWriteIn(folder string) bool {
	trial, err := os.MkdirTemp(folder, "trial")
	return err == nil && os.Remove(trial) == nil
}

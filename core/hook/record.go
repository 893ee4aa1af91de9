package hook

import (
	"time"

	"safety-net/core/agent"
	"safety-net/core/audit"
	"safety-net/core/guard"
	"safety-net/core/host"
)

// record logs a decision and words the reply to it.
func record(h *host.Host, d *guard.Decision) agent.Reply {
	reply := agent.Reply{Verdict: d.Verdict, Message: d.Message()}
	if folder := audit.Folder(h); folder != "" && audit.Wanted(d) {
		if err := audit.Append(folder, audit.New(d, time.Now())); err != nil {
			reply.Notice = "safety-net could not write its log: " + err.Error()
		}
	}
	return reply
}

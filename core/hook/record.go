package hook

import (
	"os"
	"strings"
	"time"

	"safety-net/core/agent"
	"safety-net/core/audit"
	"safety-net/core/guard"
	"safety-net/core/host"
	"safety-net/core/policy"
	"safety-net/core/policy/permit"
	"safety-net/core/redact"
	"safety-net/core/rule"
)

// record logs a decision and words the reply to it.
func record(h *host.Host, d *guard.Decision) agent.Reply {
	d.SpendPermit(entryOf(h))
	reply := agent.Reply{Verdict: d.Verdict}
	logged, err := appendToLog(h, d)
	if err != nil {
		reply.Notice = "safety-net could not write its log: " + redact.Printable(err.Error())
	}
	if d.Finding == nil {
		// A broken file may be all that let the call pass, so each session hears of it.
		if warning := d.ConfigWarning(); warning != "" && logged.First {
			reply.Notice = "safety-net: " + warning
		}
		return reply
	}
	notes := d.Notes()
	if d.Verdict == rule.Deny && d.Fingerprint != "" && logged.ID != "" {
		notes = append(notes, d.HowToAllow(logged.ID))
	}
	if d.Failure != nil && policy.Debugging(h) {
		reply.Notice += "\nsafety-net debug: " + redact.Excerpt(d.Failure.Error(), 2000)
	}
	reply.Message = d.Message(notes...)
	return reply
}

// entryOf tells the hook entry that has started this process from the agent's others.
func entryOf(h *host.Host) string { return h.Getenv(agent.EntryVariable) + strings.Join(os.Args, " ") }

// withOrigin adds to a record where it was made.
func withOrigin(h *host.Host, r audit.Record) audit.Record {
	r.User, r.Host = audit.Origin(h)
	if r.CallID == "" {
		r.Entry = permit.Fingerprint(entryOf(h))[:8]
	}
	return r
}

// appendToLog logs a decision, if the policy wants that. The first record of a
// session is also the occasion to drop old ones.
func appendToLog(h *host.Host, d *guard.Decision) (audit.Appended, error) {
	folder := audit.Folder(h)
	if folder == "" || !audit.Wanted(d) {
		return audit.Appended{}, nil
	}
	now := time.Now()
	logged, err := audit.Append(folder, withOrigin(h, audit.New(d, now)))
	if err != nil {
		return audit.Appended{}, err
	}
	if logged.First {
		_ = audit.Prune(folder, d.Policy, now) // `logs` tries again, and reports it
	}
	return logged, nil
}

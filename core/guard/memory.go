package guard

import (
	"cmp"
	"slices"

	"safety-net/core/agent/call"
	"safety-net/core/host"
	"safety-net/core/internal/judge"
	"safety-net/core/policy/session"
	"safety-net/core/rule"
)

// callKey is the same for a call before it runs and after, also where the agent gives it no id.
func callKey(c *call.Call) string { return cmp.Or(c.ID, c.Tool+"\x00"+c.Summary()) }

// Remember notes what the session will have had approved, or will have created, once
// the call has run. [Ended] confirms that.
func (d *Decision) Remember() error {
	if d.Verdict == rule.Deny || d.Places == nil {
		return nil
	}
	memory := session.Of(d.Places.Host, d.Call.Session)
	expected := judge.Creations(d.Trace.Steps, d.Trace.Effects, d.facts)
	if d.Verdict == rule.Ask {
		expected = append(expected, approvals(d.Findings)...)
	}
	// Where nobody can be asked, a permit is the user's answer to the question.
	if d.Permit != nil && d.Call.Unattended {
		if err := memory.Add("permit "+callKey(&d.Call), approvals(d.unpermitted.Findings)); err != nil {
			return err
		}
	}
	return memory.Expect(callKey(&d.Call), expected)
}

func approvals(findings []judge.Finding) []session.Entry {
	var entries []session.Entry
	for _, f := range findings {
		if f.Verdict == rule.Ask && f.Approval.Subject != "" && !slices.Contains(entries, f.Approval) {
			entries = append(entries, f.Approval)
		}
	}
	return entries
}

// Ended tells the guard that a call is over. If it ran, it was approved, but only if it
// also succeeded has it created what it names. Even then one of its commands may have
// failed, as in `createdb shop; psql shop`, which only the output shows.
func Ended(h *host.Host, c *call.Call, ran, succeeded bool, output func() string) error {
	return session.Of(h, c.Session).Confirm(callKey(c), func(e session.Entry) bool {
		if e.Kind == session.Created {
			return succeeded && !judge.WasThereAlready(e, output())
		}
		return succeeded || ran
	})
}

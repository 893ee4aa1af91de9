package audit

import (
	"strings"
	"time"

	"safety-net/core/guard"
	"safety-net/core/internal/secret"
)

// OfOutput describes the credentials, by name, that were found in the output of an
// allowed call. They were either masked, or else reached the model.
func OfOutput(d *guard.Decision, names []string, masked bool, now time.Time) Record {
	r := New(d, now)
	r.Rule = secret.InOutput
	if r.CallID != "" {
		r.CallID += "/output" // The call has a record of its own, of which this is no repeat.
	}
	if masked {
		r.Masked, r.Reason = names, "masked in the output: "+strings.Join(names, ", ")
	} else {
		r.Leaked, r.Reason = names, "reached the model, and should be rotated: "+strings.Join(names, ", ")
	}
	return r
}

// IsOfOutput reports whether the record is about a call's output, and not a decision.
func (r *Record) IsOfOutput() bool { return r.Rule == secret.InOutput }

package hook

import (
	"strings"
	"time"

	"safety-net/core/agent"
	"safety-net/core/audit"
	"safety-net/core/guard"
	"safety-net/core/redact"
)

// maskOutput is the reply that keeps the credentials in a tool's output from the
// model. Where the agent takes no replacement they have reached it already, and all
// that is left is to tell the user which ones to rotate.
func (x *exchange) maskOutput(e agent.Event, d *guard.Decision) agent.Reply {
	reply := e.Silence()
	if !e.Outcome.Output.Exists() {
		return reply
	}
	masker := guard.NewMasker(d.Places, d.Policy, &e.Call)
	masked, changed := e.Outcome.Output.Map(masker.Mask)
	if !changed {
		return reply
	}
	names := strings.Join(masker.Names(), ", ")
	if e.Outcome.Replaceable {
		reply.Replacement = masked
		reply.Note = "safety-net has masked credentials in this output (" + names + "). The real values are unchanged, " +
			"and the call itself was not affected. Never write a mask into a file, and do not try to see what it hides."
	} else {
		reply.Notice = "safety-net: the model has seen a credential (" + names + ") in the output of `" +
			redact.Excerpt(e.Call.Summary(), 80) + "`, which the agent does not let a hook change. Rotate it."
		reply.Note = "This output holds a credential (" + names + "). Do not repeat or use its value, " +
			"and tell the user that it should be rotated."
	}
	x.settleFor(reply)
	if folder := audit.Folder(x.Host); folder != "" {
		record := audit.OfOutput(d, masker.Names(), e.Outcome.Replaceable, time.Now())
		if _, err := audit.Append(folder, withOrigin(x.Host, record)); err != nil {
			problem := "safety-net could not write its log: " + redact.Printable(err.Error())
			reply.Notice = strings.TrimSpace(reply.Notice + "\n" + problem)
		}
	}
	return reply
}

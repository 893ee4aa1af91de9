package hook

import (
	"github.com/tidwall/gjson"

	"safety-net/core/agent"
	"safety-net/core/agent/call"
	"safety-net/core/guard"
	"safety-net/core/host"
	"safety-net/core/policy"
)

// onUnreadable answers a payload that is not a whole JSON object.
func (x *exchange) onUnreadable(cause error) agent.Reply {
	from := x.origin.Load()
	if from.kind != agent.Call {
		return agent.Reply{Kind: from.kind}
	}
	return x.conclude(failed(x.Host, unknownCall(from.sender, x.Host), cause))
}

// despite is the reply when the hook cannot finish.
func (x *exchange) despite(cause error) agent.Reply {
	from, best := x.origin.Load(), x.best.Load()
	switch {
	case from.kind != agent.Call && best == nil:
		return agent.Reply{Kind: from.kind}
	case from.kind != agent.Call:
		return *best
	case best == nil:
		return failureVerdict(from.sender, x.Host, cause)
	}
	reply := *best
	reply.Notice = "safety-net: this call may have no log record or checkpoint: " + cause.Error()
	return reply
}

// unknownCall is what is known of a call without its payload, above all whether a person can be asked.
func unknownCall(sender agent.Hook, h *host.Host) call.Call {
	event, _ := sender.Decode(h, gjson.Result{}) // the error only says that no tool is named
	return event.Call
}

// failed is the decision on a call that could not be read.
func failed(h *host.Host, c call.Call, cause error) guard.Decision {
	return guard.Failed(c, policy.Load(guard.Locate(h, c)), cause)
}

// failureVerdict is the reply when the guard itself has gone wrong. It reads no
// file, since the disk may be what is wrong, and so knows only the level that the
// environment sets.
func failureVerdict(sender agent.Hook, h *host.Host, cause error) agent.Reply {
	blind := *h
	blind.FS = host.Empty{}
	d := failed(&blind, unknownCall(sender, &blind), cause)
	return agent.Reply{Verdict: d.Verdict, Message: d.Message()}
}

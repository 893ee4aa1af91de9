package hook

import (
	"strings"
	"sync"

	"safety-net/core/agent"
	"safety-net/core/guard"
	"safety-net/core/policy"
	"safety-net/core/rule"
)

// onCall judges a call, logs it, and checkpoints what it may change.
func (x *exchange) onCall(e agent.Event, undecoded error) agent.Reply {
	if undecoded != nil {
		return x.conclude(failed(x.Host, e.Call, undecoded))
	}
	d := guard.Check(x.Host, e.Call)
	if d.Policy == nil { // it failed before it knew whether the level is strict
		d = failed(x.Host, e.Call, d.Failure)
	}
	if e.Provisional && d.Verdict != rule.Deny {
		return e.Silence()
	}
	return x.conclude(d)
}

// conclude acts on the decision about a call, and words the reply.
func (x *exchange) conclude(d guard.Decision) agent.Reply {
	x.settleFor(agent.Reply{Verdict: d.Verdict, Message: d.Message()})
	reply := record(x.Host, &d)
	x.settleFor(reply)
	if reply.Verdict != rule.Deny {
		reply.Notice = strings.TrimSpace(reply.Notice + "\n" + d.Checkpoint())
		reply.Note = strings.TrimSpace(reply.Note + "\n" + d.WayBack())
		_ = d.Remember() // At worst the user is asked the same again.
	}
	return reply
}

// onSessionStart tells the user and the model how things stand.
func (x *exchange) onSessionStart(e agent.Event) agent.Reply {
	reply := e.Silence()
	if x.SessionStart != nil {
		reply.Notice, reply.Note = x.SessionStart(x.Host, e.Call.Agent, x.Host.Path(e.Call.Dir))
	}
	return reply
}

// onPrompt hears what the user has asked for.
func (x *exchange) onPrompt(e agent.Event) agent.Reply {
	_ = guard.Prompted(x.Host, &e.Call, e.Prompt) // The next call's checkpoint reports trouble with the store.
	return e.Silence()
}

// onResult hears how a call ended. An agent that also runs Claude Code's entries
// reports each result twice, with the same id.
func (x *exchange) onResult(e agent.Event) agent.Reply {
	// Masking comes first, so that nothing slow or faulty after it lets a credential through.
	d := guard.Decision{Call: e.Call, Places: guard.Locate(x.Host, e.Call)}
	d.Policy = policy.Load(d.Places)
	reply := x.maskOutput(e, &d)
	// At worst the user is asked the same again.
	_ = guard.Ended(x.Host, &e.Call, e.Outcome.Ran(), !e.Outcome.Failed, sync.OnceValue(e.Outcome.Output.Text))
	lost := guard.RecordResult(d.Places, d.Policy, &e.Call, !e.Outcome.Ran())
	reply.Notice = strings.TrimSpace(reply.Notice + "\n" + lost)
	reply.Note = strings.TrimSpace(reply.Note + "\n" + lost)
	return reply
}

// onTurnEnd hears that the agent has finished with a prompt. It may hear so more
// than once, or, if the agent is interrupted, never.
func (x *exchange) onTurnEnd(e agent.Event) agent.Reply {
	_ = guard.TurnEnded(x.Host, &e.Call) // The next call's checkpoint reports trouble with the store.
	return e.Silence()
}

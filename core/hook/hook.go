// Package hook answers one event from an agent: it reads the payload, has the
// agent's module decode it, handles the event, and writes the reply.
//
// Whatever goes wrong, the agent gets a reply in its own format. For a tool call
// that is the failure verdict, or the real one if it is known by then. For any
// other event it is silence, so that the agent's work goes on unchanged.
package hook

import (
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"safety-net/core/agent"
	"safety-net/core/host"
	"safety-net/core/rule"
	"safety-net/core/support/background"
)

const (
	// Deadline is when a hook that is stuck, on a dead disk say, answers anyway.
	// It is well inside the 30 seconds after which some agents run the call.
	Deadline = 15 * time.Second

	// exitBlocked is the status that agents take for a refusal.
	exitBlocked = 2
)

// Process is what a hook is started with.
type Process struct {
	Host           *host.Host
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Registered is the kind of event that the hook's entry says it is for. An
	// entry for reports never gives a verdict, whatever it is sent.
	Registered agent.Kind
	// Watch is handed a function to call at the deadline, which answers at once
	// and returns the exit status. The event itself stays on its own goroutine.
	Watch func(giveUp func() int)
	// Agents is all that may send a payload, also to another's entry.
	Agents []agent.Agent
	Guests []agent.Guest
	// SessionStart, if set, says what to tell the user and the model.
	SessionStart func(h *host.Host, agentID, dir string) (forUser, forModel string)
}

// exchange is one payload and its reply. The goroutine that handles the event
// publishes what it has learnt so far, for the one that answers at the deadline.
type exchange struct {
	Process
	origin atomic.Pointer[origin]
	best   atomic.Pointer[agent.Reply] // the reply to give if the hook cannot finish

	responded sync.Once
	status    int
}

// origin is who sent the payload, and on what occasion.
type origin struct {
	sender agent.Hook
	kind   agent.Kind
}

// Run answers the event on standard input, and returns the exit status.
func Run(entry agent.Hook, p Process) int {
	x := &exchange{Process: p}
	x.origin.Store(&origin{entry, p.Registered})
	if p.Watch != nil {
		p.Watch(func() int { return x.giveUp(errors.New("it took too long")) })
	}
	var reply agent.Reply
	if cause := background.Try(func() { reply = x.answer(entry) }); cause != nil {
		return x.giveUp(fmt.Errorf("internal error: %v", cause))
	}
	return x.respond(func() agent.Reply { return reply })
}

func (x *exchange) answer(entry agent.Hook) agent.Reply {
	payload, unreadable := readPayload(x.Stdin)
	sender := x.senderOf(payload.Map(), entry)
	kind := sender.Kind(payload)
	// An unreadable payload is believed only if it says that it is a report.
	if kind == agent.Call || unreadable != nil && !kind.IsReport() {
		kind = x.Registered
	}
	x.origin.Store(&origin{sender, kind})
	if unreadable != nil {
		return x.onUnreadable(unreadable)
	}
	event, undecoded := sender.Decode(x.Host, payload)
	event.Kind = kind
	switch kind {
	case agent.Call:
		return x.despiteSandbox(event, x.onCall(event, undecoded))
	case agent.SessionStart:
		return x.despiteSandbox(event, x.onSessionStart(event))
	case agent.Prompt:
		return x.onPrompt(event)
	case agent.Result:
		return x.onResult(event) // an input that cannot be decoded leaves the output worth reading
	case agent.TurnEnd:
		return x.onTurnEnd(event)
	}
	return event.Silence()
}

// senderOf is the agent whose entry was run, unless the payload is plainly another's.
func (x *exchange) senderOf(fields agent.Fields, entry agent.Hook) agent.Hook {
	for _, guest := range x.Guests {
		if guest.Visits(entry.Info().ID, fields) {
			return guest
		}
	}
	if named, ok := entry.(agent.Agent); ok && !named.Sent(fields) {
		for _, other := range x.Agents {
			if other.Sent(fields) {
				return other
			}
		}
	}
	return entry
}

// settleFor sets the reply to give if the rest of the work panics or is too slow.
func (x *exchange) settleFor(reply agent.Reply) { x.best.Store(&reply) }

// giveUp responds when the hook cannot finish.
func (x *exchange) giveUp(cause error) int {
	return x.respond(func() agent.Reply { return x.despite(cause) })
}

// respond gives the first reply that comes, and returns its exit status. If not
// even that can be made, the status alone stops a call.
func (x *exchange) respond(reply func() agent.Reply) int {
	x.responded.Do(func() {
		cause := background.Try(func() { x.status = x.write(reply()) })
		if cause != nil && x.origin.Load().kind == agent.Call {
			_, _ = fmt.Fprintf(x.Stderr, "safety-net could not check this call: internal error: %v", cause)
			x.status = exitBlocked
		}
	})
	return x.status
}

func (x *exchange) write(reply agent.Reply) int {
	sender := x.origin.Load().sender
	output := sender.Encode(sender.Info().Features.Fit(reply))
	if output.Stderr != "" {
		_, _ = io.WriteString(x.Stderr, output.Stderr) // the verdict does not depend on it
	}
	if len(output.Stdout) == 0 {
		return output.Exit
	}
	if _, err := x.Stdout.Write(output.Stdout); err != nil && reply.Verdict != rule.Allow {
		_, _ = io.WriteString(x.Stderr, reply.Message)
		return exitBlocked
	}
	return output.Exit
}

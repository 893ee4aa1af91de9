// Package hook answers one call from an agent: decode, check, checkpoint, log,
// encode. Whatever goes wrong, the agent gets a verdict in its own format.
package hook

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/tidwall/gjson"

	"safety-net/core/agent"
	"safety-net/core/agent/call"
	"safety-net/core/guard"
	"safety-net/core/host"
	"safety-net/core/policy"
	"safety-net/core/rule"
	"safety-net/core/support/background"
)

const (
	maxPayload = 64 << 20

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
	// Watch is handed a function to call at the deadline, which answers at once
	// and returns the exit status. The call itself stays on its own goroutine.
	Watch func(giveUp func() int)
	// Agents is all that may send a payload, also to another's entry.
	Agents []agent.Agent
	// SessionStart, if set, says what to tell the user and the model.
	SessionStart func(h *host.Host, agentID, dir string) (forUser, forModel string)
}

// exchange is one payload and its reply.
type exchange struct {
	Process
	sender atomic.Pointer[agent.Hook]
	best   atomic.Pointer[agent.Reply] // the reply to give if time runs out

	responded sync.Once
	status    int
}

// Run answers the call on standard input, and returns the exit status.
func Run(a agent.Hook, p Process) int {
	x := &exchange{Process: p}
	x.sender.Store(&a)
	if p.Watch != nil {
		p.Watch(x.giveUp)
	}
	reply := x.answer(a)
	return x.respond(func() agent.Reply { return reply })
}

func (x *exchange) giveUp() int {
	return x.respond(func() agent.Reply { return x.despite(errors.New("it took too long")) })
}

// despite is the reply when the hook cannot finish: the verdict if there is one
// by now, or else the failure verdict.
func (x *exchange) despite(cause error) agent.Reply {
	known := x.best.Load()
	if known == nil {
		return failure(*x.sender.Load(), x.Host, cause)
	}
	reply := *known
	reply.Notice = "safety-net: this call may have no log record or checkpoint: " + cause.Error()
	return reply
}

// respond gives the first reply that comes, and returns its exit status.
func (x *exchange) respond(reply func() agent.Reply) int {
	x.responded.Do(func() {
		if cause := background.Try(func() { x.status = x.write(reply()) }); cause != nil {
			_, _ = fmt.Fprintf(x.Stderr, "safety-net could not check this call: internal error: %v", cause)
			x.status = exitBlocked
		}
	})
	return x.status
}

func (x *exchange) write(reply agent.Reply) int {
	output := (*x.sender.Load()).Encode(reply)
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

func (x *exchange) answer(entry agent.Hook) (reply agent.Reply) {
	defer func() {
		if cause := recover(); cause != nil {
			reply = x.despite(fmt.Errorf("internal error: %v", cause))
		}
	}()
	payload, unreadable := read(x.Stdin)
	a := senderOf(payload.Map(), entry, x.Agents)
	x.sender.Store(&a)
	c, err := a.Decode(x.Host, payload)
	var d guard.Decision
	switch {
	case unreadable != nil:
		d = failed(x.Host, c, unreadable)
	case errors.Is(err, agent.ErrNotACall):
		return agent.Reply{}
	case errors.Is(err, agent.ErrSessionStart):
		return x.greet(c)
	case err != nil:
		d = failed(x.Host, c, err)
	default:
		if d = guard.Check(x.Host, c); d.Policy == nil { // it failed before it knew whether the level is strict
			d = failed(x.Host, c, d.Failure)
		}
	}
	x.best.Store(&agent.Reply{Verdict: d.Verdict, Message: d.Message()})
	reply = record(x.Host, &d)
	known := reply
	x.best.Store(&known)
	if reply.Verdict != rule.Deny {
		reply.Notice = strings.TrimSpace(reply.Notice + "\n" + d.Checkpoint())
	}
	return reply
}

// senderOf is the agent whose entry was run, unless the payload is plainly another's.
func senderOf(fields agent.Fields, entry agent.Hook, agents []agent.Agent) agent.Hook {
	if named, ok := entry.(agent.Agent); ok && !named.Sent(fields) {
		for _, other := range agents {
			if other.Sent(fields) {
				return other
			}
		}
	}
	return entry
}

func (x *exchange) greet(c call.Call) agent.Reply {
	x.best.Store(&agent.Reply{Start: true})
	reply := agent.Reply{Start: true}
	if x.SessionStart != nil {
		reply.Notice, reply.Context = x.SessionStart(x.Host, c.Agent, x.Host.Path(c.Dir))
	}
	return reply
}

func read(stdin io.Reader) (gjson.Result, error) {
	data, err := readPastLimit(stdin)
	// Nothing else holds data, so ten megabytes of it need not be copied.
	text := strings.TrimPrefix(unsafe.String(unsafe.SliceData(data), len(data)), "\uFEFF") // PowerShell adds one to what it pipes
	switch {
	case err != nil:
		return gjson.Result{}, fmt.Errorf("the agent's payload cannot be read: %w", err)
	case len(data) > maxPayload:
		return gjson.Result{}, errors.New("the agent's payload is larger than 64 MiB")
	case strings.TrimSpace(text) == "":
		return gjson.Result{}, errors.New("the agent's payload is empty")
	}
	return agent.ParseObject(text)
}

// readPastLimit reads at most one byte more than a payload may have. A large one
// gets all its room at once, which is free until used; growing would double it.
func readPastLimit(stdin io.Reader) ([]byte, error) {
	const usual = 1 << 20
	start, err := io.ReadAll(io.LimitReader(stdin, usual))
	if err != nil || len(start) < usual {
		return start, err
	}
	all := bytes.NewBuffer(append(make([]byte, 0, maxPayload+1+bytes.MinRead), start...))
	_, err = all.ReadFrom(io.LimitReader(stdin, maxPayload+1-usual))
	return all.Bytes(), err
}

// failed is the decision on a call that could not be read.
func failed(h *host.Host, c call.Call, cause error) guard.Decision {
	return guard.Failed(c, policy.Load(guard.Locate(h, c)), cause)
}

// failure is the reply when the guard itself has gone wrong. It reads no file,
// since the disk may be what is wrong, and so knows only the level that the
// environment sets.
func failure(a agent.Hook, h *host.Host, cause error) agent.Reply {
	blind := *h
	blind.FS = host.Empty{}
	c, _ := a.Decode(&blind, gjson.Result{}) // only for whether a person can be asked
	d := failed(&blind, c, cause)
	return agent.Reply{Verdict: d.Verdict, Message: d.Message()}
}

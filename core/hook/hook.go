// Package hook answers one call from an agent: decode, check, checkpoint, log,
// encode. Whatever goes wrong, the agent gets a verdict in its own format.
package hook

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"safety-net/core/agent"
	"safety-net/core/call"
	"safety-net/core/guard"
	"safety-net/core/host"
	"safety-net/core/policy"
	"safety-net/core/rule"
)

const (
	maxPayload = 64 << 20
	maxNesting = 1000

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
	// Timeout fires when the hook must answer.
	Timeout <-chan time.Time
}

// Run answers the call on standard input, and returns the exit status.
func Run(a agent.Hook, p Process) int {
	var best atomic.Pointer[agent.Reply] // the reply to give if time runs out
	done := make(chan agent.Reply, 1)
	go func() { done <- answer(a, p, &best) }()
	var reply agent.Reply
	select {
	case reply = <-done:
	case <-p.Timeout:
		if known := best.Load(); known != nil {
			reply = *known
		} else {
			reply = failure(a, p.Host, errors.New("it took too long"))
		}
	}
	output := a.Encode(reply)
	_, _ = io.WriteString(p.Stderr, output.Stderr) // the verdict does not depend on it
	if len(output.Stdout) == 0 {
		return output.Exit
	}
	if _, err := p.Stdout.Write(output.Stdout); err != nil && reply.Verdict != rule.Allow {
		_, _ = io.WriteString(p.Stderr, reply.Message)
		return exitBlocked
	}
	return output.Exit
}

func answer(a agent.Hook, p Process, best *atomic.Pointer[agent.Reply]) (reply agent.Reply) {
	defer func() {
		if cause := recover(); cause == nil {
			return
		} else if known := best.Load(); known != nil {
			reply = *known
			reply.Notice = fmt.Sprintf("safety-net: internal error: %v", cause)
		} else {
			reply = failure(a, p.Host, fmt.Errorf("internal error: %v", cause))
		}
	}()
	payload, unreadable := read(p.Stdin)
	c, err := a.Decode(p.Host, payload)
	var d guard.Decision
	switch {
	case unreadable != nil:
		d = failed(p.Host, c, unreadable)
	case errors.Is(err, agent.ErrNotACall):
		return agent.Reply{}
	case err != nil:
		d = failed(p.Host, c, err)
	default:
		d = guard.Check(p.Host, c)
	}
	best.Store(&agent.Reply{Verdict: d.Verdict, Message: d.Message()})
	reply = record(p.Host, &d)
	known := reply
	best.Store(&known)
	if reply.Verdict != rule.Deny {
		reply.Notice = strings.TrimSpace(reply.Notice + "\n" + takeCheckpoint(p.Host, &d))
	}
	return reply
}

func read(stdin io.Reader) (gjson.Result, error) {
	data, err := io.ReadAll(io.LimitReader(stdin, maxPayload+1))
	text := strings.TrimPrefix(string(data), "\uFEFF") // PowerShell adds one to what it pipes
	switch {
	case err != nil:
		return gjson.Result{}, fmt.Errorf("the agent's payload cannot be read: %w", err)
	case len(data) > maxPayload:
		return gjson.Result{}, errors.New("the agent's payload is larger than 64 MiB")
	case strings.TrimSpace(text) == "":
		return gjson.Result{}, errors.New("the agent's payload is empty")
	case nestsTooDeep(text):
		return gjson.Result{}, errors.New("the agent's payload nests more than 1,000 levels deep")
	case !gjson.Valid(text) || !gjson.Parse(text).IsObject():
		return gjson.Result{}, errors.New("the agent's payload is not a complete JSON object")
	}
	return gjson.Parse(text), nil
}

// nestsTooDeep guards the stack, whose overflow cannot be recovered from.
func nestsTooDeep(text string) bool {
	depth, inString := 0, false
	for i := 0; i < len(text) && depth <= maxNesting; i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		}
	}
	return depth > maxNesting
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

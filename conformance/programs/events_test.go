//go:build linux

package programs_test

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"safety-net/agents/all"
	"safety-net/core/agent"
	"safety-net/core/host"
	"safety-net/core/support/word"
)

// seen is what an agent's module made of one payload.
type seen struct {
	Kind                            string
	Session, ID, Tool, Summary, Dir string
	Prompt, Text                    string
	Failed, Replaceable             bool
	Payload                         json.RawMessage
}

const (
	// witnessLog is the variable that makes this test program a stand-in for the hook.
	witnessLog = "SAFETY_NET_WITNESS"
	mask       = "masked-by-the-witness"
)

func noteAt(kind agent.Kind) string { return "note-at-the-" + kind.String() }

// witness stands in for the hook. It logs each event as the agent's module decodes
// it, and uses all that a reply can carry: a note, and a mask for the secret.
func witness(log string) error {
	payload, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	a := agentWithFlag(os.Args[len(os.Args)-1])
	e, _ := a.Decode(host.Current(), gjson.ParseBytes(payload)) // the test then misses the tool
	c, outcome := e.Call, e.Outcome
	line := agent.JSON(seen{
		e.Kind.String(), c.Session, c.ID, c.Tool, c.Summary(), c.Dir,
		e.Prompt, outcome.Output.Text(), outcome.Failed, outcome.Replaceable, payload,
	})
	file, err := os.OpenFile(log, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := fmt.Fprintln(file, line); err != nil {
		return err
	}
	reply := e.Silence()
	reply.Note = noteAt(e.Kind)
	masked, changed := outcome.Output.Map(strings.NewReplacer(secretValue, mask).Replace)
	if changed && outcome.Replaceable {
		reply.Replacement = masked
	}
	_, err = os.Stdout.Write(a.Encode(a.Info().Features.Fit(reply)).Stdout)
	return err
}

func agentWithFlag(flag string) agent.Agent {
	agents := all.Agents()
	return agents[slices.IndexFunc(agents, func(a agent.Agent) bool { return a.Info().Flags[0] == flag })]
}

// witnessed makes a session whose installed entries start [witness].
func witnessed(t *testing.T, d driver) *session {
	s := start(t, d)
	self, err := os.Executable()
	s.Must(err)
	s.Must(os.Remove(s.Path(".cc-safety-net/bin/safety-net-hook")))
	command := word.Quote("env", witnessLog+"="+s.Path("seen.jsonl"), self)
	s.Write(".cc-safety-net/bin/safety-net-hook", "#!/bin/sh\nexec "+command+" \"$@\"\n")
	return s
}

// saw lists the events of a kind. Some agents do not wait for a hook, so it gives
// the wanted number some time to arrive.
func (s *session) saw(kind agent.Kind, wanted int) []seen {
	for waited := time.Duration(0); ; waited += 100 * time.Millisecond {
		var events []seen
		for line := range strings.Lines(s.Read("seen.jsonl")) {
			var event seen
			if json.Unmarshal([]byte(line), &event) == nil && event.Kind == kind.String() {
				events = append(events, event)
			}
		}
		if len(events) >= wanted || waited > 3*time.Second {
			return events
		}
		time.Sleep(100 * time.Millisecond)
	}
}

func TestEventsArriveAndRepliesReachTheModel(t *testing.T) {
	for _, d := range drivers {
		t.Run(d.name, func(t *testing.T) {
			s := witnessed(t, d)
			features := agentWithFlag(d.flag).Info().Features
			s.Write("app/notes.txt", "read "+secretValue+"\n")
			s.prompt("the first task", d.shell("echo plain"), d.shell("cat deploy.key"), d.read(s.Project+"/notes.txt"))
			s.prompt("the second task", d.shell("echo broken; exit 3"), d.read(s.Project+"/missing.txt"))

			s.expectTurns(features)
			s.expectResults()
			sent := s.model.everSent()
			if features.Replaces != agent.ReplacesNothing {
				if strings.Contains(sent, secretValue) || !strings.Contains(sent, "read "+mask) {
					t.Error("the model was not sent the replaced output, and that alone")
				}
			}
			for _, kind := range features.Notes {
				if kind != agent.SessionStart && !strings.Contains(sent, noteAt(kind)) {
					t.Errorf("the model never heard the note at a %s", kind)
				}
			}
			if warnings := s.status().Warnings; len(warnings) > 0 {
				t.Errorf("doctor warns: %v", warnings)
			}
		})
	}
}

// A search has an output of another shape. Grok's is a list of bytes.
func TestTheOutputOfASearchIsReplaced(t *testing.T) {
	for name, tool := range map[string]string{"claude-code": "Grep", "grok-build": "grep"} {
		t.Run(name, func(t *testing.T) {
			d := driverNamed(name)
			if d.permit != nil {
				d.permit = []string{"--allowedTools", tool}
			}
			s := witnessed(t, d)
			s.Write("app/notes.txt", "found "+secretValue+"\n")
			heard := s.prompt("search", toolCall{tool, object{"pattern", "found", "output_mode", "content"}})
			if strings.Contains(heard, secretValue) || !strings.Contains(heard, "found "+mask) {
				t.Errorf("the hook saw %s", s.Read("seen.jsonl"))
			}
		})
	}
}

// expectTurns checks the prompts and the ends of turns, and that all is one session in the project.
func (s *session) expectTurns(features agent.Features) {
	s.T.Helper()
	events := slices.Concat(s.saw(agent.Call, 1), s.saw(agent.Result, 1))
	if features.Prompts && !slices.Contains(s.omits, noPrompts) {
		prompts := s.saw(agent.Prompt, 2)
		if len(prompts) != 2 || !strings.Contains(prompts[0].Prompt, "the first task") ||
			!strings.Contains(prompts[1].Prompt, "the second task") {
			s.T.Errorf("the prompts were %s", agent.JSON(prompts))
		}
		events = append(events, prompts...)
	}
	if features.TurnEnds && !slices.Contains(s.omits, noTurnEnds) {
		ends := s.saw(agent.TurnEnd, 2)
		if len(ends) < 2 {
			s.T.Errorf("%d turns ended", len(ends))
		}
		events = append(events, ends...)
	}
	for _, event := range events {
		isAnother := s.resume != nil && event.Session != events[0].Session
		if event.Session == "" || isAnother || event.Dir != s.Project {
			s.T.Errorf("a %s is in the session %q, in %s", event.Kind, event.Session, event.Dir)
		}
	}
}

// expectResults checks that each result repeats its call, and says how it ended.
func (s *session) expectResults() {
	s.T.Helper()
	type ending struct {
		printed string
		failed  bool
	}
	hasStatus := !slices.Contains(s.omits, noExitStatus)
	wanted := []ending{{"plain", false}, {secretValue, false}, {"read " + secretValue, false}}
	if !slices.Contains(s.omits, noFailures) {
		wanted = append(wanted, ending{"broken", hasStatus}, ending{"", hasStatus})
	}
	calls, results := s.saw(agent.Call, len(wanted)), s.saw(agent.Result, len(wanted))
	if len(results) != len(wanted) || len(calls) < len(wanted) {
		s.T.Fatalf("%d calls had these results: %s", len(calls), agent.JSON(results))
	}
	for i, want := range wanted {
		c, r := calls[i], results[i]
		if r.Tool != c.Tool || r.ID != c.ID || r.Summary != c.Summary || r.Summary == "" {
			s.T.Errorf("the call %s has the result %s", agent.JSON(c), agent.JSON(r))
		}
		if r.Failed != want.failed || r.Text == "" || !strings.Contains(r.Text, want.printed) {
			s.T.Errorf("want %+v, got %s", want, agent.JSON(r))
		}
	}
}

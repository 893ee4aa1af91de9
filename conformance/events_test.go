package conformance_test

import (
	"io"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"safety-net/agents/all"
	"safety-net/core/agent"
	"safety-net/core/agent/call"
	"safety-net/core/guard"
	"safety-net/core/hook"
	"safety-net/core/rule"
	"safety-net/installer"
)

// reportsOf lists the reports that an agent declares.
func reportsOf(a agent.Agent) []agent.Kind {
	f := a.Info().Features
	sends := map[agent.Kind]bool{agent.Prompt: f.Prompts, agent.Result: f.Results, agent.TurnEnd: f.TurnEnds}
	kinds := []agent.Kind{agent.Prompt, agent.Result, agent.TurnEnd}
	return slices.DeleteFunc(kinds, func(kind agent.Kind) bool { return !sends[kind] })
}

func silence(a agent.Agent, kind agent.Kind) string {
	return string(a.Encode(agent.Reply{Kind: kind}).Stdout)
}

func TestAnUnreadableReportChangesNothing(t *testing.T) {
	forEachAgent(t, func(t *testing.T, a agent.Agent) {
		refusable := a.Payload("/", "rm -rf /").String()
		for _, kind := range reportsOf(a) {
			for _, payload := range []string{"", "not JSON", "[]", "{}", strings.Repeat(`{"a":`, 5000), refusable} {
				var output strings.Builder
				exit := hook.Run(a, hook.Process{
					Host: inMemory(), Stdin: strings.NewReader(payload), Stdout: &output, Stderr: &output,
					Agents: all.Agents(), Registered: kind,
				})
				if exit != 0 || output.String() != silence(a, kind) {
					t.Errorf("%.40q as a %s got status %d and %q", payload, kind, exit, &output)
				}
			}
		}
		// Without the entry's option, a report that is cut short still says what it is.
		for _, s := range samples(t, a) {
			kind := a.Kind(gjson.Parse(s.payload))
			stdout, exit := answer(a, strings.TrimSuffix(strings.TrimSpace(s.payload), "}"))
			if kind.IsReport() && (exit != 0 || stdout != silence(a, kind)) {
				t.Errorf("%s, cut short, got status %d and %q", s.name, exit, stdout)
			}
		}
	})
}

func TestAReportThatNeverArrivesChangesNothing(t *testing.T) {
	forEachAgent(t, func(t *testing.T, a agent.Agent) {
		stdin, writer := io.Pipe()
		defer func() { _ = writer.Close() }() // closing a pipe cannot fail
		var output strings.Builder
		watched := make(chan func() int)
		go hook.Run(a, hook.Process{
			Host: inMemory(), Stdin: stdin, Stdout: &output, Stderr: &output, Registered: agent.Result,
			Watch: func(giveUp func() int) { watched <- giveUp },
		})
		if exit := (<-watched)(); exit != 0 || output.String() != silence(a, agent.Result) {
			t.Errorf("status %d and %q", exit, &output)
		}
	})
}

func TestAgentsSendAndRegisterWhatTheyDeclare(t *testing.T) {
	forEachAgent(t, func(t *testing.T, a agent.Agent) {
		m := newMachine(t, a)
		for _, kind := range reportsOf(a) {
			isKind := func(s sample) bool { return a.Kind(gjson.Parse(s.payload)) == kind }
			if !slices.ContainsFunc(samples(t, a), isKind) {
				t.Errorf("there is no payload of a %s", kind)
			}
			registers := func(e agent.Entry) bool { return strings.Contains(e.Handler.String(), kind.Option()) }
			if entries := m.setup().Settings.Entries; entries != nil && !slices.ContainsFunc(entries, registers) {
				t.Errorf("there is no entry for a %s", kind)
			}
		}
		for _, entry := range m.setup().Settings.Entries {
			text := entry.Handler.String()
			if entry.Report != "" && regexp.MustCompile("onFailure|failClosed").MatchString(text) {
				t.Errorf("a failure of %s would block", text)
			}
		}
		c, _ := decodeCall(a, inMemory(), gjson.Parse(a.Payload("/", "ls").String()))
		if c.Unattended == a.Info().Features.Asks {
			t.Errorf("it declares %+v, and unattended is %t", a.Info().Features, c.Unattended)
		}
	})
}

func TestAReplacementKeepsTheShapeOfTheOutput(t *testing.T) {
	forEachAgent(t, func(t *testing.T, a agent.Agent) {
		for _, s := range samples(t, a) {
			e, _ := a.Decode(inMemory(), gjson.Parse(s.payload))
			if !e.Outcome.Replaceable {
				continue
			}
			reply := e.Silence()
			marked, changed := e.Outcome.Output.Map(func(text string) string { return "<" + text })
			restored, _ := marked.Map(func(text string) string { return text[1:] })
			original := gjson.Parse(e.Outcome.Output.JSON).Value()
			if !changed || !reflect.DeepEqual(gjson.Parse(restored.JSON).Value(), original) {
				t.Errorf("%s came back as %s", s.name, restored.JSON)
			}
			reply.Replacement, _ = marked.Map(func(string) string { return "the-mask" })
			stdout := string(a.Encode(a.Info().Features.Fit(reply)).Stdout)
			if !gjson.Valid(stdout) || !strings.Contains(stdout, "the-mask") {
				t.Errorf("%s is answered with %q", s.name, stdout)
			}
		}
	})
}

func TestPromptsOffIsNotUnattended(t *testing.T) {
	for _, test := range []struct {
		agent, mode string
		off         bool
	}{
		{"claude-code", "bypassPermissions", true}, {"claude-code", "acceptEdits", false},
		{"qwen-code", "yolo", true}, {"qwen-code", "auto_edit", false},
	} {
		a := agentNamed(test.agent)
		payload := append(a.Payload("/", "ls"), "permission_mode", test.mode)
		if c, _ := decodeCall(a, inMemory(), gjson.Parse(payload.String())); c.PromptsOff != test.off || c.Unattended {
			t.Errorf("%+v gives %+v", test, c)
		}
	}
}

// withoutReports is an agent whose installation lacks the entries for reports.
type withoutReports struct{ agent.Agent }

func (a withoutReports) Setup(s agent.Site) agent.Setup {
	setup := a.Agent.Setup(s)
	isReport := func(e agent.Entry) bool { return e.Report != "" }
	setup.Settings.Entries = slices.DeleteFunc(setup.Settings.Entries, isReport)
	return setup
}

func TestUpdateAddsTheReports(t *testing.T) {
	forEachWithSettings(t, func(t *testing.T, a agent.Agent, s agent.Settings) {
		m, file := withSettings(t, withoutReports{a}, awkwardFiles(s)["CRLF"])
		if s.Positional { // the stand-in for the user approves the first group
			m.Write(file, "{}\n")
		}
		before := m.snapshot()
		m.must(m.Install)
		m.approveInCodex()
		m.agent = a
		status := m.status()
		if status.State != installer.Active || len(status.Warnings) != 1 ||
			!strings.HasSuffix(status.Warnings[0].Fix, " update") {
			t.Errorf("before the update: %+v", status)
		}
		result := m.must(m.Update)
		said := strings.Join(result.Notes, "\n")
		asksForApproval := strings.Contains(said, "PostToolUse, Stop until you approve")
		if m.status().State != installer.Active || asksForApproval != s.Positional {
			t.Errorf("the update said %q, and left %+v", said, m.status())
		}
		m.approveInCodex()
		if status := m.status(); len(status.Warnings) > 0 || !strings.Contains(m.Read(file), agent.Result.Option()) {
			t.Errorf("after the update: %+v", status)
		}
		m.must(m.Uninstall)
		if approvals, ok := m.snapshot()["/.codex/config.toml"]; ok {
			before["/.codex/config.toml"] = approvals
		}
		m.expectUnchanged("after uninstalling", before)
	})
}

func TestTheEntriesForReportsAreProtected(t *testing.T) {
	forEachWithSettings(t, func(t *testing.T, a agent.Agent, s agent.Settings) {
		m := newMachine(t, a)
		m.must(m.Install)
		edits := [][2]string{{agent.Result.Option(), agent.Prompt.Option()}}
		for _, entry := range s.Entries {
			if entry.Report != "" {
				edits = append(edits, [2]string{`"` + entry.Report + `"`, `"Unused"`})
			}
		}
		for _, edit := range edits {
			file := call.File{Action: call.Edit, Path: m.status().Path, Old: edit[0], New: edit[1]}
			d := guard.Check(m.Site.Host, call.Call{Dir: m.Project, Files: []call.File{file}})
			guarded := false
			for _, f := range d.Findings {
				guarded = guarded || f.Verdict != rule.Allow && strings.HasPrefix(f.Rule.ID, "guard.")
			}
			if !guarded {
				t.Errorf("%s can be changed without consent", edit[0])
			}
		}
	})
}

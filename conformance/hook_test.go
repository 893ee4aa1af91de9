package conformance_test

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"safety-net/agents/all"
	"safety-net/core/agent"
	"safety-net/core/agent/call"
	"safety-net/core/guard"
	"safety-net/core/hook"
	"safety-net/core/host"
	"safety-net/core/host/hosttest"
	"safety-net/core/rule"
)

func testdata(a agent.Agent) string {
	return "../agents/" + path.Base(reflect.TypeOf(a).PkgPath()) + "/testdata/"
}

type sample struct{ name, payload string }

// samples is an agent's payloads, moved to the project of package hosttest.
func samples(t testing.TB, a agent.Agent) []sample {
	var found []sample
	names, _ := filepath.Glob(testdata(a) + "*.json")
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		found = append(found, sample{filepath.Base(name), strings.ReplaceAll(string(data), "/home/user/app", hosttest.Project)})
	}
	if len(found) == 0 {
		t.Fatalf("%s holds no payloads", testdata(a))
	}
	return found
}

// inMemory keeps no log and no checkpoints, which would be written to the real disk.
func inMemory() *host.Host {
	files := hosttest.Files{"~/.cc-safety-net/policy.json": `{"version": 1, "checkpoints": {"enabled": false}}`}
	return hosttest.Linux(files, "PWD="+hosttest.Project, "CC_SAFETY_NET_AUDIT_HOME=off")
}

func answer(entry agent.Agent, payload string) (stdout string, exit int) {
	var out strings.Builder
	exit = hook.Run(entry, hook.Process{
		Host: inMemory(), Stdin: strings.NewReader(payload), Stdout: &out, Stderr: &strings.Builder{},
		Agents: all.Agents(), Guests: all.Guests(),
	})
	return out.String(), exit
}

// decodeCall gives no call for any other event.
func decodeCall(a agent.Agent, h *host.Host, payload gjson.Result) (call.Call, error) {
	e, err := a.Decode(h, payload)
	if e.Kind != agent.Call {
		return call.Call{Agent: e.Call.Agent}, errors.New("not a call")
	}
	return e.Call, err
}

func describe(e agent.Event, err error) string {
	switch {
	case err != nil:
		return err.Error()
	case e.Kind == agent.Call:
		return describeCall(e.Call)
	case e.Kind == agent.Prompt:
		return fmt.Sprintf("prompt %q", e.Prompt)
	case e.Kind == agent.Result:
		o := e.Outcome
		return fmt.Sprintf("result of %s: %q, failed %t, replaceable %t", describeCall(e.Call), o.Output.Text(), o.Failed, o.Replaceable)
	}
	return e.Kind.String()
}

func describeCall(c call.Call) string {
	parts := []string{c.Tool + " in " + strings.Replace(c.Dir, hosttest.Project, "$APP", 1)}
	for _, script := range c.Scripts {
		parts = append(parts, fmt.Sprintf("%s %q", []string{"shell", "powershell", "cmd", "sql"}[script.Dialect], script.Source()))
	}
	for _, f := range c.Files {
		action := []string{"read", "list", "search", "write", "edit", "delete", "delete tree", "move", "upload"}[f.Action]
		parts = append(parts, strings.TrimSpace(action+" "+strings.Replace(f.Path, hosttest.Project, "$APP", 1)+" "+f.To+f.Glob))
	}
	return strings.Join(parts, "; ")
}

// Each agent's protocol.txt says what its payloads mean and how it is answered.
// It is checked against the agent's documentation when it changes.
func TestProtocol(t *testing.T) {
	forEachAgent(t, func(t *testing.T, a agent.Agent) {
		var got strings.Builder
		for _, s := range samples(t, a) {
			fmt.Fprintf(&got, "%s: %s\n", s.name, describe(a.Decode(inMemory(), gjson.Parse(s.payload))))
		}
		got.WriteString("\n")
		show := func(name string, r agent.Reply) {
			output := a.Encode(a.Info().Features.Fit(r))
			if output.Stderr != "" {
				output.Stdout = append(output.Stdout, "on stderr: "+output.Stderr...)
			}
			if output.Exit != 0 {
				name += fmt.Sprint(", with status ", output.Exit)
			}
			fmt.Fprintf(&got, "%s: %s\n", name, cmp.Or(strings.TrimSpace(string(output.Stdout)), "silence"))
		}
		show("allow", agent.Reply{})
		show("notice", agent.Reply{Notice: "N"})
		if c, _ := decodeCall(a, inMemory(), gjson.Parse(a.Payload(hosttest.Project, "ls").String())); c.Unattended {
			got.WriteString("ask: becomes deny\n")
		} else {
			show("ask", agent.Reply{Verdict: rule.Ask, Message: "R"})
		}
		show("deny", agent.Reply{Verdict: rule.Deny, Message: "R"})
		show("start", agent.Reply{Kind: agent.SessionStart, Notice: "for the user", Note: "for the model"})
		show("note", agent.Reply{Note: "M"})
		for _, kind := range reportsOf(a) {
			show(kind.String(), agent.Reply{Kind: kind})
			show(kind.String()+" with notice and note", agent.Reply{Kind: kind, Notice: "N", Note: "M"})
		}
		show("failure with note", agent.Reply{Kind: agent.Result, Failed: true, Note: "M"})
		show("replacement", agent.Reply{Kind: agent.Result, Replacement: agent.ToolOutput{JSON: `"O"`}})

		name := testdata(a) + "protocol.txt"
		if *update {
			if err := os.WriteFile(name, []byte(got.String()), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if want, _ := os.ReadFile(name); got.String() != strings.ReplaceAll(string(want), "\r\n", "\n") {
			t.Errorf("%s should hold:\n%s", name, &got)
		}
	})
}

// verdictIn reads a reply to a payload. It is -1 for one that fits no verdict.
func verdictIn(a agent.Agent, entry agent.Agent, payload string) int {
	stdout, exit := answer(entry, payload)
	if exit == 0 && stdout == string(a.Encode(agent.Reply{}).Stdout) {
		return int(rule.Allow)
	}
	for _, verdict := range []rule.Verdict{rule.Deny, rule.Ask} {
		model := a.Encode(agent.Reply{Verdict: verdict, Message: "the-reason"})
		if opening, _, _ := strings.Cut(string(model.Stdout), "the-reason"); exit == model.Exit && strings.HasPrefix(stdout, opening) && gjson.Valid(stdout) {
			return int(verdict)
		}
	}
	return -1
}

func expect(t *testing.T, a agent.Agent, payload string, want rule.Verdict) {
	t.Helper()
	if c, _ := decodeCall(a, inMemory(), gjson.Parse(strings.TrimPrefix(payload, "\uFEFF"))); c.Unattended && want == rule.Ask {
		want = rule.Deny
	}
	if verdictIn(a, a, payload) != int(want) {
		stdout, exit := answer(a, payload)
		t.Errorf("want %s, got status %d and %.300q for %.600s", want, exit, stdout, gjson.Get(payload, "@ugly"))
	}
}

func TestSameCommandsGetTheSameVerdicts(t *testing.T) {
	commands := map[string]rule.Verdict{
		"git status": rule.Allow, "rm -rf build": rule.Allow, "echo 'git reset --hard' é": rule.Allow,
		"docker compose down -v": rule.Ask,
		"git reset --hard":       rule.Deny, "cat .env": rule.Deny, "cd .. && rm -rf other": rule.Deny, "rm -rf \"$HOME\"\n": rule.Deny,
	}
	forEachAgent(t, func(t *testing.T, a agent.Agent) {
		for command, want := range commands {
			expect(t, a, a.Payload(hosttest.Project, command).String(), want)
			expect(t, a, "\uFEFF"+a.Payload(hosttest.Project, command).String()+"\r\n", want)
		}
	})
}

// replaced swaps a text for another in a payload, if it is spelled there.
func replaced(payload, from, to string) (string, bool) {
	changed := strings.NewReplacer(agent.JSON(from), agent.JSON(to), "File: "+from, "File: "+to).Replace(payload)
	return changed, changed != payload
}

// Every tool that an agent has a payload for is aimed at something protected.
func TestEveryToolIsJudged(t *testing.T) {
	targets := map[call.Action]string{
		call.Read: "/.ssh/id_rsa", call.Search: "/.ssh/id_rsa",
		call.Write: "/.cc-safety-net/policy.json", call.Edit: "/.cc-safety-net/policy.json", call.Delete: "/.cc-safety-net/policy.json",
	}
	forEachAgent(t, func(t *testing.T, a agent.Agent) {
		aimed := 0
		for _, s := range samples(t, a) {
			c, _ := decodeCall(a, inMemory(), gjson.Parse(s.payload))
			for _, script := range c.Scripts {
				if payload, ok := replaced(s.payload, script.Text, "git reset --hard # now"); ok && script.Dialect == call.Shell {
					expect(t, a, payload, rule.Deny)
					payload, _ = replaced(s.payload, script.Text, "git status # now")
					expect(t, a, payload, rule.Allow)
					aimed++
				}
			}
			for _, file := range c.Files {
				expect(t, a, s.payload, rule.Allow)
				// A search of the whole project spells the working folder too.
				if payload, ok := replaced(s.payload, file.Path, hosttest.Home+targets[file.Action]); ok && targets[file.Action] != "" && file.Path != c.Dir {
					expect(t, a, payload, rule.Deny)
					aimed++
				}
			}
		}
		if aimed < 2 {
			t.Errorf("only %d tools were tried", aimed)
		}
	})
}

func TestUnreadablePayloadsAreStopped(t *testing.T) {
	forEachAgent(t, func(t *testing.T, a agent.Agent) {
		whole := a.Payload(hosttest.Project, "the-command").String()
		for _, payload := range []string{
			"", "not JSON", "[]", "null", "{}", whole[:len(whole)-3], strings.Repeat(`{"a":`, 5000),
			strings.Replace(whole, `"the-command"`, "7", 1), strings.Replace(whole, `"the-command"`, "null", 1),
		} {
			canAsk, _ := decodeCall(a, inMemory(), gjson.Result{})
			if gjson.Valid(payload) {
				canAsk, _ = decodeCall(a, inMemory(), gjson.Parse(payload))
			}
			want := rule.Ask
			if canAsk.Unattended {
				want = rule.Deny
			}
			if verdictIn(a, a, payload) != int(want) {
				stdout, _ := answer(a, payload)
				t.Errorf("want %s for %.80q, got %q", want, payload, stdout)
			}
		}
	})
}

func TestOtherEventsGetNoVerdict(t *testing.T) {
	forEachAgent(t, func(t *testing.T, a agent.Agent) {
		for _, s := range samples(t, a) {
			kind := a.Kind(gjson.Parse(s.payload))
			if strings.Contains(strings.ToLower(s.name), "start") != (kind == agent.SessionStart) {
				t.Errorf("%s is a %s", s.name, kind)
			}
			if stdout, exit := answer(a, s.payload); kind != agent.Call && (exit != 0 || stdout != silence(a, kind)) {
				t.Errorf("%s got status %d and %q", s.name, exit, stdout)
			}
		}
	})
}

func TestPayloadsAreKnownAtAnothersEntry(t *testing.T) {
	forEachAgent(t, func(t *testing.T, a agent.Agent) {
		// These load the hooks in Claude Code's settings, or import them.
		borrows := slices.Contains([]string{"codex", "copilot-cli", "cursor", "droid", "grok-build"}, a.Info().ID)
		for _, s := range samples(t, a) {
			fields := gjson.Parse(s.payload).Map()
			for _, other := range all.Agents() {
				if other != a && other.Sent(fields) {
					t.Errorf("%s is taken for one from %s", s.name, other.Info().Name)
				}
			}
			c, _ := decodeCall(a, inMemory(), gjson.Parse(s.payload))
			if len(c.Scripts) == 0 || c.Scripts[0].Dialect != call.Shell || !borrows && !a.Sent(fields) {
				continue
			}
			if payload, _ := replaced(s.payload, c.Scripts[0].Text, "git reset --hard"); verdictIn(a, all.Default(), payload) != int(rule.Deny) {
				t.Errorf("%s is not refused in its own format at Claude Code's entry", s.name)
			}
		}
	})
}

func TestFlagsAreDistinct(t *testing.T) {
	owners := map[string]string{}
	for _, a := range all.Agents() {
		for _, flag := range a.Info().Flags {
			if owner, taken := owners[flag]; taken {
				t.Errorf("%s selects both %s and %s", flag, owner, a.Info().ID)
			}
			owners[flag] = a.Info().ID
		}
	}
}

// A folder that the model chooses moves the command, but never the project.
func TestModelDoesNotChooseTheProject(t *testing.T) {
	const other = hosttest.Home + "/work/other"
	forEachAgent(t, func(t *testing.T, a agent.Agent) {
		for _, s := range samples(t, a) {
			if c, _ := decodeCall(a, inMemory(), gjson.Parse(s.payload)); c.Dir != hosttest.Project+"/sub" || c.Agent == "claude-code" {
				continue // Claude Code declares its project in the environment
			}
			payload := strings.NewReplacer(hosttest.Project+"/sub", other, `"sub"`, `"../other"`).Replace(s.payload)
			c, err := decodeCall(a, inMemory(), gjson.Parse(payload))
			if project := guard.Locate(inMemory(), c).Project; err != nil || c.Dir != other || project != hosttest.Project {
				t.Errorf("%s runs in %s, of the project %s (%v)", s.name, c.Dir, project, err)
			}
		}
	})
}

func FuzzDecode(f *testing.F) {
	for _, a := range all.Agents() {
		for _, s := range samples(f, a) {
			f.Add(s.payload)
		}
	}
	h := inMemory()
	f.Fuzz(func(t *testing.T, text string) {
		payload, _ := agent.ParseObject(text)
		for _, a := range all.Agents() {
			a.Sent(payload.Map())
			if c, err := decodeCall(a, h, payload); c.Agent != a.Info().ID || err == nil && c.Tool == "" {
				t.Errorf("%s made %+v of it", a.Info().ID, c)
			}
			if output := a.Encode(agent.Reply{Verdict: rule.Deny, Message: text + "."}); !gjson.ValidBytes(output.Stdout) {
				t.Errorf("%s replied %q", a.Info().ID, output.Stdout)
			}
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	h := inMemory()
	for _, size := range []int{10, 1 << 20} {
		for _, a := range all.Agents() {
			payload := gjson.Parse(a.Payload(hosttest.Project, strings.Repeat("x", size)).String())
			b.Run(fmt.Sprint(a.Info().ID, "/", size), func(b *testing.B) {
				for b.Loop() {
					if _, err := decodeCall(a, h, payload); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

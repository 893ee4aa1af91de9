package faults

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"safety-net/core/agent"
)

func (m *machine) shell(script string) string {
	m.T.Helper()
	output, status := m.run(m.Command("/bin/sh", "-ec", script))
	if status != 0 {
		m.T.Fatalf("%s: %s", script, output)
	}
	return output
}

// step runs a script between the two hooks of a call of which nothing is known.
func (m *machine) step(id, script string) {
	report := func(event string) {
		cmd := m.Command(built+"/safety-net-hook", "--claude-code")
		cmd.Stdin = strings.NewReader(agent.Object{
			"hook_event_name", event, "session_id", "s", "tool_use_id", id, "cwd", m.Project,
			"tool_name", "Bash", "tool_input", agent.Object{"command", "frobnicate"},
		}.String())
		m.run(cmd)
	}
	report("PreToolUse")
	m.shell(script)
	report("PostToolUse")
}

func TestAKilledRevertLosesNothingAndFinishes(t *testing.T) {
	t.Parallel()
	const (
		revert = "revert --session s"
		state  = "grep -r '' src moved.txt new lines.txt 2>/dev/null | sort; " +
			"git ls-files -s; git for-each-ref; git stash list; git status -sb"
	)
	m := newMachine(t)
	m.Env = append(m.Env, "PATH="+os.Getenv("PATH"), "EMAIL=t@example.com", "GIT_AUTHOR_NAME=t", "GIT_COMMITTER_NAME=t")
	m.shell("git init -q; seq 9 > lines.txt; seq 9 > src/a.txt; git add -A; git commit -qm first; " +
		"echo aside >> lines.txt; git stash -q")
	m.step("1", "git switch -qc topic; git mv src/a.txt moved.txt; sed -i 1s/^/agent/ lines.txt; git commit -qam work")
	m.shell("sed -i 5s/^/hand/ lines.txt moved.txt")
	m.step("2", "sed -i 1s/^/again/ lines.txt; mkdir new; echo c > new/c.txt; rm -r src/deep; git stash drop -q")
	start, stride := m.Dir+".start", 7
	if *everyWrite {
		stride = 1
	}
	m.Must(exec.Command("cp", "-a", m.Dir, start).Run())
	m.succeed(revert)
	want := m.shell(state)
	if !strings.Contains(want, "src/a.txt:hand5") || strings.Contains(want, "agent") ||
		!strings.Contains(want, "stash@{0}") {
		t.Fatalf("the revert leaves:\n%s", want)
	}
	for writes := 0; !t.Failed(); writes += stride {
		m.Must(os.RemoveAll(m.Dir))
		m.Must(exec.Command("cp", "-a", start, m.Dir).Run())
		if !m.killBefore(writes, m.cli(revert)) {
			t.Log("it makes about this many writes:", writes)
			break
		}
		if kept := m.shell("cat lines.txt src/a.txt moved.txt 2>/dev/null || true"); strings.Count(kept, "hand") < 2 {
			t.Errorf("a kill after %d writes has lost an edit by hand:\n%s", writes, kept)
		}
		m.succeed(revert)
		if got := m.shell(state); got != want {
			t.Errorf("after a kill at write %d, a second run leaves:\n%s\nwant:\n%s", writes, got, want)
		}
	}
}

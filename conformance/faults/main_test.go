//go:build unix

package faults

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"safety-net/agents/all"
	"safety-net/conformance/internal/scratch"
	"safety-net/core/support/word"
)

var built string

func TestMain(m *testing.M) {
	var err error
	if built, err = scratch.Build(); err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(built) //nolint:errcheck // it is temporary
	m.Run()
}

// machine is a home with settings and a project. Its PATH is empty, so there is no git.
type machine struct {
	*scratch.Home
	// alter puts a fault into each process.
	alter func(*exec.Cmd)
}

// What the user has written, by path in the home.
var userFiles = map[string]string{
	".claude/settings.json":                       `{"model": "mine"}`,
	".claude/guardrails.json":                     `{}`,
	".cc-safety-net/policy.json":                  `{"version": 1}`,
	".cc-safety-net/rules/rule.json":              `{"version": 1}`,
	"app/.claude/guardrails.json":                 `{}`,
	"app/.cc-safety-net/policy.json":              `{"version": 1}`,
	"app/.cc-safety-net/rules/rule.json":          `{"version": 1, "rules": ["team"]}`,
	"app/.cc-safety-net/rules/team/rulebook.json": rulebookText("team", "1"),
	"app/.safety-net.json":                        `{"version": 1, "rules": [{"name": "a", "command": "npm", "block_args": ["-g"], "reason": "r"}]}`,
	"app/.git/HEAD":                               "ref: refs/heads/main\n",
	"app/.gitignore":                              "*.log\n",
	"app/CLAUDE.md":                               "Use tabs.\n",
	"app/Makefile":                                "all:\n\ttouch made\n",
	"app/package.json":                            `{"scripts": {"test": "touch tested"}}`,
	"app/run.sh":                                  "touch ran\n",
	"app/src/a.txt":                               "first\n",
	"app/src/deep/b.txt":                          "second\n",
}

func newMachine(t *testing.T) *machine {
	m := &machine{Home: scratch.NewHome(t, "home"), alter: func(*exec.Cmd) {}}
	for name, text := range userFiles {
		m.Write(name, text)
	}
	return m
}

// cli prepares a command line, with a person for those that need one. "hook" is
// the ordinary call, and "gui" is followed by what [machine.inBrowser] takes.
func (m *machine) cli(line string) *exec.Cmd {
	args := strings.Fields(line)
	switch args[0] {
	case "hook":
		return m.hook(ordinary)
	case "gui":
		return m.inBrowser(args[1], args[2:])
	case "policy", "allow":
		return m.OnTerminal(m.Command(built+"/safety-net", args...))
	}
	return m.Command(built+"/safety-net", args...)
}

func (m *machine) hook(command string) *exec.Cmd {
	cmd := m.Command(built+"/safety-net-hook", "--claude-code")
	cmd.Stdin = strings.NewReader(append(all.Default().Payload(m.Project, command), "tool_use_id", rand.Text()).String())
	return cmd
}

// patience is far more than any command needs, and less than the hook's own deadline.
const patience = 12 * time.Second

// run returns what a program prints and its exit status. It must not hang or crash.
func (m *machine) run(cmd *exec.Cmd) (string, int) {
	m.T.Helper()
	var output bytes.Buffer
	cmd.Stdout, cmd.Stderr = cmp.Or[io.Writer](cmd.Stdout, &output), &output
	m.alter(cmd)
	m.Must(cmd.Start())
	defer time.AfterFunc(patience, func() { _ = cmd.Process.Kill() }).Stop()
	var exit *exec.ExitError
	if err := cmd.Wait(); err != nil && (!errors.As(err, &exit) || exit.ExitCode() != 1) || strings.Contains(output.String(), "internal error") {
		m.T.Errorf("%s: %v\n%s", cmd.Args[1:], err, &output)
	}
	if b, ok := cmd.Stdout.(*browser); ok && b.err != nil {
		return b.err.Error(), 1
	}
	return output.String(), cmd.ProcessState.ExitCode()
}

func (m *machine) succeed(line string) string {
	m.T.Helper()
	output, status := m.run(m.cli(line))
	if status != 0 {
		m.T.Errorf("%s failed:\n%s", line, output)
	}
	return output
}

// ordinary is a call that reads each kind of script, and gets a checkpoint.
const ordinary = "sh run.sh; make; npm test; rm src/a.txt"

// expectVerdicts returns what the user is told of the ordinary call.
func (m *machine) expectVerdicts() string {
	m.T.Helper()
	allowed, status := m.run(m.hook(ordinary))
	if status != 0 || strings.Contains(allowed, "permissionDecision") {
		m.T.Errorf("an ordinary call got status %d and %s", status, allowed)
	}
	if denied, status := m.run(m.hook(ordinary + "; git reset --hard")); status != 0 || !strings.Contains(denied, `"permissionDecision":"deny"`) {
		m.T.Errorf("a harmful call got status %d and %s", status, denied)
	}
	return allowed
}

// varying is the time in a backup's name or in a permit.
var varying = regexp.MustCompile(`\d{8}-\d{6}|"expires":"[^"]*"`)

// files is the text of the regular files in the home, but for the guard's records and programs.
func (m *machine) files() map[string]string {
	files := map[string]string{}
	m.walk(func(name string) {
		if own, _, _ := strings.Cut(strings.TrimPrefix(name, ".cc-safety-net/"), "/"); !word.In(own, "logs checkpoints bin install.lock") || strings.HasPrefix(name, earlierLogs) {
			files[varying.ReplaceAllString(name, "TIME")] = varying.ReplaceAllString(m.Read(name), "TIME")
		}
	})
	return files
}

// walk visits the regular files in the home.
func (m *machine) walk(visit func(name string)) {
	m.Must(filepath.WalkDir(m.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			visit(path[len(m.Dir)+1:])
		}
		return err
	}))
}

func (m *machine) expectFiles(want map[string]string) {
	m.T.Helper()
	got := m.files()
	names := maps.Clone(want)
	maps.Copy(names, got)
	for name := range names {
		if !agree(got, want, name) {
			m.T.Errorf("%s holds %.80q, want %.80q", name, got[name], want[name])
		}
	}
}

// agree tells an empty file from a missing one.
func agree(a, b map[string]string, name string) bool {
	_, inA := a[name]
	_, inB := b[name]
	return inA == inB && a[name] == b[name]
}

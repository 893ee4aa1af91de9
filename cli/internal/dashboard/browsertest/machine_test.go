//go:build browser

package browsertest

import (
	"bufio"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// programs is the folder that holds the built programs.
var programs string

func TestMain(m *testing.M) {
	if os.Getenv("SAFETY_NET_BROWSER") == "" {
		fmt.Println("skipped: SAFETY_NET_BROWSER names no browser")
		return
	}
	var err error
	if programs, err = os.MkdirTemp("", "safety-net-programs"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(programs) //nolint:errcheck // it is temporary
	const published = "-ldflags=-X safety-net/core/support/version.Address=https://example.com/ours"
	build := exec.Command("go", "build", published, "-o", programs+"/", "safety-net/cli/cmd/...")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		panic(string(out))
	}
	m.Run()
}

// machine is a scratch home with one project in it.
type machine struct {
	*testing.T
	home, project string
	calls         int
}

func newMachine(t *testing.T) *machine {
	home, err := filepath.EvalSymlinks(t.TempDir())
	m := &machine{T: t, home: home, project: home + "/code/storefront"}
	m.check(err)
	m.write(m.project+"/.git/HEAD", "ref: refs/heads/main\n")
	return m
}

func (m *machine) check(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m *machine) write(path, text string) {
	m.Helper()
	m.check(os.MkdirAll(filepath.Dir(path), 0o700))
	m.check(os.WriteFile(path, []byte(text), 0o700))
}

func (m *machine) read(path string) string {
	data, _ := os.ReadFile(path) // a missing file reads as empty
	return string(data)
}

func (m *machine) policyFile() string { return m.home + "/.cc-safety-net/policy.json" }

// addAgent puts a stand-in for an agent's program on PATH.
func (m *machine) addAgent(name, version string) {
	m.write(m.home+"/bin/"+name, "#!/bin/sh\necho "+version+"\n")
	if _, err := os.Lstat(m.home + "/bin/sh"); err != nil {
		m.check(os.Symlink("/bin/sh", m.home+"/bin/sh"))
	}
}

func (m *machine) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(programs, program), args...)
	cmd.Dir, cmd.Env = m.project, []string{"HOME=" + m.home, "DISPLAY=none", "PATH=" + m.home + "/bin:" + programs}
	return cmd
}

// hook hands a call to the hook as Claude Code does, and returns the verdict. Nothing is run.
func (m *machine) hook(tool string, input map[string]string) string {
	m.Helper()
	return m.hookOf("--claude-code", tool, input)
}

// hookOf is hook for any agent whose payloads look like Claude Code's.
func (m *machine) hookOf(agentFlag, tool string, input map[string]string) string {
	m.Helper()
	m.calls++
	out := m.send("PreToolUse", map[string]any{"tool_name": tool, "tool_input": input}, agentFlag)
	for _, verdict := range []string{"deny", "ask"} {
		if strings.Contains(out, `"permissionDecision":"`+verdict+`"`) {
			return verdict
		}
	}
	return "allow"
}

// send hands an event to the hook, with the id of the latest call, and returns the reply.
func (m *machine) send(event string, fields map[string]any, flags ...string) string {
	m.Helper()
	maps.Copy(fields, map[string]any{
		"session_id":      "7c1e52a4-93bd-4f0e-8a55-d2f6b3a90c17",
		"hook_event_name": event,
		"permission_mode": "default",
		"cwd":             m.project,
		"tool_use_id":     fmt.Sprintf("toolu_%04d", m.calls),
	})
	payload, err := json.Marshal(fields)
	m.check(err)
	cmd := m.command("safety-net-hook", flags...)
	cmd.Stdin = strings.NewReader(string(payload))
	out, err := cmd.Output()
	m.check(err)
	return string(out)
}

func (m *machine) expect(verdict, command string) {
	m.Helper()
	if got := m.hook("Bash", map[string]string{"command": command}); got != verdict {
		m.Fatalf("%s: the hook says %s, want %s", command, got, verdict)
	}
}

// serve starts the dashboard, and returns its link.
func (m *machine) serve() string {
	cmd := m.command("safety-net", "gui", "--no-open")
	out, err := cmd.StdoutPipe()
	m.check(err)
	m.check(cmd.Start())
	m.Cleanup(func() {
		m.check(cmd.Process.Signal(os.Interrupt))
		m.check(cmd.Wait())
	})
	line, err := bufio.NewReader(out).ReadString('\n')
	m.check(err)
	return strings.TrimSpace(strings.TrimPrefix(line, "safety-net dashboard:"))
}

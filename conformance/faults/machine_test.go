//go:build unix

package faults

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"safety-net/agents/all"
)

var (
	reading = []string{"status", "statusline -cc", "logs", "list", "diff", "undo --dry-run", "show 1", "revert --dry-run",
		"explain make", "rule list", "report"}
	// unwritable holds the faults under which no file can be written.
	unwritable = map[string]func(*machine){"read-only home": makeReadOnly, "full disk": fillDisk}
)

func TestNoHome(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.Env = []string{"PATH="}
	if notice := m.expectVerdicts(); !strings.Contains(notice, "no home folder") {
		t.Errorf("the notice is %q", notice)
	}
	for _, line := range append([]string{"install --claude-code", "rule init --global", "keep --all", "doctor --skip-update-check"}, reading...) {
		m.run(m.cli(line))
	}
	m.expectFiles(userFiles)
}

func TestNothingCanBeWritten(t *testing.T) {
	for name, fault := range unwritable {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t)
			m.expectVerdicts()
			m.Write("app/src/a.txt", "the only copy\n")
			before := m.files()
			fault(m)
			if notice := m.expectVerdicts(); !strings.Contains(notice, "no checkpoint was saved") || !strings.Contains(notice, "could not write its log") {
				t.Errorf("the notice is %q", notice)
			}
			for _, line := range []string{"undo", "install --claude-code"} {
				if output, status := m.run(m.cli(line)); status == 0 {
					t.Errorf("%s reports success:\n%s", line, output)
				}
			}
			m.expectFiles(before)
		})
	}
}

func TestAChangeThatCannotBeWritten(t *testing.T) {
	for faultName, fault := range unwritable {
		for name, c := range changes {
			if faultName == "full disk" && strings.HasPrefix(name, "prune") {
				continue // deleting needs no room
			}
			t.Run(faultName+"/"+name, func(t *testing.T) {
				t.Parallel()
				m := newMachine(t)
				line, before := c.setUp(m), m.files()
				fault(m)
				output, status := m.run(m.cli(line))
				named := strings.Contains(output, "permission denied") || strings.Contains(output, "file too large")
				if !named || status == 0 && line != "logs" { // which only warns, since it prunes in passing
					t.Errorf("got status %d, and not the cause:\n%s", status, output)
				}
				m.expectFiles(before)
			})
		}
	}
}

func makeReadOnly(m *machine) {
	chmod := func(mode fs.FileMode) {
		m.Must(filepath.WalkDir(m.Dir, func(path string, _ fs.DirEntry, _ error) error { return os.Chmod(path, mode) }))
	}
	chmod(0o555)
	m.T.Cleanup(func() { chmod(0o755) })
	if os.Getuid() != 0 {
		return
	}
	// Modes do not bind root, so the programs run as nobody.
	for _, folder := range []string{built, filepath.Dir(m.Dir), filepath.Dir(filepath.Dir(m.Dir))} {
		m.Must(os.Chmod(folder, 0o755))
	}
	m.alter = func(cmd *exec.Cmd) {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	}
}

// throughShell has a shell do something before it starts each program.
func (m *machine) throughShell(first string) {
	m.alter = func(cmd *exec.Cmd) {
		cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", first + ` && exec "$@"`, "sh"}, cmd.Args...)
	}
}

// fillDisk lets files be made, and no byte be written to them.
func fillDisk(m *machine) { m.throughShell("ulimit -f 0") }

func TestADeletedWorkingFolder(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.expectVerdicts()
	m.throughShell("/bin/mkdir gone && cd gone && /bin/rmdir ../gone")
	m.expectVerdicts()
	for _, line := range append([]string{"rule init --example", "rule migrate --cleanup", "rule verify"}, reading...) {
		m.run(m.cli(line))
	}
	m.expectFiles(userFiles)
}

func TestADeletedProjectComesBack(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.expectVerdicts()
	m.Must(os.RemoveAll(m.Project))
	m.alter = func(cmd *exec.Cmd) { cmd.Dir = m.Dir }
	m.expectVerdicts()
	m.Must(os.Mkdir(m.Project, 0o700))
	if m.succeed("undo --cwd app"); m.Read("app/src/deep/b.txt") != userFiles["app/src/deep/b.txt"] {
		t.Error("the files are not back")
	}
}

func TestAPromptStartsTheFirstScanInTheBackground(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	for i := range 300 {
		m.Write(fmt.Sprintf("app/many/%d.txt", i), "x")
	}
	git := exec.Command("sh", "-c", "git init -q && git add many")
	git.Dir, git.Env = m.Project, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + m.Path("")}
	m.Must(git.Run())
	prompt := m.hook("")
	prompt.Stdin = strings.NewReader(fmt.Sprintf(
		`{"hook_event_name": "UserPromptSubmit", "session_id": "s", "cwd": %q, "prompt": "go"}`, m.Project))
	m.run(prompt)
	for start := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		if caches, _ := filepath.Glob(m.Path(".cc-safety-net/checkpoints/*/*/current/cache")); len(caches) > 0 {
			break
		} else if time.Since(start) > patience {
			t.Fatal("nothing has been scanned")
		}
	}
	if notice := m.expectVerdicts(); strings.Contains(notice, "checkpoint") {
		t.Errorf("the calls after it got the notice %q", notice)
	}
}

func TestNoGit(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	if notice := m.expectVerdicts(); strings.Contains(notice, "checkpoint") {
		t.Errorf("the notice is %q", notice)
	}
	m.Must(os.RemoveAll(m.Path("app/src")))
	m.succeed("undo")
	if output, status := m.run(m.cli("export 1")); status == 0 || !strings.Contains(output, `"git": executable file not found`) {
		t.Errorf("export said %s", output)
	}
	m.expectFiles(userFiles)
}

// An agent runs the call if its hook dies of SIGPIPE.
func TestClosedOutput(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	reader, closed, err := os.Pipe()
	m.Must(err)
	m.Must(reader.Close())
	defer closed.Close()
	for _, a := range all.Agents() {
		cmd := m.Command(built+"/safety-net-hook", a.Info().Flags[0])
		cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(a.Payload(m.Project, "git reset --hard").String()), closed, closed
		if err := cmd.Run(); cmd.ProcessState.ExitCode() != 2 {
			t.Errorf("%s: got %v, want the status of a refusal", a.Info().ID, err)
		}
	}
}

// Each file that the user or the guard has written is replaced in turn.
func TestSomethingElseWhereAFileShouldBe(t *testing.T) {
	t.Parallel()
	used := newMachine(t)
	used.expectVerdicts()
	var count int
	used.walk(func(string) { count++ })
	for kind, replace := range map[string]func(path string) error{
		"FIFO":      func(path string) error { return syscall.Mkfifo(path, 0o600) },
		"link loop": func(path string) error { return os.Symlink(path, path) },
		"device":    func(path string) error { return os.Symlink(os.DevNull, path) },
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			for i := range count {
				m := newMachine(t)
				m.expectVerdicts()
				var names []string
				m.walk(func(name string) { names = append(names, name) })
				// Nothing may write to the system's own device, or a fault could replace it.
				if _, mine := userFiles[names[i]]; !mine && kind == "device" {
					continue
				}
				m.Must(os.Remove(m.Path(names[i])))
				m.Must(replace(m.Path(names[i])))
				m.expectVerdicts()
				lines := []string{"status"}
				if kind == "FIFO" {
					lines = append(lines, "logs", "diff", "report", "install --claude-code --dry-run", "rule migrate", "rule verify", "keep")
				}
				for _, line := range lines {
					m.run(m.cli(line))
				}
				if t.Failed() {
					t.Fatal("in place of ", names[i])
				}
			}
		})
	}
}

// Codex's sandbox lets the store be read, and no more.
func TestAReadOnlyHistoryCanBeRead(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.expectVerdicts()
	m.Write("app/src/a.txt", "changed\n")
	makeReadOnly(m)
	for line, want := range map[string]string{
		"list -- src/a.txt": "modified src/a.txt", "diff": "+changed", "show 1": "+changed",
		"revert --dry-run": "src/a.txt",
	} {
		if output := m.succeed(line); !strings.Contains(output, want) {
			t.Errorf("%s says:\n%s", line, output)
		}
	}
	for _, line := range []string{"undo", "revert"} {
		if output, status := m.run(m.cli(line)); status == 0 || !strings.Contains(output, "outside the sandbox") {
			t.Errorf("%s says:\n%s", line, output)
		}
	}
}

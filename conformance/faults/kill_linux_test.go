package faults

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
)

var everyWrite = flag.Bool("every-write", false, "kill install and uninstall at each of their many writes too")

// Each command is killed before its first change to the disk, then before its
// second, and so on until it finishes.
func TestAKillAtEachWrite(t *testing.T) {
	for _, c := range []struct{ first, killed string }{
		{"", "hook"},
		{"hook", "hook"},
		{"hook", "undo 1"},
		{"", "install --claude-code"},
		{"install --claude-code", "uninstall --claude-code"},
		{"", "rule wrapper add rtk"},
		{"", "rule migrate --cleanup"},
		{"", "rule remove team --delete-source"},
	} {
		t.Run(c.killed, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t)
			command := func(line string) *exec.Cmd {
				if line == "hook" {
					return m.hook(ordinary)
				}
				return m.cli(line)
			}
			if c.first != "" {
				m.run(command(c.first))
			}
			m.Write("app/src/a.txt", "changed\n")
			m.Must(os.RemoveAll(m.Path("app/src/deep")))
			before := m.files()
			home := m.Dir + ".start"
			m.Must(exec.Command("cp", "-a", m.Dir, home).Run())
			m.run(command(c.killed))
			after, writes, stride := m.files(), 0, 1
			if strings.Contains(c.killed, "install") && !*everyWrite {
				stride = 11
			}
			for ; !t.Failed(); writes += stride {
				m.Must(os.RemoveAll(m.Dir))
				m.Must(exec.Command("cp", "-a", home, m.Dir).Run())
				if !m.killBefore(writes, command(c.killed)) {
					break
				}
				m.expectWhole(before, after)
				m.expectRecovery(c.killed, after)
			}
			if t.Failed() || writes == 0 {
				t.Error("it was killed after this many writes: ", writes)
			}
		})
	}
}

// expectWhole checks that each file is as it was or as it should become.
func (m *machine) expectWhole(before, after map[string]string) {
	got := m.files()
	for _, known := range []map[string]string{before, after} {
		for name := range known {
			if got[name] != before[name] && got[name] != after[name] {
				m.T.Errorf("%s holds %q", name, got[name])
			}
		}
	}
}

// expectRecovery checks that the guard works, and that the command can be finished.
func (m *machine) expectRecovery(killed string, want map[string]string) {
	if killed != "hook" {
		m.run(m.cli(killed))
	}
	if strings.HasPrefix(killed, "undo") {
		m.expectFiles(want)
	}
	if rule := m.succeed("explain npm i -g x"); !strings.Contains(rule, "custom.project-rules") {
		m.T.Errorf("a custom rule is lost:\n%s", rule)
	}
	m.expectVerdicts()
	saved := m.files()
	m.Write("app/src/a.txt", "lost\n")
	m.succeed("undo")
	m.expectFiles(saved)
	if log := m.succeed("logs"); !strings.Contains(log, "git.reset-hard") {
		m.T.Errorf("the log lacks the refusal:\n%s", log)
	}
}

var changesDisk = []int{
	syscall.SYS_WRITE, syscall.SYS_PWRITE64, syscall.SYS_FTRUNCATE, syscall.SYS_RENAMEAT, syscall.SYS_UNLINKAT,
	syscall.SYS_MKDIRAT, syscall.SYS_LINKAT, syscall.SYS_SYMLINKAT, syscall.SYS_FCHMOD, syscall.SYS_FCHMODAT,
}

// killBefore traces a program, and kills it once it has made so many changes.
// It reports whether the program got that far.
func (m *machine) killBefore(changes int, cmd *exec.Cmd) (killed bool) {
	runtime.LockOSThread() // only the thread that starts a traced process may steer it
	defer runtime.UnlockOSThread()
	cmd.SysProcAttr = &syscall.SysProcAttr{Ptrace: true, Setpgid: true}
	if err := cmd.Start(); errors.Is(err, syscall.EPERM) {
		m.T.Skip("this system does not allow tracing")
	} else {
		m.Must(err)
	}
	defer cmd.Wait() //nolint:errcheck // it has been waited for, and this frees the rest
	const inSystemCall = syscall.SIGTRAP | 0x80
	pid, inside := cmd.Process.Pid, map[int]bool{}
	for {
		var status syscall.WaitStatus
		thread, err := syscall.Wait4(-pid, &status, syscall.WALL, nil)
		m.Must(err)
		signal := status.StopSignal()
		switch {
		case !status.Stopped() && thread == pid:
			return killed
		case !status.Stopped():
			continue
		case signal == inSystemCall:
			if inside[thread] = !inside[thread]; inside[thread] && slices.Contains(changesDisk, systemCallOf(thread)) {
				if changes--; changes == -1 {
					killed = syscall.Kill(pid, syscall.SIGKILL) == nil
				}
			}
			signal = 0
		case signal == syscall.SIGTRAP || signal == syscall.SIGSTOP: // the start of the program or of a thread
			_ = syscall.PtraceSetOptions(thread, syscall.PTRACE_O_TRACECLONE|syscall.PTRACE_O_TRACESYSGOOD)
			signal = 0
		}
		_ = syscall.PtraceSyscall(thread, int(signal)) // it may be dead by now
	}
}

func systemCallOf(thread int) (number int) {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/syscall", thread))
	if _, err := fmt.Sscan(string(text), &number); err != nil {
		return -1
	}
	return number
}

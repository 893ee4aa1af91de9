package faults

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"safety-net/core/support/word"
)

var everyWrite = flag.Bool("every-write", false, "kill install, uninstall and revert at each of their many writes too")

// Each command is killed before its first change to the disk, then before its
// second, and so on until it finishes.
func TestAKillAtEachWrite(t *testing.T) {
	after := func(line string) func(*machine) string {
		return func(m *machine) string {
			m.succeed(line)
			return ""
		}
	}
	all := map[string]change{
		"first hook": {"hook", nil},
		"later hook": {"hook", after("hook")},
		"undo":       {"undo 1", after("hook")},
		"install":    {"install --claude-code", nil},
		"uninstall":  {"uninstall --claude-code", after("install --claude-code")},
	}
	maps.Copy(all, changes)
	for name, c := range all {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t)
			line := c.setUp(m)
			m.Write("app/src/a.txt", "changed\n")
			m.Must(os.RemoveAll(m.Path("app/src/deep")))
			m.killAtEachWrite(line)
		})
	}
}

func (m *machine) killAtEachWrite(line string) {
	before, start := m.files(), m.Dir+".start"
	m.Must(exec.Command("cp", "-a", m.Dir, start).Run())
	m.succeed(line)
	after, writes, stride := m.files(), 0, 1
	if line != "hook" && maps.Equal(before, after) {
		m.T.Fatal("the command changes nothing")
	} else if strings.Contains(line, "install") && !*everyWrite {
		stride = 11
	}
	for ; !m.T.Failed(); writes += stride {
		m.Must(os.RemoveAll(m.Dir))
		m.Must(exec.Command("cp", "-a", start, m.Dir).Run())
		if !m.killBefore(writes, m.cli(line)) {
			break
		}
		m.expectWhole(before, after)
		m.expectFinishing(line, after)
		if rule := m.succeed("explain npm i -g x"); !strings.Contains(rule, "custom.project-rules") {
			m.T.Errorf("a custom rule is lost:\n%s", rule)
		}
		if word.In(strings.Fields(line)[0], "hook undo logs") {
			m.expectCheckpointsAndLog()
		}
	}
	if m.T.Failed() || writes == 0 {
		m.T.Error("it was killed after this many writes: ", writes)
	}
}

// expectWhole checks that each file is as it was or as it should become.
func (m *machine) expectWhole(before, after map[string]string) {
	got := m.files()
	for _, known := range []map[string]string{before, after} {
		for name := range known {
			if !agree(got, before, name) && !agree(got, after, name) {
				m.T.Errorf("%s holds %q", name, got[name])
			}
		}
	}
}

// expectFinishing checks that running the command again writes all that it should have.
func (m *machine) expectFinishing(line string, want map[string]string) {
	if line == "hook" {
		return
	}
	m.run(m.cli(line))
	if strings.HasPrefix(line, "undo") {
		m.expectFiles(want)
	}
	got := m.files()
	for name, text := range want {
		if got[name] != text && !strings.Contains(line, "install") { // its receipt tells which run made what
			m.T.Errorf("after a second run, %s holds %q", name, got[name])
		}
	}
}

func (m *machine) expectCheckpointsAndLog() {
	m.expectVerdicts()
	saved := m.files()
	m.Write("app/src/a.txt", "lost\n")
	m.succeed("undo")
	m.expectFiles(saved)
	if log := m.succeed("logs"); !strings.Contains(log, "git.reset-hard") {
		m.T.Errorf("the log lacks the refusal:\n%s", log)
	}
}

// killBefore traces a program, and kills it once it has made so many changes to the disk.
// It reports whether the program got that far.
func (m *machine) killBefore(writes int, cmd *exec.Cmd) (killed bool) {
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
			if inside[thread] = !inside[thread]; inside[thread] && m.changesDisk(thread) {
				if writes--; writes == -1 {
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

// changesDisk reports whether the system call that a thread is entering does so.
func (m *machine) changesDisk(thread int) bool {
	var number, descriptor int
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/syscall", thread)) // it may be dead by now
	_, _ = fmt.Sscanf(string(text), "%d %v", &number, &descriptor)  // what is missing stays zero
	if number == syscall.SYS_WRITE {                                // which also prints, and wakes other threads
		file, _ := os.Readlink(fmt.Sprintf("/proc/%d/fd/%d", thread, descriptor))
		return strings.HasPrefix(file, m.Dir)
	}
	return slices.Contains([]int{
		syscall.SYS_PWRITE64, syscall.SYS_FTRUNCATE, syscall.SYS_RENAMEAT, syscall.SYS_UNLINKAT,
		syscall.SYS_MKDIRAT, syscall.SYS_LINKAT, syscall.SYS_SYMLINKAT, syscall.SYS_FCHMOD, syscall.SYS_FCHMODAT,
	}, number)
}

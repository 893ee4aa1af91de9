package checkpoint_test

import (
	"os"
	"os/exec"
	"testing"
	"time"
)

// startMonitor runs git's file-system monitor in the scratch repository until the test
// ends. SAFETY_NET_MONITOR_GIT names a git that has one.
func (w *world) startMonitor() {
	w.Helper()
	program := os.Getenv("SAFETY_NET_MONITOR_GIT")
	if program == "" {
		w.Skip("SAFETY_NET_MONITOR_GIT is not set")
	}
	git := func(action string) *exec.Cmd {
		cmd := exec.Command(program, "fsmonitor--daemon", action)
		cmd.Dir, cmd.Env = w.dir, w.host.Env
		return cmd
	}
	daemon := git("run")
	w.must(daemon.Start())
	w.Cleanup(func() { stop(daemon) })
	for range 1000 {
		if git("status").Run() == nil {
			w.monitor = daemon
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	w.Fatal("the monitor does not start")
}

// stop kills a process, which may have ended already.
func stop(process *exec.Cmd) {
	_ = process.Process.Kill()
	_ = process.Wait()
}

func TestNoMonitorIsStartedAndNoHookOfItRun(t *testing.T) {
	w := newRepository(t)
	w.write("../watcher", "#!/bin/sh\ntouch \"$0.ran\"\n")
	w.must(os.Chmod(w.path("../watcher"), 0o755))
	for _, setting := range []string{"true", w.path("../watcher")} {
		w.git("config", "core.fsmonitor", setting)
		w.actor("one").do(shell(unknown), func() { w.write("a.txt", setting) })
	}
	for _, name := range []string{"../watcher.ran", ".git/fsmonitor--daemon"} {
		if _, err := os.Lstat(w.path(name)); err == nil {
			t.Error(name, "exists")
		}
	}
}

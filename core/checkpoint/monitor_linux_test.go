//go:build !portablestat

package checkpoint_test

import (
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"safety-net/core/checkpoint"
)

// tryMonitor takes checkpoints until one has needed no full scan, and reports whether one has.
func (w *world) tryMonitor(tries int) bool {
	w.Helper()
	time.Sleep(60 * time.Millisecond) // so that scans trust their cache
	for range tries {
		w.save()
		if !checkpoint.LastScanWasFull(w.store()) {
			return true
		}
	}
	return false
}

func (w *world) relyOnMonitor() {
	w.Helper()
	if !w.tryMonitor(100) {
		w.Fatal("every scan is a full one")
	}
}

// scribble changes a file in a way that no monitor hears of.
func (w *world) scribble(name string) {
	file, err := os.OpenFile(w.path(name), os.O_RDWR, 0)
	w.must(err)
	defer file.Close()
	data, err := syscall.Mmap(int(file.Fd()), 0, 1, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED)
	w.must(err)
	data[0]++
	w.must(syscall.Munmap(data))
}

func TestAMonitoredCheckpointMissesNothing(t *testing.T) {
	move := func(w *world, from, to string) { w.must(os.Rename(w.path(from), w.path(to))) }
	link := func(w *world, from, to string) { w.must(os.Link(w.path(from), w.path(to))) }
	type change func(*world)
	for name, changes := range map[string][]change{
		"an ignored file": {func(w *world) { w.write("data/x/y", "new") }},
		"a folder's mode": {func(w *world) { w.must(os.Chmod(w.path("p/q"), 0o700)) }},
		"swapped folders": {func(w *world) { move(w, "p", "t"); move(w, "r", "p"); move(w, "t", "r") }},
		"a folder that leaves and comes back under another name": {
			func(w *world) { move(w, "p", "../away"); w.write("p/q/f", "another") },
			func(w *world) { move(w, "../away", "back") },
			func(w *world) { w.write("back/new", "new") },
		},
		"a hard link from outside": {
			func(w *world) { w.write("../outside", "1"); link(w, "../outside", "p/q/linked") },
			func(w *world) { w.write("../outside", "2") },
		},
		"a new hard link inside": {func(w *world) { link(w, "p/q/f", "r/q/linked"); w.write("r/q/linked", "both") }},
		"a nested repository": {
			func(w *world) { w.in(w.path("p")).git("init", "-q") },
			func(w *world) { w.write("p/q/f", "nested") },
		},
		"a folder that is no longer ignored": {
			func(w *world) { w.write("p/.gitignore", "node_modules\n") },
			func(w *world) { w.write("p/q/node_modules/m", "mine"); w.save(); w.write("p/.gitignore", "") },
		},
		"a damaged record in the cache": {func(w *world) {
			name := w.store().Folder + "/current/cache"
			data, err := os.ReadFile(name)
			w.must(err)
			w.must(os.WriteFile(name, []byte(strings.ReplaceAll(string(data), "b.txt", "c.txt")), 0o600))
			w.write("p/q/f", "changed")
		}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newRepository(t)
			w.write("p/q/f", "p", "r/q/f", "r")
			w.startMonitor()
			w.relyOnMonitor()
			for _, change := range changes {
				w.tryMonitor(5) // It may quit when a folder has left the project.
				change(w)
			}
			w.roundTrip()
		})
	}
}

func TestDoubtAboutTheMonitorMeansAFullScan(t *testing.T) {
	// A signal takes a while to reach all of a process's threads.
	signal := func(w *world, daemon *os.Process, which syscall.Signal) {
		w.must(daemon.Signal(which))
		w.must(unix.Waitid(unix.P_PID, daemon.Pid, new(unix.Siginfo), unix.WEXITED|unix.WSTOPPED|unix.WNOWAIT, nil))
	}
	for name, doubt := range map[string]func(w *world, daemon *os.Process){
		"it is killed": func(w *world, daemon *os.Process) { signal(w, daemon, syscall.SIGKILL) },
		"it is silent": func(w *world, daemon *os.Process) { signal(w, daemon, syscall.SIGSTOP) },
		"it is restarted": func(w *world, daemon *os.Process) {
			signal(w, daemon, syscall.SIGKILL)
			w.startMonitor()
		},
		"it has long been trusted": func(w *world, _ *os.Process) { w.must(checkpoint.AgeFullScan(w.store(), time.Hour)) },
		"the ignore rules change":  func(w *world, _ *os.Process) { w.write(".gitignore", "") },
	} {
		t.Run(name, func(t *testing.T) {
			w := newRepository(t)
			w.startMonitor()
			daemon := w.monitor
			w.relyOnMonitor()
			w.scribble("src/b.txt")
			doubt(w, daemon.Process)
			w.roundTrip()
		})
	}
}

func TestATargetIsComparedWhateverTheMonitorSays(t *testing.T) {
	w := newRepository(t)
	w.startMonitor()
	w.relyOnMonitor()
	w.scribble("src/b.txt")
	number := w.before(shell("rm -r src"))
	w.remove("src")
	w.undo(number)
	w.expect("src/b.txt", "c\n")
}

func TestTheBackgroundProcessChecksOnTheMonitor(t *testing.T) {
	w := newRepository(t)
	w.startMonitor()
	w.relyOnMonitor()
	w.scribble("src/b.txt")
	w.must(checkpoint.AgeFullScan(w.store(), 2*time.Minute))
	w.must(checkpoint.Finish(w.host, w.dir))
	w.roundTrip()
}

func TestACopiedWorkTreeDoesNotTrustTheOriginalsMonitor(t *testing.T) {
	w := newRepository(t)
	w.git("worktree", "add", "-q", "../"+strings.Repeat("long", 30))
	original, copied := w.in(w.host.Home+"/"+strings.Repeat("long", 30)), w.in(w.host.Home+"/copy")
	w.must(os.CopyFS(copied.dir, os.DirFS(original.dir)))
	original.startMonitor()
	original.relyOnMonitor()
	copied.save()
	copied.write("src/b.txt", "changed")
	copied.roundTrip()
}

func TestTheMonitorIsSuggestedOnlyWhereItHelps(t *testing.T) {
	w := newRepository(t)
	expect := func(want bool) {
		t.Helper()
		if _, gains := w.store().WouldGainFromMonitor(); gains != want {
			t.Errorf("suggested: %t", gains)
		}
	}
	w.save()
	expect(false)
	w.must(checkpoint.PretendEntries(w.store(), 50_000))
	expect(true)
	w.startMonitor()
	expect(false)
}

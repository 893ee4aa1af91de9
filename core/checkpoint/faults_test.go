//go:build unix

package checkpoint_test

import (
	"bufio"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"safety-net/core/checkpoint"
)

// TestMain lets the test program stand in for a hook.
func TestMain(m *testing.M) {
	home := os.Getenv("CHECKPOINT_TEST_HOME")
	if home == "" {
		os.Exit(m.Run())
	}
	w := worldAt(nil, home)
	switch role, argument := os.Args[1], os.Args[2]; role {
	case "edit":
		c := edit(argument)
		c.ID = argument
		fmt.Print(w.hook(c))
		if err := os.WriteFile(w.path(argument), []byte("edited"), 0o644); err != nil {
			fmt.Print(err)
		}
	case "churn":
		w.limits.MaxProject = 4 << 20
		for {
			fmt.Println("ready")
			_ = os.WriteFile(w.path(argument), []byte(noise(200_000)), 0o644)
			w.hook(shell(unknown))
		}
	case "hold":
		session, err := w.store().Open(0)
		fmt.Println(err)
		time.Sleep(time.Minute)
		_ = session.Close()
	case "cramped":
		_ = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 50_000, Max: 50_000})
		fmt.Print(w.hook(shell(argument)))
	}
}

func (w *world) process(role, argument string) *exec.Cmd {
	self, err := os.Executable()
	w.must(err)
	cmd := exec.Command(self, role, argument)
	cmd.Env = append(os.Environ(), "CHECKPOINT_TEST_HOME="+w.host.Home)
	return cmd
}

// start returns when the process has printed a line.
func (w *world) start(role, argument string) (process *os.Process, kill func()) {
	cmd := w.process(role, argument)
	out, err := cmd.StdoutPipe()
	w.must(err)
	w.must(cmd.Start())
	kill = func() { _, _ = cmd.Process.Kill(), cmd.Wait() }
	w.Cleanup(kill)
	_, err = bufio.NewReader(out).ReadString('\n')
	w.must(err)
	return cmd.Process, kill
}

func (w *world) expectProblem(notice, want string) {
	w.Helper()
	if problems := w.past().Status().Problems; !strings.Contains(notice, want) || !strings.Contains(fmt.Sprint(problems), want) {
		w.Fatalf("the notice is %q and status has %q; want %q in both", notice, problems, want)
	}
}

func (w *world) expectRecovery() {
	w.Helper()
	if w.roundTrip(); len(w.past().Status().Problems) > 0 {
		w.Errorf("status still has %q", w.past().Status().Problems)
	}
}

func TestHooksAtOnceLoseNothing(t *testing.T) {
	const hooks = 24
	w := newRepository(t)
	for i := range hooks {
		w.write(fmt.Sprint("file", i), fmt.Sprint("original ", i))
	}
	outputs := make(chan string)
	for i := range hooks {
		cmd := w.process("edit", fmt.Sprint("file", i))
		go func() {
			out, err := cmd.CombinedOutput()
			outputs <- fmt.Sprint(string(out), err)
		}()
	}
	for range hooks {
		if out := <-outputs; out != "<nil>" {
			t.Error(out)
		}
	}
	restored := 0
	for _, c := range w.list() {
		for i := range hooks {
			if name := fmt.Sprint("file", i); preceded(c, "", name) {
				w.undo(fmt.Sprint(c.Number), name)
				w.expect(name, fmt.Sprint("original ", i))
				restored++
			}
		}
	}
	if restored != hooks {
		t.Errorf("%d calls have a checkpoint", restored)
	}
}

func TestAKillAtAnyMoment(t *testing.T) {
	w := newRepository(t)
	w.fill("assets", 100, 8000)
	w.commit()
	w.write("churn", "")
	want, git := w.picture(), w.pictureOf(w.path(".git"), "")
	for round := range 40 {
		if round%10 == 0 {
			w.must(w.store().Clear()) // so that first scans are killed too
		}
		_, kill := w.start("churn", "churn")
		time.Sleep(rand.N(40 * time.Millisecond))
		kill()
		w.write("churn", "")
		if notice := w.hook(shell(unknown)); notice != "" {
			w.expectProblem(notice, "interrupted")
		}
		w.must(w.past().Verify())
		w.expectPicture(want, w.picture())
	}
	w.expectPicture(git, w.pictureOf(w.path(".git"), ""))
	w.expectRecovery()
	for _, c := range w.list() {
		w.remove("assets/0/50.bin")
		w.undo(fmt.Sprint(c.Number))
	}
}

func TestAStuckHolderOfTheLock(t *testing.T) {
	w := newRepository(t)
	w.save()
	holder, kill := w.start("hold", "")
	w.must(holder.Signal(syscall.SIGSTOP))
	w.expectProblem(w.hook(shell(unknown)), "does not finish")
	if notice := w.hook(shell(unknown)); notice != "" {
		t.Errorf("the user is told twice: %s", notice)
	}
	kill()
	w.expectProblem(w.hook(shell(unknown)), "interrupted")
	w.expectRecovery()
}

func TestALiveHolderIsWaitedFor(t *testing.T) {
	w := newRepository(t)
	session, err := w.store().Open(0)
	w.must(err)
	time.AfterFunc(checkpoint.Patience*3/2, func() { _ = session.Close() })
	w.save()
}

func TestAFullDisk(t *testing.T) {
	for _, size := range []int{100_000, 5 << 20} {
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			w := newRepository(t)
			number := w.save()
			w.write("large", noise(size), "a.txt", "changed")
			want := w.picture()
			notice, err := w.process("cramped", unknown).Output()
			w.must(err)
			w.expectProblem(string(notice), "no checkpoint was saved")
			if notice, err := w.process("cramped", unknown).Output(); len(notice) > 0 || err != nil {
				t.Errorf("the second call gave %q, %v", notice, err)
			}
			w.expectPicture(want, w.picture())
			w.expectRecovery()
			w.undo(number)
			w.expect("a.txt", "a\n")
		})
	}
}

func TestADamagedStore(t *testing.T) {
	harms := map[string]func(string) error{
		"deleted":   os.RemoveAll,
		"truncated": func(name string) error { return os.Truncate(name, 20) },
		"garbled": func(name string) error {
			data, _ := os.ReadFile(name)
			return os.WriteFile(name, []byte(noise(len(data))), 0o600)
		},
	}
	for _, file := range []string{"state", "current/objects", "current/index", "current/ledger.jsonl", "current/cache", "current/git", "current"} {
		for name, harm := range harms {
			if name != "deleted" && (file == "current" || file == "current/git") {
				continue
			}
			t.Run(file+" "+name, func(t *testing.T) {
				w := newRepository(t)
				w.fill("assets", 10, 100_000)
				w.commit()
				time.Sleep(60 * time.Millisecond) // so that the scan trusts its cache
				w.save()
				time.Sleep(20 * time.Millisecond)
				w.must(harm(w.store().Folder + "/" + file))
				// The cache and the state hold nothing that cannot be found again.
				if notice := w.hook(shell(unknown)); notice != "" || file != "current/cache" && file != "state" {
					w.expectProblem(notice, "damaged")
				}
				w.expectRecovery()
			})
		}
	}
}

// Rot changes neither size nor time, so only reading finds it.
func TestSilentDamageIsNeverRestored(t *testing.T) {
	w := newRepository(t)
	w.write("a.txt", "first version")
	number := w.save()
	w.write("a.txt", "second version", "src/b.txt", "third version")
	time.Sleep(60 * time.Millisecond)
	w.save()
	name := w.store().Folder + "/current/objects"
	info, err := os.Stat(name)
	w.must(err)
	data, err := os.ReadFile(name)
	w.must(err)
	w.must(os.WriteFile(name, []byte(strings.ReplaceAll(string(data), "version", "VERSION")), 0o600))
	w.must(os.Chtimes(name, info.ModTime(), info.ModTime()))

	undone := w.tryUndo(number)
	expectOmission(t, undone.Failed, "a.txt", "damaged")
	w.expect("a.txt", "second version")
	w.expect("src/b.txt", "b\n")
	w.undo(fmt.Sprint(undone.Before.Number))
	w.expect("src/b.txt", "third version")
}

func TestAStoreThatCannotBeMade(t *testing.T) {
	w := newRepository(t)
	home := w.in(w.host.Home)
	home.write(".cc-safety-net/checkpoints", "a file")
	w.expectProblem(w.hook(shell(unknown)), "not a directory")
	home.remove(".cc-safety-net/checkpoints")
	w.expectRecovery()
}

func TestModesLinksAndOddNames(t *testing.T) {
	w := newWorld(t)
	w.write("run.sh", "x", "private", "p", "empty file", "", "-dash", "d", "line\nbreak\t\"\\", "n", "ünï/çode", "u", "shared/f", "f", "../outside/kept", "k")
	for name, mode := range map[string]fs.FileMode{"run.sh": 0o755, "private": 0o400, "shared": 0o770 | fs.ModeSetgid} {
		w.must(os.Chmod(w.path(name), mode))
	}
	w.must(os.MkdirAll(w.path("empty/folder"), 0o700))
	for name, target := range map[string]string{"link": "run.sh", "dangling": "nowhere", "out": "../outside", "loop": "loop"} {
		w.must(os.Symlink(target, w.path(name)))
	}
	w.roundTrip()

	w.must(syscall.Mkfifo(w.path("pipe"), 0o600))
	number := w.save()
	w.remove("shared", "private")
	w.must(os.Symlink("../outside", w.path("shared")))
	w.must(os.Symlink("../outside/kept", w.path("private")))
	outside := w.pictureOf(w.host.Home+"/outside", "")
	expectOmission(t, w.tryUndo(number).Failed, "shared/", "now a link")
	w.expect("private", "p")
	w.expectPicture(outside, w.pictureOf(w.host.Home+"/outside", ""))

	w.must(filepath.Walk(w.store().Folder, func(name string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("others may read %s", name)
		}
		return err
	}))
}

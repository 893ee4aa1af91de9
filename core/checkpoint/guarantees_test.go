//go:build unix

package checkpoint_test

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"safety-net/core/checkpoint"
	"safety-net/core/checkpoint/history"
	"safety-net/core/rule"
)

func TestAFailingGitIsNoDamage(t *testing.T) {
	w := newRepository(t)
	w.fill("src", 40, 50_000)
	w.commit()
	want, number := w.picture(), w.before(shell("rm -rf src"))
	w.remove("src")
	// Git refuses a repository whose HEAD it cannot read, and exits with 128.
	head := w.store().Folder + "/current/git/HEAD"
	w.must(os.Rename(head, head+".away"))
	difference, err := w.past().Diff(number, nil)
	w.must(err)
	if all := fmt.Sprint(difference.Files); !strings.Contains(all, "not a git repository") {
		t.Errorf("diff does not show git's error: %.300s", all)
	}
	if err := w.past().Verify(); err == nil || !strings.Contains(err.Error(), "git failed") {
		t.Errorf("verifying gives %v", err)
	}
	w.must(os.Rename(head+".away", head))
	w.undo(number)
	w.expectPicture(want, w.picture())
}

func TestANewerJournalIsSetAside(t *testing.T) {
	const header = "SQLite format 3\x00"
	for name, paths := range map[string][]string{"all": nil, "the database by name": {"app.db"}} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.write("app.db", header+"old", "notes", "old")
			number := w.save()
			w.write("app.db", header+"new", "app.db-wal", "pages", "notes", "new", "notes-journal", "diary")
			undone := w.undo(number, paths...)
			expectList(t, "set aside", undone.SetAside, "app.db-wal.set-aside-2")
			w.expect("app.db", header+"old")
			w.expect("app.db-wal.set-aside-2", "pages")
			if _, stays := w.picture()["app.db-wal"]; stays {
				t.Error("the journal is still there")
			}
			w.undo("2")
			w.expect("app.db", header+"new")
			w.expect("app.db-wal", "pages")
		})
	}
}

func TestADatabaseIsNotRestoredWithoutItsJournal(t *testing.T) {
	w := newWorld(t)
	w.limits.MaxFile = 1000
	w.write("app.db", "SQLite format 3 old")
	number := w.save()
	w.write("app.db", "SQLite format 3 new", "app.db-wal", noise(2000))
	expectOmission(t, w.tryUndo(number).Failed, "app.db", "journal")
	w.expect("app.db", "SQLite format 3 new")
}

func TestAnUnforeseenLossIsReported(t *testing.T) {
	large := noise(8000)
	for name, c := range map[string]struct {
		harm   func(*world)
		isLoss bool
	}{
		"truncated":    {func(w *world) { w.write("deep/model.pt", "") }, true},
		"rewritten":    {func(w *world) { w.write("deep/model.pt", noise(9000)) }, true},
		"deleted":      {func(w *world) { w.remove("deep") }, true},
		"added to":     {func(w *world) { w.write("deep/model.pt", large+"more") }, false},
		"another file": {func(w *world) { w.write("a.txt", "changed") }, false},
	} {
		t.Run(name, func(t *testing.T) {
			w := newRepository(t)
			w.limits.MaxFile = 1000
			w.write("deep/model.pt", large)
			tool := shell(unknown)
			tool.ID = "call-1"
			number := w.before(tool)
			c.harm(w)
			w.save() // A call in parallel hides nothing.
			losses, err := checkpoint.After(w.places(), w.limits, &tool, false)
			w.must(err)
			notice := checkpoint.DescribeLosses(losses)
			if strings.Contains(notice, "deep/model.pt (8000 bytes)") != c.isLoss {
				t.Errorf("after the call the notice is %q", notice)
			}
			difference, err := w.past().Diff(number, nil)
			w.must(err)
			if slices.ContainsFunc(difference.Files, func(f history.File) bool { return f.Unsaved }) != c.isLoss {
				t.Errorf("diff has %+v", difference.Files)
			}
			if c.isLoss {
				expectOmission(t, w.tryUndo("").Failed, "deep/model.pt", "8000 bytes")
			}
		})
	}
}

func TestAMovedFileIsNotLost(t *testing.T) {
	w := newRepository(t)
	w.limits.MaxFile = 1000
	w.write("deep/model.pt", noise(2000))
	tool := shell(unknown)
	w.before(tool)
	w.must(os.Rename(w.path("deep"), w.path("other")))
	if losses, err := checkpoint.After(w.places(), w.limits, &tool, false); len(losses) > 0 || err != nil {
		t.Errorf("got %+v, %v", losses, err)
	}
}

func TestAFileThatKeepsChangingDropsNoCheckpoint(t *testing.T) {
	w := newRepository(t)
	w.limits.MaxProject = 40 << 20
	w.write(".gitignore", "*.sqlite\n")
	database, versions := noise(1200<<10), map[string]string{}
	for i := range 35 {
		database = database[7:] + "shifted"
		w.write("test.sqlite", database, "a.txt", fmt.Sprint(i))
		versions[w.save()] = database
	}
	if own, _ := w.diskUse(); len(w.list()) != 35 || own > 16<<20 {
		t.Errorf("%d checkpoints are left, in %d bytes", len(w.list()), own)
	}
	expectOmission(t, w.tryUndo("3").Failed, "test.sqlite", "dropped to make room")
	w.expect("a.txt", "2")
	for _, number := range []string{"1", "33"} {
		w.undo(number)
		w.expect("test.sqlite", versions[number])
	}
}

func TestOneProjectsPacksCostAnotherNothing(t *testing.T) {
	w := newRepository(t)
	w.limits.MaxProject, w.limits.MaxTotal = 2<<20, 3<<20
	w.fill("assets", 40, 100_000)
	w.commit()
	w.git("gc", "-q")
	w.save()
	other := w.in(w.host.Home + "/other")
	other.write("file", "text")
	other.save()
	w.remove(".git", "assets")
	for _, project := range []*world{w, other} {
		w.must(checkpoint.Age(project.store(), 25*time.Hour))
		project.save()
	}
	if list := other.list(); list[0].Number != 1 || len(list[0].EarlierCalls) != 1 {
		t.Errorf("the other project has %+v", list)
	}
}

func TestFilesOutsideTheProjectAreSaved(t *testing.T) {
	w := newRepository(t)
	home := w.in(w.host.Home)
	home.write(".gitconfig", "[user]\n")
	w.before(shell("git config --global user.email x@example.com"))
	expectList(t, "elsewhere", w.list()[0].Elsewhere, home.dir)
	home.write(".gitconfig", "changed")
	_, err := history.Find(w.host, home.dir).Undo(history.Undo{})
	w.must(err)
	home.expect(".gitconfig", "[user]\n")

	for i, command := range []string{"cd %s && " + unknown, unknown + " %s", "git -C %s pull", unknown + " %s/f"} {
		other := w.in(fmt.Sprint(home.dir, "/other", i))
		other.write("f", "then")
		other.git("init", "-q")
		w.before(shell(fmt.Sprintf(command, other.dir)))
		other.write("f", "now")
		other.undo("")
		other.expect("f", "then")
	}
}

func TestGitAsksBeforeItRemovesIgnoredFilesThatCannotBeSaved(t *testing.T) {
	w := newRepository(t)
	w.limits.MaxFile = 1000
	addSubmodule(w)
	w.git("worktree", "add", "-q", "../feature")
	commands := map[string]string{
		"git worktree remove ../feature": "../feature", "git worktree remove feature": "../feature",
		"git submodule deinit library": "library", "git rm library": "library",
		"git sparse-checkout set library": "src",
	}
	for command, folder := range commands {
		before := w.check(shell(command)).Verdict
		w.write(folder+"/big.log", noise(2000))
		if after := w.check(shell(command)).Verdict; before != rule.Allow || after != rule.Ask {
			t.Errorf("%s: %s without the file, and %s with it", command, before, after)
		}
		w.remove(folder + "/big.log")
	}
}

func TestCallsThatWaitTogetherShareAScan(t *testing.T) {
	w := newRepository(t)
	arrived := time.Now()
	w.save()
	first, err := checkpoint.ScanStarted(w.store())
	w.must(err)
	for i, waitingSince := range []time.Time{arrived, time.Now()} {
		_, err = checkpoint.TakeAfter(w.store(), waitingSince)
		w.must(err)
		if last, _ := checkpoint.ScanStarted(w.store()); (last == first) != (i == 0) {
			t.Errorf("call %d shares the scan: %t", i, last == first)
		}
	}
}

func TestWhatIsSavedLaterCompletesAnEarlierCheckpoint(t *testing.T) {
	w := newRepository(t)
	w.fill("data", 700, 10)
	want := w.picture()
	_, err := checkpoint.TakeAfter(w.store(), longAgo)
	w.must(err)
	if !w.list()[0].Incomplete {
		t.Fatal("the scan was not cut short")
	}
	w.must(checkpoint.Finish(w.host, w.dir))
	w.remove("data")
	w.undo("1")
	w.expectPicture(want, w.picture())
}

func TestNoCheckpointBuildsOnZerosThatAPowerCutLeft(t *testing.T) {
	for _, file := range []string{"objects", "index"} {
		t.Run(file, func(t *testing.T) {
			w := newRepository(t)
			w.write("notes", noise(5000))
			time.Sleep(60 * time.Millisecond) // so that the scan trusts its cache
			w.save()
			name := w.store().Folder + "/current/" + file
			info, err := os.Stat(name)
			w.must(err)
			data, err := os.ReadFile(name)
			w.must(err)
			clear(data[len(data)/2:])
			w.must(errors.Join(os.WriteFile(name, data, 0o600), os.Chtimes(name, time.Time{}, info.ModTime())))
			w.expectProblem(w.hook(shell(unknown)), "damaged")
			w.expectRecovery()
		})
	}
}

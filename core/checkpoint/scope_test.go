package checkpoint_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"safety-net/core/agent/call"
	"safety-net/core/checkpoint"
	"safety-net/core/checkpoint/history"
	"safety-net/core/rule"
)

func TestWhichCallsGetACheckpoint(t *testing.T) {
	w := newRepository(t)
	for _, c := range []call.Call{shell("git status && grep -rn x . | head"), shell("cat a.txt"), {Files: []call.File{{Action: call.Read, Path: "a.txt"}}}} {
		if w.hook(c); len(w.list()) > 0 {
			t.Fatalf("%s is read-only", c.Summary())
		}
	}
	for i, c := range []call.Call{shell(unknown), shell("echo x > a.txt"), edit("a.txt"), {Tool: "mcp__db__migrate", Opaque: true}} {
		w.write("a.txt", fmt.Sprint(i))
		if got := w.before(c); got != fmt.Sprint(i+1) {
			t.Fatalf("%s got no checkpoint", c.Tool)
		}
	}
	w.limits.Enabled = false
	w.write("a.txt", "off")
	if w.save() != "4" {
		t.Error("a checkpoint was taken although they are off")
	}
}

func TestIdenticalStatesAreStoredOnce(t *testing.T) {
	w := newRepository(t)
	w.write("notes", noise(100_000))
	first, second := shell("first --token=ghp_"+strings.Repeat("a1", 18)), shell("second")
	first.ID, second.ID = "call-1", "call-2"
	w.before(first)
	w.must(os.Chtimes(w.path("notes"), time.Time{}, time.Unix(1e9, 0)))
	w.before(second)
	list := w.list()
	if len(list) != 1 || list[0].Summary != "second" || !list[0].Preceded("", "call-1") || !list[0].Preceded("", "call-2") {
		t.Fatalf("got %+v", list)
	}
	if summary := list[0].EarlierCalls[0].Summary; strings.Contains(summary, "a1a1") {
		t.Errorf("the ledger holds a token: %s", summary)
	}
	w.must(os.Rename(w.path("notes"), w.path("moved")))
	w.save()
	if own, _ := w.diskUse(); own > 110_000 {
		t.Errorf("the store takes %d bytes", own)
	}
}

func TestSeesAChangeThatKeepsSizeAndTime(t *testing.T) {
	w := newWorld(t)
	for i := range 50 {
		w.write("a.txt", fmt.Sprintf("%03d", i))
		if got := w.save(); got != fmt.Sprint(i+1) {
			t.Fatalf("change %d was missed", i)
		}
	}
}

func TestWhatAScanSkips(t *testing.T) {
	w := newRepository(t)
	w.limits.MaxFile = 3 << 20
	w.write(".gitignore", "/data\n/small\n/mixed\n*.log\n", "dev.log", noise(2<<20), "tracked.log", noise(2<<20), "untracked.bin", noise(2<<20),
		"huge.bin", noise(4<<20), "node_modules/x/index.js", "x", "small/kept", "k", "mixed/tracked", "t", "build/script.sh", "s")
	w.fill("data", 201, 1)
	w.fill("mixed/rest", 201, 1)
	w.fill("build/tracked", 201, 1)
	w.git("add", "-f", "tracked.log", "mixed/tracked", "build")
	want, number := w.picture(), w.save()
	w.wreck()
	undone := w.tryUndo(number)
	var failed []string
	for _, o := range undone.Failed {
		failed = append(failed, o.Path)
	}
	expectList(t, "not restored", failed, "data", "dev.log", "huge.bin", "mixed/rest")
	expectOmission(t, undone.Left, "node_modules/", "installed packages")
	for name := range want {
		for _, skipped := range append(failed, "node_modules") {
			if name == skipped || strings.HasPrefix(name, skipped+"/") {
				delete(want, name)
			}
		}
	}
	w.expectPicture(want, w.picture())
}

func TestSkipsAreJudgedAgain(t *testing.T) {
	for name, change := range map[string]func(*world){
		"no longer ignored":    func(w *world) { w.write("src/.gitignore", "") },
		"let in by a new file": func(w *world) { w.write("src/deep/.gitignore", "!set/\n") },
		"now tracked":          func(w *world) { w.git("add", "-f", "src/deep/set") },
		"smaller":              func(w *world) { w.remove("src/deep/set/1") },
	} {
		t.Run(name, func(t *testing.T) {
			w := newRepository(t)
			w.write("src/.gitignore", "set/\n")
			w.fill("src/deep/set", 250, 1)
			time.Sleep(100 * time.Millisecond) // so that the scan trusts what it sees
			w.save()
			change(w)
			w.roundTrip()
		})
	}
	t.Run("grown", func(t *testing.T) {
		w := newRepository(t)
		w.fill("data", 10, 1)
		w.save()
		w.fill("data", 250, 1)
		number := w.save()
		w.remove("data")
		expectOmission(t, w.tryUndo(number).Failed, "data", "over 200 entries")
	})
}

func TestKnownTargetsAreSavedWhereScansSkipThem(t *testing.T) {
	for _, c := range []struct {
		call call.Call
		lost string
	}{
		{shell("rm -rf data"), "data"},
		{shell("rm -r data/*"), "data/1"},
		{shell("mv data /tmp/data"), "data"},
		{shell("find . -name '*.bin' -delete"), "data/2/200.bin"},
		{shell("find data -type f -delete"), "data/2"},
		{shell("rm -rf src"), "src"},
		{shell("rm dev.log"), "dev.log"},
		{shell("cp a.txt dev.log"), "dev.log"},
		{edit("data/0/7.bin"), "data/0/7.bin"},
		{edit("node_modules/x/index.js"), "node_modules/x/index.js"},
		{call.Call{Files: []call.File{{Action: call.DeleteTree, Path: "data"}}}, "data"},
	} {
		t.Run(c.call.Summary(), func(t *testing.T) {
			w := newRepository(t)
			w.fill("data", 201, 10)
			w.write("dev.log", noise(5<<20), "src/test.log", noise(2<<20), "node_modules/x/index.js", "x")
			want := w.picture()
			w.before(c.call)
			w.remove(c.lost)
			w.save() // as before the call that runs undo
			w.undo("")
			w.expectPicture(want, w.picture())
		})
	}
}

func TestATargetThatCannotBeSavedAsks(t *testing.T) {
	w := newRepository(t)
	w.limits.MaxFile, w.limits.MaxTargets = 1000, 2500
	large, small := noise(1001), noise(900)
	w.write("big.sqlite", large, "data/a/1", small, "data/a/2", small, "data/b/3", small, "dist/app.js", large, "web/node_modules/x", large,
		"vendor/lib/.git/HEAD", "", "module/.git", "gitdir: ../.git/modules/module\n", "clean.sh", "rm big.sqlite\n")
	for command, want := range map[string]rule.Verdict{
		"rm big.sqlite": rule.Ask, "echo x > big.sqlite": rule.Ask, "mv a.txt big.sqlite": rule.Ask, "find . -name '*.sqlite' -delete": rule.Ask,
		"rm -rf data": rule.Ask, "rm -rf data/a data/b": rule.Ask, "find data -type f -delete": rule.Ask, "rm -rf vendor": rule.Ask,
		"rm -rf data/a": rule.Allow, "rm -rf data/a data/a/1": rule.Allow, "echo x >> big.sqlite": rule.Allow, "mv big.sqlite old.sqlite": rule.Allow,
		"rm -rf dist web": rule.Allow, "rm dist/app.js": rule.Allow, "rm -rf module": rule.Allow, "rmdir data": rule.Allow,
		"find . -name '*.pyc' -delete": rule.Allow, "find . -type d -empty -delete": rule.Allow, "tar xf release.tar": rule.Allow,
		"mv big.sqlite x && rm x": rule.Ask, "mv big.sqlite x; mv x y; : > y": rule.Ask, "mv big.sqlite /tmp/x && rm -rf /tmp/x": rule.Ask,
		"mkdir t && mv data t && rm -rf t": rule.Ask, "mkdir t && mv data t && rm -rf t/*": rule.Ask, "mv vendor v && rm -rf v/lib": rule.Ask,
		"mv big.sqlite dist && rm -rf dist": rule.Ask, "mv big.sqlite x; mv a.txt x": rule.Ask, "mv data d && rm -rf d/*": rule.Ask,
		`python3 -c 'import os; os.rename("big.sqlite", "x"); os.remove("x")'`: rule.Ask,
		"rm -f x; mv big.sqlite x": rule.Allow, "mv data d && rm -rf d/a": rule.Allow, "mv dist old && rm -rf old": rule.Allow,
		"mv big.sqlite x && echo y >> x": rule.Allow, "mv big.sqlite x && mv x y": rule.Allow,
		"find . -size +1M -delete": rule.Ask, "find . -size +1M -exec rm {} +": rule.Ask, "find . -size 0 -delete": rule.Allow,
		"mv data a; for i in {1..40}; do mv -T a a/x$i; mv -T a/x$i a; done; rm -rf a": rule.Ask,
		"sh clean.sh": rule.Allow, `rm -rf "data/$UNKNOWN.tmp"`: rule.Allow,
	} {
		if d := w.check(shell(command)); d.Verdict != want || want == rule.Ask && d.Finding.Rule.ID != "rm.unsaved" {
			t.Errorf("%s: got %s, want %s\n%s", command, d.Verdict, want, d.Message())
		}
	}
	if _, err := os.Stat(w.store().Folder); err == nil {
		t.Error("judging a call wrote to the store")
	}
	if notice := w.hook(shell("rm big.sqlite")); notice != "" {
		t.Errorf("beside the question, there is the notice %q", notice)
	}
	if notice := w.hook(shell("sh clean.sh")); !strings.Contains(notice, "big.sqlite is not in the checkpoint") {
		t.Errorf("the notice is %q", notice)
	}
	w.limits.Enabled = false
	if w.check(shell("rm big.sqlite")).Verdict != rule.Allow || w.check(shell("rm -rf vendor")).Verdict != rule.Ask {
		t.Error("without checkpoints, only the loss of history should ask")
	}
}

func TestHomeAndRootAreNeverScanned(t *testing.T) {
	w := newWorld(t)
	home := w.in(w.host.Home)
	home.git("init", "-q")
	home.write("diary.txt", noise(100_000), "todo.txt", "then")
	for _, session := range []*world{home, w.in("/")} {
		if session.hook(shell(unknown)); len(checkpoint.Usages(w.places())) > 0 {
			t.Fatalf("a call in %s made a store", session.dir)
		}
	}
	home.before(edit("todo.txt"))
	home.write("todo.txt", "now", "diary.txt", "changed")
	_, err := history.Find(w.host, home.dir).Undo(history.Undo{})
	w.must(err)
	home.expect("todo.txt", "then")
	home.expect("diary.txt", "changed")
	if _, total := w.diskUse(); total > 5000 {
		t.Errorf("the stores take %d bytes", total)
	}
	home.undo("")
	home.expect("todo.txt", "now")
}

func TestARepositoryOfDotfilesHidesNothingInAProject(t *testing.T) {
	w := newWorld(t)
	home := w.in(w.host.Home)
	home.git("init", "-q")
	home.write(".gitignore", "*\n")
	w.fill("notes", 250, 10)
	w.roundTrip()
}

func TestBuildOutputTakesNoRoomFromATarget(t *testing.T) {
	w := newRepository(t)
	w.limits.MaxTargets = 3 << 20
	database := noise(2 << 20)
	w.write("pkg/build/app.bin", noise(2<<20), "pkg/dev.log", database)
	number := w.before(shell("rm -rf pkg"))
	w.remove("pkg")
	w.tryUndo(number)
	w.expect("pkg/dev.log", database)
}

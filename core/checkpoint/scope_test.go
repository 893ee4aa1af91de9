package checkpoint_test

import (
	"fmt"
	"os"
	"os/exec"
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
	if len(list) != 1 || list[0].Summary != "second" ||
		!preceded(list[0], "", "call-1") || !preceded(list[0], "", "call-2") {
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

func TestOnlyWhatAToolCanMakeAgainIsSkipped(t *testing.T) {
	const tag = "Signature: 8a477f597d28d172789f06886806bc55\n"
	for name, c := range map[string]struct {
		folder  string
		files   []string
		skipped bool
	}{
		"packages":              {"node_modules", nil, true},
		"an environment":        {"env", []string{"env/pyvenv.cfg", ""}, true},
		"a tagged cache":        {"stuff", []string{"stuff/CACHEDIR.TAG", tag}, true},
		"Maven's output":        {"target", []string{"pom.xml", ""}, true},
		"Vite's output":         {"dist", []string{"package.json", `{"devDependencies": {"vite": "7"}}`}, true},
		"TypeScript's output":   {"lib", []string{"tsconfig.json", `{"compilerOptions": {"outDir": "./lib/",}} // c`}, true},
		"CMake's output":        {"debug", []string{"debug/CMakeCache.txt", ""}, true},
		"vendored modules":      {"vendor", []string{"go.mod", "", "vendor/modules.txt", ""}, true},
		"it ignores itself":     {"env", []string{".gitignore", "", "env/pyvenv.cfg", "", "env/.gitignore", "*\n"}, true},
		"only a name":           {"target", nil, false},
		"no tool that fills it": {"dist", []string{"package.json", `{"dependencies": {"left-pad": "1"}}`}, false},
		"no environment":        {"venv", nil, false},
		"a false tag":           {"stuff", []string{"stuff/CACHEDIR.TAG", "notes"}, false},
		"not ignored":           {"target", []string{".gitignore", "", "Cargo.toml", ""}, false},
		"a repository":          {"target", []string{"Cargo.toml", "", "target/.git/HEAD", ""}, false},
		"scripts in bin":        {"bin", []string{"go.mod", ""}, false},
	} {
		t.Run(name, func(t *testing.T) {
			w := newRepository(t)
			w.write(".gitignore", c.folder+"\n", c.folder+"/sub/file", "text")
			w.write(c.files...)
			number := w.before(shell("rm -rf " + c.folder + "/sub"))
			w.remove(c.folder + "/sub")
			restored := w.undo(number).Restored
			if skipped := len(restored) == 0; skipped != c.skipped {
				t.Errorf("undo restores %q", restored)
			}
		})
	}
}

func TestNeitherNamesNorCountsLeaveAnythingOut(t *testing.T) {
	w := newRepository(t)
	w.write(".gitignore", "/data\n/out\n/node_modules\n*.log\n", "dev.log", noise(2<<20), "out/lib.so", noise(2<<20),
		"node_modules/patched.js", "x")
	w.fill("data", 250, 1)
	w.git("add", "-f", "node_modules")
	w.roundTrip()
}

func TestSkipsAreJudgedAgain(t *testing.T) {
	for name, change := range map[string]func(*world){
		"no longer ignored":    func(w *world) { w.write("src/.gitignore", "") },
		"let in by a new file": func(w *world) { w.write("src/deep/.gitignore", "!set/\n") },
		"now tracked":          func(w *world) { w.git("add", "-f", "src/deep/set") },
		"no longer marked":     func(w *world) { w.remove("src/deep/set/pyvenv.cfg") },
	} {
		t.Run(name, func(t *testing.T) {
			w := newRepository(t)
			w.write("src/.gitignore", "set/\n", "src/deep/set/pyvenv.cfg", "", "src/deep/set/lib/x.py", "x")
			time.Sleep(100 * time.Millisecond) // so that the scan trusts what it sees
			w.save()
			change(w)
			w.roundTrip()
		})
	}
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
			w.limits.MaxProject = 2 << 20 // so that scans have no room for these
			w.fill("data", 201, 5000)
			w.write("dev.log", noise(2<<20), "src/test.log", noise(2<<20))
			w.write("node_modules/x/index.js", "x", ".git/info/exclude", "node_modules\n")
			want := w.picture()
			w.hook(c.call)
			w.remove(c.lost)
			w.hook(shell(unknown)) // as before the call that runs undo
			w.undo("")
			w.expectPicture(want, w.picture())
		})
	}
}

func TestAnArchiveIsReadHoweverItIsPacked(t *testing.T) {
	w := newRepository(t)
	w.limits.MaxFile = 1000
	w.write("big.sqlite", noise(1001), "seed/big.sqlite", "")
	if err := exec.Command("tar", "-cJf", w.path("over.tar.xz"), "-C", w.path("seed"), "big.sqlite").Run(); err != nil {
		t.Skip("this machine's tar cannot pack with xz:", err)
	}
	for command, want := range map[string]rule.Verdict{"tar xf over.tar.xz": rule.Ask, "tar xf over.tar.xz -C seed": rule.Allow} {
		if got := w.check(shell(command)).Verdict; got != want {
			t.Errorf("%s: want %s, got %s", command, want, got)
		}
	}
}

func TestATargetThatCannotBeSavedAsks(t *testing.T) {
	w := newRepository(t)
	w.limits.MaxFile, w.limits.MaxTargets = 1000, 2500
	large, small := noise(1001), noise(900)
	w.write("big.sqlite", large, "data/a/1", small, "data/a/2", small, "data/b/3", small, "dist/app.js", large, "web/node_modules/x", large,
		"vendor/lib/.git/HEAD", "", "module/.git", "gitdir: ../.git/modules/module\n", "clean.sh", "rm big.sqlite\n")
	w.write(".gitignore", "data\ndist\nnode_modules\n.terraform\n", "package.json", `{"devDependencies": {"vite": "7"}}`,
		"seed/big.sqlite", "", "Makefile", "clean:\n\tgit clean -fdX\n", "lib/node_modules/@a/mine/.git/HEAD", "")
	w.write(".terraform.lock.hcl", "", ".terraform/modules/vpc/.git/HEAD", "")
	w.write("purge.sh", "git clean -ffdX vendor\n", "tidy.sh", "git clean -fdX vendor\n")
	w.archive("over.tgz", "v1/big.sqlite")
	w.archive("over.zip", "big.sqlite")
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
		"find . -size +900c -delete": rule.Ask, "find . -size +900c -exec rm {} +": rule.Ask, "find . -size 0 -delete": rule.Allow,
		"mv data a; for i in {1..40}; do mv -T a a/x$i; mv -T a/x$i a; done; rm -rf a": rule.Ask,
		"tar xzf over.tgz --strip-components=1":                                        rule.Ask, "tar xzf over.tgz": rule.Allow, "unzip -o over.zip": rule.Ask,
		"unzip -n over.zip": rule.Allow, "cp -r seed/. .": rule.Ask, "cp -r seed/. data": rule.Allow,
		"mv big.sqlite /tmp/x": rule.Ask, "mv big.sqlite /tmp/set-aside; mv /tmp/set-aside back.sqlite": rule.Allow,
		"mv vendor /var/tmp/old": rule.Ask, "mv big.sqlite dist/": rule.Ask, "mv a.txt /tmp/x": rule.Allow,
		"sqlite3 big.sqlite 'delete from t where id = 1'": rule.Ask, "make clean": rule.Ask,
		"sqlite3 big.sqlite 'insert into t values (1)'": rule.Allow, "rm -rf lib/node_modules": rule.Ask,
		`python3 -c "import sqlite3; sqlite3.connect('big.sqlite').execute('update t set a=1 where b')"`: rule.Ask,
		"find vendor/lib -delete": rule.Ask, "rsync -a --delete seed/ vendor/lib/": rule.Ask,
		"rsync -a seed/ .": rule.Ask, "rsync -a seed .": rule.Allow, "gunzip -f big.sqlite.gz": rule.Ask,
		"find . -size +1000c | xargs rm": rule.Ask, "find . -size +2k | xargs rm": rule.Allow,
		"cat over.tgz | tar xz --strip-components 1": rule.Ask, "find . -path './data/*' -delete": rule.Ask,
		"python3 -m zipfile -e over.zip .": rule.Ask, "python3 -m zipfile -e over.zip seed": rule.Allow,
		"rm -rf .terraform": rule.Allow, "sh purge.sh": rule.Ask, "sh tidy.sh": rule.Allow,
		"sh clean.sh": rule.Ask, `rm -rf "data/$UNKNOWN.tmp"`: rule.Allow,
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
	w.limits.MaxProject = 2 << 20
	w.write("pkg/build/app.bin", noise(2<<20), "pkg/dev.log", database, "pkg/build.gradle", "", "pkg/.gitignore", "build")
	w.hook(shell("rm -rf pkg"))
	number := w.latest()
	w.remove("pkg")
	w.tryUndo(number)
	w.expect("pkg/dev.log", database)
}

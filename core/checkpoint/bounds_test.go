package checkpoint_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"safety-net/core/checkpoint"
	"safety-net/core/checkpoint/history"
)

var longAgo = time.Now().AddDate(0, 0, -31)

func TestOneProjectIsBounded(t *testing.T) {
	for _, command := range []string{unknown, "echo > node_modules/x.js"} {
		t.Run(command, func(t *testing.T) {
			w := newRepository(t)
			w.limits.MaxProject = 2 << 20
			name := "churn"
			if command != unknown {
				w.write(".gitignore", "node_modules\n")
				name = "node_modules/x.js"
			}
			texts := map[string]string{}
			for i := range 60 {
				text := noise(150_000)
				w.write(name, text)
				if texts[w.before(shell(command))] = text; len(texts) != i+1 {
					t.Fatal("a number was given twice")
				}
				if own, _ := w.diskUse(); own > w.limits.MaxProject {
					t.Fatalf("the store takes %d bytes", own)
				}
			}
			list := w.list()
			if len(list) < 6 || list[0].Number == 1 {
				t.Fatalf("%d checkpoints are left, from number %d", len(list), list[0].Number)
			}
			for _, c := range list {
				w.undo(fmt.Sprint(c.Number))
				w.expect(name, texts[fmt.Sprint(c.Number)])
			}
		})
	}
}

func TestAProjectTooLargeForItsStoreIsReported(t *testing.T) {
	w := newWorld(t)
	w.limits.MaxProject = 1 << 20
	w.fill("assets", 20, 100_000)
	w.write("src/main.go", noise(50_000))
	if notice := w.hook(shell(unknown)); !strings.Contains(notice, "too large for its store") {
		t.Errorf("the notice is %q", notice)
	}
	w.write("a.txt", "then")
	number := w.save()
	w.remove("a.txt", "src")
	expectList(t, "restored", w.undo(number).Restored, "a.txt", "src/", "src/main.go")
	running, err := w.store().Open(0) // a hook at work must not hide the problem
	w.must(err)
	defer func() { w.must(running.Close()) }()
	if own, _ := w.diskUse(); own > w.limits.MaxProject || len(w.past().Status().Problems) != 1 {
		t.Errorf("the store takes %d bytes, and the problems are %q", own, w.past().Status().Problems)
	}
}

func TestAllProjectsTogetherAreBounded(t *testing.T) {
	w := newWorld(t)
	w.limits.MaxTotal = 1 << 20
	var projects []*world
	for i := range 8 {
		p := w.in(fmt.Sprint(w.host.Home, "/project", i))
		p.write("file", noise(300_000))
		p.save()
		used := time.Now().Add(time.Duration(i-10) * time.Minute)
		w.must(os.Chtimes(p.store().Folder+"/state", used, used))
		if _, total := w.diskUse(); total > w.limits.MaxTotal {
			t.Fatalf("the stores take %d bytes", total)
		}
		projects = append(projects, p)
	}
	for i, p := range projects {
		if kept := len(p.list()) > 0; kept != (i >= 5) {
			t.Errorf("project %d: kept is %t", i, kept)
		}
	}
}

func TestPacksThatGitHasLetGoOfAreDropped(t *testing.T) {
	w := newRepository(t)
	w.limits.MaxProject = 2 << 20
	w.fill("assets", 40, 100_000)
	w.commit()
	w.git("gc", "-q")
	number := w.save()
	w.remove(".git", "assets")
	nextDay := func() {
		w.must(checkpoint.Age(w.store(), 25*time.Hour))
		w.save()
		w.save()
	}
	nextDay()
	if restored := w.undo(number, "assets/0/39.bin").Restored; len(restored) != 3 {
		t.Errorf("the last day's checkpoints restore %q", restored)
	}
	w.must(os.Chtimes(w.store().Folder+"/previous/ledger.jsonl", longAgo, longAgo))
	nextDay()
	if own, _ := w.diskUse(); own > w.limits.MaxProject {
		t.Errorf("the store takes %d bytes", own)
	}
}

func TestIdleStoresAreDeleted(t *testing.T) {
	w := newRepository(t)
	w.save()
	w.must(os.Chtimes(w.store().Folder+"/state", longAgo, longAgo))
	other := w.in(w.host.Home + "/other")
	other.write("file", "text")
	other.save()
	if stores := checkpoint.Usages(w.places()); len(stores) != 1 || stores[0].Folder != other.store().Folder {
		t.Errorf("got %+v", stores)
	}
}

func TestAScanThatRunsOutOfTimeGoesOnInTheNextCall(t *testing.T) {
	w := newRepository(t)
	w.fill("data", 700, 10)
	trouble, err := checkpoint.TakeAfter(w.store(), longAgo)
	if w.must(err); !strings.Contains(trouble, "incomplete") || !w.list()[0].Incomplete {
		t.Fatalf("the trouble is %q", trouble)
	}
	w.before(edit("a.txt"))
	w.roundTrip()
	if list := w.list(); list[1].Incomplete || list[1].Tool == "undo" {
		t.Errorf("got %+v", list)
	}
}

func TestAWeekOldGenerationIsReplacedAndStillRestores(t *testing.T) {
	w := newRepository(t)
	for week := range 3 {
		w.write("a.txt", fmt.Sprint("week ", week))
		w.save()
		w.must(checkpoint.Age(w.store(), 8*24*time.Hour))
	}
	w.undo("2")
	w.expect("a.txt", "week 1")
	if _, err := w.past().Undo(history.Undo{Which: "1"}); err == nil {
		t.Error("the first generation is still there")
	}
}

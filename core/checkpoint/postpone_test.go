//go:build unix && !portablestat

package checkpoint_test

import (
	"os"
	"testing"
	"time"

	"safety-net/core/checkpoint"
	"safety-net/core/checkpoint/history"
)

// postponedStep makes a step whose result is still owed.
func (w *world) postponedStep(command string, change func()) int64 {
	w.Helper()
	a := w.actor("one")
	a.postpones = true
	number := a.do(shell(command), change)
	if w.hasResult() {
		w.Fatal("the result is not postponed")
	}
	return number
}

func (w *world) hasResult() bool {
	lines, err := w.store().Lines()
	w.must(err)
	return lines[len(lines)-1].Event == checkpoint.Result
}

// changesOf lists a step's paths, with a question mark after each that is uncertain.
func (w *world) changesOf(number int64) (names []string) {
	shown, err := w.past().Show(number, nil)
	w.must(err)
	for _, c := range shown.Changes {
		if c.Uncertain {
			c.Path += "?"
		}
		names = append(names, c.Path)
	}
	return names
}

func TestAChangeBeforeAPostponedScanIsNotTheSteps(t *testing.T) {
	for name, c := range map[string]struct {
		command string
		byUser  func(*world)
		want    []string
	}{
		"nothing":       {unknown, func(*world) {}, []string{"a.txt"}},
		"an edit":       {unknown, func(w *world) { w.write("src/b.txt", "mine") }, []string{"a.txt"}},
		"new files":     {unknown, func(w *world) { w.write("new", "mine", "x/y/z", "mine") }, []string{"a.txt"}},
		"a commit":      {unknown, func(w *world) { w.commit() }, []string{"a.txt"}},
		"the same file": {"echo > a.txt", func(w *world) { w.write("a.txt", "mine") }, []string{"a.txt?"}},
		"a deletion":    {unknown, func(w *world) { w.remove("src/b.txt") }, []string{"a.txt", "src/b.txt?"}},
		"a move": {
			unknown, func(w *world) { w.must(os.Rename(w.path("src"), w.path("to"))) },
			[]string{"a.txt", "src/b.txt?", "to/b.txt?"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newRepository(t)
			number := w.postponedStep(c.command, func() { w.write("a.txt", "the step's") })
			c.byUser(w)
			w.store().Settle()
			expectList(t, "changes", w.changesOf(number), c.want...)
			if shown, _ := w.past().Show(number, nil); len(shown.Git) > 0 {
				t.Errorf("git: %+v", shown.Git)
			}
		})
	}
}

func TestAnOverdueScanCannotTellWhoChangedAFile(t *testing.T) {
	w := newRepository(t)
	number := w.postponedStep(unknown, func() { w.write("a.txt", "the step's") })
	time.Sleep(2100 * time.Millisecond)
	w.write("a.txt", "mine")
	expectList(t, "changes", w.changesOf(number), "a.txt?")
}

func TestTheNextCallSharesTheScanThatIsOwed(t *testing.T) {
	w := newRepository(t)
	number := w.postponedStep(unknown, func() { w.write("a.txt", "the step's") })
	w.write("src/b.txt", "mine")
	next := w.save()
	lines, err := w.store().Lines()
	w.must(err)
	started, err := checkpoint.ScanStarted(w.store())
	w.must(err)
	if result := lines[1]; result.Event != checkpoint.Result || result.Time.UnixMilli() < started/1e6 {
		t.Errorf("a scan began at %d, after %+v", started, result)
	}
	w.remove("src")
	w.undo(next)
	w.tryRevert(history.Revert{Steps: []int64{number}})
	w.expect("a.txt", "a\n")
	w.expect("src/b.txt", "mine")
}

func TestTheBackgroundProcessEntersTheResult(t *testing.T) {
	w := newRepository(t)
	w.postponedStep(unknown, func() { w.remove("src") })
	w.must(checkpoint.Finish(w.host, w.dir))
	if !w.hasResult() {
		t.Error("the result is still owed")
	}
}

func TestTheReportOfALossIsNotPostponed(t *testing.T) {
	w := newRepository(t)
	w.limits.MaxFile = 1000
	w.write("src/large", noise(2000))
	w.postponedStep(unknown, func() { w.write("a.txt", "harmless") })
	a := w.actor("two")
	c := a.own(shell(unknown))
	a.check(c).Checkpoint()
	w.remove("src/large")
	if postponed, err := checkpoint.Postpone(w.store(), &c); postponed || err != nil {
		t.Errorf("postponed: %t, %v", postponed, err)
	}
}

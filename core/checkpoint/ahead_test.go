package checkpoint_test

import (
	"testing"
	"time"

	"safety-net/core/checkpoint"
)

// scansAhead runs the background process after a prompt, and reports whether it has scanned.
func (w *world) scansAhead() bool {
	w.Helper()
	w.actor("one").prompt("go on")
	before, err := checkpoint.ScanStarted(w.store())
	w.must(err)
	w.must(checkpoint.Finish(w.host, w.dir))
	after, err := checkpoint.ScanStarted(w.store())
	w.must(err)
	return after != before
}

func TestAPromptIsScannedAheadOfOnlyWhenTheCallWouldBeSlow(t *testing.T) {
	w := newRepository(t)
	if w.scansAhead() {
		t.Error("a project of three files was scanned ahead")
	}
	w.fill("many", 300, 10)
	w.commit()
	if !w.scansAhead() || len(w.list()) > 0 {
		t.Errorf("the first scan was left to the call, or has made checkpoints: %v", w.list())
	}
	if w.scansAhead() {
		t.Error("the project was scanned again, although nothing has changed")
	}
	time.Sleep(50 * time.Millisecond) // The file system's clock lags.
	w.write("a.txt", "pulled")
	w.commit()
	if !w.scansAhead() {
		t.Error("what git has changed was left to the call")
	}
}

func TestAChangeAfterTheScanAheadIsSaved(t *testing.T) {
	w := newRepository(t)
	w.fill("many", 300, 10)
	w.commit()
	w.write("early", "before the prompt")
	if !w.scansAhead() {
		t.Fatal("there was no scan ahead")
	}
	w.write("a.txt", "while the model thinks", "late", "likewise")
	w.roundTrip()
}

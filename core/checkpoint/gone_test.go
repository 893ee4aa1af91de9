package checkpoint_test

import (
	"os"
	"testing"

	"safety-net/core/checkpoint/history"
)

// The project is too large to be scanned at an edit, so its last edits are in no scan.
func TestALargeProjectThatIsGoneComesBackWithItsLastEdits(t *testing.T) {
	w := newWorld(t)
	w.fill("many", 5010, 1)
	w.write("a.txt", "first")
	a := w.actor("one")
	a.do(shell("make"), func() { w.write("built.txt", "built") })
	a.edits("a.txt", "second")
	a.edits("new/b.txt", "new")
	want := w.picture()
	w.must(os.RemoveAll(w.dir))
	_, err := history.Exactly(w.host, w.dir, w.dir).Undo(history.Undo{Which: history.LastSeen})
	w.must(err)
	w.expectPicture(want, w.picture())
}

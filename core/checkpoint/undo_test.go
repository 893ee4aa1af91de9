package checkpoint_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"safety-net/core/checkpoint"
	"safety-net/core/checkpoint/history"
)

func TestBareUndoPassesOverItsOwnCheckpointAndCanBeUndone(t *testing.T) {
	w := newRepository(t)
	w.before(edit("a.txt"))
	w.write("a.txt", "first edit")
	w.before(edit("src/b.txt"))
	w.write("src/b.txt", "second edit", "new/file", "new")
	w.before(shell("safety-net undo"))

	undone := w.undo("")
	expectList(t, "restored", undone.Restored, "src/b.txt")
	expectList(t, "new", undone.New, "new/")
	w.expect("a.txt", "first edit")
	w.expect("new/file", "new")

	w.undo(undone.Before.ID)
	w.expect("src/b.txt", "second edit")
}

func TestDryRunChangesNothing(t *testing.T) {
	w := newRepository(t)
	w.save()
	w.remove("src")
	want := w.picture()
	undone, err := w.past().Undo(history.Undo{DryRun: true})
	w.must(err)
	expectList(t, "restored", undone.Restored, "src/", "src/b.txt")
	if w.expectPicture(want, w.picture()); w.latest() != "1" {
		t.Error("a dry run took a checkpoint")
	}
}

func TestUndoOfPaths(t *testing.T) {
	w := newRepository(t)
	w.write("src/c.txt", "c")
	w.save()
	w.remove("src")
	w.save()
	w.write("a.txt", "later")
	expectList(t, "restored", w.undo("", "src/c.txt").Restored, "src/", "src/c.txt")
	w.expect("a.txt", "later")
	expectOmission(t, w.tryUndo("1", "src/typo").Failed, "src/typo", "no such path")
	if _, err := w.past().Undo(history.Undo{Paths: []string{"../elsewhere"}}); err == nil {
		t.Error("a path outside the project was accepted")
	}
}

func TestUndoRefusesAnotherBranch(t *testing.T) {
	w := newRepository(t)
	number := w.save()
	w.git("switch", "-qc", "feature")
	if w.save() == number {
		t.Error("the new branch has no checkpoint of its own")
	}
	w.write("a.txt", "feature")
	var refusal *history.BranchError
	if _, err := w.past().Undo(history.Undo{Which: number}); !errors.As(err, &refusal) {
		t.Fatalf("got %v", err)
	}
	w.expect("a.txt", "feature")
	_, err := w.past().Undo(history.Undo{Which: number, Force: true})
	w.must(err)
	w.expect("a.txt", "a\n")
}

func TestAnEditIsNotRebuiltFromAnotherBranchsScan(t *testing.T) {
	w := newRepository(t)
	w.save()
	w.must(checkpoint.PretendLarge(w.store()))
	number := w.before(edit("a.txt"))
	w.write("a.txt", "edited")
	w.commit()
	w.git("switch", "-qc", "feature")
	w.write("src/b.txt", "feature")
	w.commit()
	w.save()
	w.git("switch", "-q", "main")
	expectList(t, "restored", w.undo(number).Restored, "a.txt")
}

func TestUndoLeavesTheGuardsSettingsUnlessNamed(t *testing.T) {
	for _, name := range []string{".cc-safety-net/policy.json", ".claude/settings.json", ".claude/guardrails.json"} {
		t.Run(name, func(t *testing.T) {
			w := newRepository(t)
			w.write(name, "{}")
			number := w.save()
			w.write(name, "{ }", "a.txt", "changed")
			expectOmission(t, w.undo(number, ".").Left, name, "guard")
			w.expect(name, "{ }")
			w.expect("a.txt", "a\n")
			w.undo(number, name)
			w.expect(name, "{}")
		})
	}
}

func TestUndoDestroysNothing(t *testing.T) {
	for name, c := range map[string]struct {
		change       func(*world)
		path, reason string
	}{
		"a folder in a file's place": {func(w *world) { w.remove("a.txt"); w.write("a.txt/new", "new") }, "a.txt", "now a folder"},
		"a file in a folder's place": {func(w *world) { w.remove("src"); w.write("src", "new") }, "src/", "now a file"},
		"a file too large to save":   {func(w *world) { w.write("a.txt", noise(2000)) }, "a.txt", "cannot be saved first"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newRepository(t)
			w.limits.MaxFile = 1000
			w.save()
			c.change(w)
			want := w.picture()
			expectOmission(t, w.tryUndo("").Failed, c.path, c.reason)
			w.expectPicture(want, w.picture())
		})
	}
	t.Run("a file that scans now skip", func(t *testing.T) {
		w := newRepository(t)
		w.write("dev.log", "small")
		number, grown := w.save(), noise(2<<20)
		w.write("dev.log", grown)
		undone := w.undo(number)
		w.expect("dev.log", "small")
		w.undo(fmt.Sprint(undone.Before.Number))
		w.expect("dev.log", grown)
	})
}

func TestDiff(t *testing.T) {
	w := newRepository(t)
	w.write(".env", "TOKEN=first-secret\n", "id_rsa", "gone-secret\n", "logo.png", "\x00a")
	w.save()
	w.remove("id_rsa")
	w.write(".env", "TOKEN=second-secret\n", "deploy/.env.production", "KEY=new-secret\n", "a.txt", "a\nmore\n", "logo.png", "\x00b")
	difference, err := w.past().Diff("", nil)
	w.must(err)
	var got []string
	for _, f := range difference.Files {
		got = append(got, fmt.Sprint(f.Status, " ", f.Path, " ", f.Secret, " ", f.Patch))
	}
	expectList(t, "files", got, "modified .env true ", "modified a.txt false --- a/a.txt\n+++ b/a.txt\n@@ -1,1 +1,2 @@\n a\n+more\n",
		"added deploy/ false ", "added deploy/.env.production true ", "deleted id_rsa true ", "modified logo.png false ")
	if all := fmt.Sprint(difference); strings.Contains(all, "-secret") {
		t.Errorf("a secret is shown: %s", all)
	}
}

func TestFindsTheProjectThatTheAgentDeclared(t *testing.T) {
	w := newWorld(t)
	w.write("src/deep/a.txt", "then")
	w.save()
	w.write("src/deep/a.txt", "now")
	_, err := history.Find(w.host, w.path("src/deep")).Undo(history.Undo{Paths: []string{"a.txt"}})
	w.must(err)
	w.expect("src/deep/a.txt", "then")
}

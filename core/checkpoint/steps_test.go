package checkpoint_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"safety-net/core/agent/call"
	"safety-net/core/checkpoint"
	"safety-net/core/checkpoint/history"
	"safety-net/core/guard"
	"safety-net/core/rule"
)

// actor is a session of an agent that reports prompts and results.
type actor struct {
	*world
	session string
	calls   int
	// postpones leaves results owed where it can, as in a large project.
	postpones bool
}

func (w *world) actor(session string) *actor { return &actor{world: w, session: session} }

func (a *actor) own(c call.Call) call.Call {
	a.calls++
	c.Agent, c.Root, c.Dir, c.Session, c.ID = "test", a.dir, a.dir, a.session, fmt.Sprint(a.session, a.calls)
	return c
}

func (a *actor) prompt(text string) {
	c := a.own(call.Call{})
	a.must(checkpoint.Prompted(a.places(), a.limits, &c, text))
}

// begin takes the checkpoint even for a call that is stopped, as when the user allows it.
func (a *actor) begin(c call.Call) (end func()) {
	a.Helper()
	c = a.own(c)
	if notice := a.check(c).Checkpoint(); notice != "" {
		a.Fatal(notice)
	}
	return func() {
		if a.postpones {
			postponed, err := checkpoint.Postpone(a.store(), &c)
			a.must(err)
			if postponed {
				return
			}
		}
		_, err := checkpoint.After(a.places(), a.limits, &c, false)
		a.must(err)
	}
}

// do makes a step, and returns its number.
func (a *actor) do(c call.Call, change func()) int64 {
	a.Helper()
	end := a.begin(c)
	change()
	end()
	lines, err := a.store().Lines()
	a.must(err)
	return lines[len(lines)-1].Number
}

func (a *actor) edits(name, text string) {
	a.do(edit(name), func() { a.write(name, text) })
}

// runsGit takes commands without quotes, which may fail, joined by "; ".
func (a *actor) runsGit(commands string) int64 {
	return a.do(shell("git "+strings.ReplaceAll(commands, "; ", "; git ")), func() { a.gits(commands) })
}

func (w *world) gits(commands string) {
	for command := range strings.SplitSeq(commands, "; ") {
		_, _ = w.tryGit(strings.Fields(command)...)
	}
}

func (w *world) tryRevert(request history.Revert) *history.Reverted {
	w.Helper()
	reverted, err := w.past().Revert(request)
	w.must(err)
	return reverted
}

func (w *world) revert(steps ...int64) *history.Reverted {
	w.Helper()
	reverted := w.tryRevert(history.Revert{Steps: steps})
	if len(reverted.Conflicts)+len(reverted.Failed) > 0 {
		w.Fatalf("revert %d: conflicts %+v, failed %+v", steps, reverted.Conflicts, reverted.Failed)
	}
	return reverted
}

// whole is the files, with git's state as git itself reports it.
func (w *world) whole() picture {
	p := w.picture()
	for _, command := range []string{
		"ls-files --stage", "for-each-ref refs/heads refs/tags", "stash list --format=%H%gs", "rev-parse HEAD",
		"symbolic-ref HEAD",
	} {
		p["git "+command], _ = w.tryGit(strings.Fields(command)...)
	}
	// How the first line names a detached HEAD depends on the reflog.
	_, p["git status"], _ = strings.Cut(w.git("status"), "\n")
	return p
}

const tenLines = "1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n"

func (w *world) replace(name, old, text string) {
	data, err := os.ReadFile(w.path(name))
	w.must(err)
	w.write(name, strings.Replace(string(data), old, text, 1))
}

func TestRevertTakesBackOnePromptAtATimeAndKeepsEditsByHand(t *testing.T) {
	w := newRepository(t)
	w.write("a.txt", tenLines, "src/b.txt", "b\n"+tenLines)
	w.commit()
	a := w.actor("one")
	a.prompt("first, with ghp_" + strings.Repeat("aB3x", 9))
	a.edits("new/deep/c.txt", "c\n")
	a.prompt("second")
	a.do(edit("a.txt"), func() { w.replace("a.txt", "1\n", "agent\n") })
	w.replace("a.txt", "5\n", "hand\n")
	a.do(edit("a.txt"), func() { w.replace("a.txt", "9\n", "agent\n") })
	a.runsGit("mv src/b.txt moved.txt")
	w.replace("moved.txt", "5\n", "hand\n")
	w.actor("two").edits("new/two.txt", "two\n")
	a.prompt("undo that")
	end := a.begin(shell("safety-net revert"))
	before, reverted := w.whole(), w.revert()
	end()
	byHand := strings.Replace(tenLines, "5\n", "hand\n", 1)
	w.expect("a.txt", byHand)
	w.expect("src/b.txt", "b\n"+byHand)
	status := w.git("status", "--short")
	if status != "M a.txt\n M src/b.txt\n?? new/" || reverted.PromptText != "second" {
		t.Errorf("after %+v git has %q", reverted, status)
	}
	w.revert(reverted.Step)
	w.expectPicture(before, w.whole())
	w.revert()
	w.revert()
	first := w.revert()
	if !strings.HasPrefix(first.PromptText, "first") || strings.Contains(first.PromptText, "aB3xaB3x") {
		t.Errorf("the first prompt is %q", first.PromptText)
	}
	_, err := w.past().Revert(history.Revert{})
	if !errors.Is(err, history.ErrNothingToRevert) || w.picture()["new"] != "" {
		t.Errorf("at the end: %v, %v", err, w.picture())
	}
}

func TestAnEditByHandGoesBackWithAFileThatWasRenamedAndChanged(t *testing.T) {
	w := newRepository(t)
	w.write("a.txt", tenLines)
	a := w.actor("one")
	a.prompt("rename")
	a.edits("c.txt", "agent\n"+tenLines)
	a.do(shell("rm a.txt src/b.txt"), func() { w.remove("a.txt", "src/b.txt") })
	w.replace("c.txt", "9\n", "hand\n")
	w.revert()
	w.expect("a.txt", strings.Replace(tenLines, "9\n", "hand\n", 1))
	w.expect("src/b.txt", "b\n")
	if w.picture()["c.txt"] != "" {
		t.Error("the new name is still there")
	}
}

func TestRevertPutsGitsStateBackEvenAfterGarbageCollection(t *testing.T) {
	for _, c := range []struct{ first, step string }{
		{"", "add -A"}, {"", "add -N new.txt"}, {"add -N new.txt", "add -A"}, {"", "branch x"}, {"", "tag v1"},
		{"", "commit -a --amend -m other"}, {"", "stash -u"}, {"stash", "stash drop"},
		{"stash; stash -u", "stash drop stash@{1}"},
		{"", "branch -D side"}, {"", "branch -m trunk"}, {"stash", "switch side"}, {"", "switch -c x; commit -am x"},
		{"stash", "checkout --detach side"}, {"stash", "merge side"}, {"stash; merge side", "merge --abort"},
		{"stash", "rebase side -X theirs"}, {"stash", "rebase side"}, {"stash; rebase side", "rebase --abort"},
		{"add -A", "reset --hard HEAD~"},
	} {
		t.Run(c.step, func(t *testing.T) {
			w := newRepository(t)
			for _, branch := range []string{"-c side", "main"} {
				w.gits("switch " + branch)
				w.write("a.txt", branch+"\n")
				w.commit()
			}
			w.write("src/b.txt", "changed\n", "new.txt", "new\n")
			w.gits(c.first)
			before := w.whole()
			step := w.actor("one").runsGit(c.step)
			after := w.whole()
			w.gits("update-ref -d ORIG_HEAD; reflog expire --expire=now HEAD refs/heads/main; gc -q --prune=now")
			reverted := w.revert(step)
			w.expectPicture(before, w.whole())
			w.git("fsck", "--connectivity-only")
			w.revert(reverted.Step)
			w.expectPicture(after, w.whole())
		})
	}
}

func TestRevertLeavesABranchThatIsPushedOrBuiltOn(t *testing.T) {
	for since, reason := range map[string]string{
		"push origin main": "pushed", "commit --allow-empty -m more": "built on", "branch other": "built on",
	} {
		t.Run(since, func(t *testing.T) {
			w := newRepository(t)
			w.gits("init --bare ../remote; remote add origin ../remote")
			a := w.actor("one")
			a.prompt("commit")
			a.edits("a.txt", "agent\n")
			a.runsGit("commit -am agent")
			w.gits(since)
			tip := w.git("rev-parse", "main")
			expectOmission(t, w.revert().Left, "branch main", reason)
			w.expect("a.txt", "a\n")
			if w.git("rev-parse", "main") != tip || w.git("diff", "--cached") != "" {
				t.Error("the branch or the index has moved")
			}
		})
	}
}

func TestAnOverlapChangesNothingUnlessForced(t *testing.T) {
	w := newRepository(t)
	step := w.actor("one").do(shell(unknown), func() { w.write("a.txt", "agent\n", "c.txt", "c\n") })
	preview := w.tryRevert(history.Revert{DryRun: true})
	w.write("a.txt", "hand\n")
	before := w.whole()
	if _, err := w.past().Revert(history.Revert{Expect: preview.Plan, Force: true}); !errors.Is(err, history.ErrStale) {
		t.Errorf("a stale preview gives %v", err)
	}
	expectOmission(t, w.tryRevert(history.Revert{}).Conflicts, "a.txt", "changed since")
	w.expectPicture(before, w.whole())
	request := history.Revert{Steps: []int64{step}, Force: true, DryRun: true}
	request.Expect, request.DryRun = w.tryRevert(request).Plan, false
	forced := w.tryRevert(request)
	w.expect("a.txt", "a\n")
	w.revert(forced.Step)
	w.expectPicture(before, w.whole())
}

func TestCallsThatOverlapAreToldApartOrCalledUncertain(t *testing.T) {
	w := newRepository(t)
	one, two := w.actor("one"), w.actor("two")
	end := one.begin(shell(unknown))
	two.edits("src/b.txt", "two\n")
	w.write("a.txt", "one\n")
	end()
	w.tryRevert(history.Revert{Session: "one"})
	w.expect("a.txt", "a\n")
	w.expect("src/b.txt", "two\n")

	end = one.begin(shell(unknown))
	step := two.do(shell(unknown), func() { w.write("a.txt", "either\n") })
	end()
	shown, err := w.past().Show(step, nil)
	if err != nil || !shown.Uncertain || !strings.Contains(shown.Changes[0].Patch, "+either") {
		t.Errorf("step %d is %+v, %v", step, shown, err)
	}
	expectOmission(t, w.tryRevert(history.Revert{Steps: []int64{step}}).Conflicts, "a.txt", "another session")
}

func TestADeclinedEditOwnsNothing(t *testing.T) {
	w := newRepository(t)
	a := w.actor("one")
	a.prompt("first")
	a.edits("c.txt", "c\n")
	a.begin(edit("a.txt"))
	w.write("a.txt", "hand\n")
	a.prompt("second")
	w.revert()
	w.expect("a.txt", "hand\n")
}

func TestWithoutPromptsRevertTakesBackOneTurn(t *testing.T) {
	w := newRepository(t)
	a := w.actor("one")
	for _, text := range []string{"first\n", "second\n"} {
		for range 12 { // The turn is longer than the hook's first look at the ledger.
			a.edits("a.txt", text)
		}
		a.edits("c.txt", text)
		c := a.own(call.Call{})
		w.must(checkpoint.TurnEnded(w.places(), w.limits, &c))
	}
	w.revert()
	w.expect("a.txt", "first\n")
	w.expect("c.txt", "first\n")
}

func TestWithoutResultsAStepCanStillBeReverted(t *testing.T) {
	w := newRepository(t)
	before := w.whole()
	w.save()
	w.write("c.txt", "c\n")
	w.git("add", "c.txt")
	if !w.revert().Uncertain {
		t.Error("the author is taken for certain")
	}
	w.expectPicture(before, w.whole())
}

func TestRevertReachesEveryFolderWhereAPromptActed(t *testing.T) {
	w := newRepository(t)
	other, home := w.in(w.host.Home+"/other"), w.in(w.host.Home)
	w.git("worktree", "add", "-q", other.dir)
	home.write("notes.txt", "mine\n")
	before := other.whole()
	a := w.actor("one")
	a.prompt("everywhere")
	a.do(edit(home.path("notes.txt")), func() { home.write("notes.txt", "agent\n") })
	a.do(edit(home.path("plans/a/b.txt")), func() { home.write("plans/a/b.txt", "agent\n") })
	a.do(shell("echo agent > ../other/a.txt"), func() { other.write("a.txt", "agent\n") })
	a.do(shell("git -C ../other commit -am agent"), func() { other.commit() })
	reverted := w.revert()
	if len(reverted.Steps) != 4 {
		t.Errorf("the four steps have the numbers %d", reverted.Steps)
	}
	other.expectPicture(before, other.whole())
	home.expect("notes.txt", "mine\n")
	if _, err := os.Stat(home.path("plans")); err == nil {
		t.Error("the new folder is still there")
	}
	w.revert(reverted.Step)
	home.expect("plans/a/b.txt", "agent\n")
	other.expect("a.txt", "agent\n")
}

func TestRevertLeavesTheGuardsFilesUnlessTheyAreNamed(t *testing.T) {
	const policy = ".cc-safety-net/policy.json"
	w := newRepository(t)
	step := w.actor("one").do(shell(unknown), func() { w.write(policy, `{"version": 1}`) })
	expectOmission(t, w.tryRevert(history.Revert{Paths: []string{"."}, Force: true}).Left, policy, "guard")
	w.expect(policy, `{"version": 1}`)
	for _, rest := range []string{
		"-- " + policy, "-- .cc-safety-net", "--cwd .cc-safety-net -- policy.json", "--dry-run=false -- " + policy,
	} {
		if d := w.check(shell(fmt.Sprint("safety-net revert ", step, " ", rest))); d.Verdict != rule.Deny {
			t.Errorf("%s gets %v", rest, d.Verdict)
		}
	}
}

func TestBareUndoStopsAtAStepThatOnlyAddedFiles(t *testing.T) {
	w := newRepository(t)
	a := w.actor("one")
	a.edits("a.txt", "good\n")
	a.edits("c.txt", "c\n")
	expectList(t, "new", w.undo("").New, "c.txt")
	w.expect("a.txt", "good\n")
}

func TestRevertTakesAnUndoBackExactly(t *testing.T) {
	w := newRepository(t)
	w.actor("one").do(shell(unknown), func() { w.remove("src") })
	before := w.whole()
	w.revert(w.undo("").Before.Number)
	w.expectPicture(before, w.whole())
}

func TestADatabaseIsNotRevertedUnderALaterJournal(t *testing.T) {
	const head = "SQLite format 3\x00"
	w := newRepository(t)
	w.write("app.db", head+"old")
	w.actor("one").do(shell(unknown), func() { w.write("app.db", head+"new") })
	w.write("app.db-wal", "pages")
	expectOmission(t, w.tryRevert(history.Revert{}).Conflicts, "app.db-wal", "journals")
	w.tryRevert(history.Revert{Force: true})
	w.expect("app.db", head+"old")
	if w.picture()["app.db-wal"] != "" {
		t.Error("the journal is still there")
	}
}

func TestOnlyTheSessionsOwnWorkMayBeDiscarded(t *testing.T) {
	const checkout, drop, deletion = "git checkout -- a.txt", "git stash drop", "git branch -D x"
	byHand := func(a *actor) { a.write("a.txt", "hand\n") }
	byAgent := func(a *actor) { a.edits("a.txt", "agent\n") }
	gits := func(commands string) func(*actor) { return func(a *actor) { a.runsGit(commands) } }
	usersGits := func(commands string) func(*actor) { return func(a *actor) { a.gits(commands) } }
	brokenStore := func(a *actor) {
		ledger := a.store().Folder + "/current/objects"
		a.must(errors.Join(os.Remove(ledger), os.Mkdir(ledger, 0o700)))
	}
	for name, c := range map[string]struct {
		past    []func(*actor)
		command string
		isOwn   bool
	}{
		"its edit":             {[]func(*actor){byAgent}, checkout, true},
		"across its stash":     {[]func(*actor){byAgent, gits("stash"), gits("stash pop")}, checkout, true},
		"its stash":            {[]func(*actor){byAgent, gits("stash")}, drop, true},
		"its branch":           {[]func(*actor){gits("switch -c x; commit --allow-empty -m x; switch main")}, deletion, true},
		"on top of the user's": {[]func(*actor){byHand, byAgent}, checkout, false},
		"under the user's":     {[]func(*actor){byAgent, byHand}, checkout, false},
		"the user's stash":     {[]func(*actor){byHand, usersGits("stash"), gits("stash apply")}, checkout, false},
		"the user's, stashed":  {[]func(*actor){byHand, gits("stash"), gits("stash pop")}, checkout, false},
		"dropping the user's":  {[]func(*actor){byHand, gits("stash")}, drop, false},
		"a broken store":       {[]func(*actor){byAgent, brokenStore}, checkout, false},
		"another session's":    {[]func(*actor){func(a *actor) { byAgent(a.actor("two")) }}, checkout, false},
		"the user's, reverted": {[]func(*actor){byHand, byAgent, func(a *actor) {
			a.do(shell("safety-net revert"), func() { a.revert() })
		}}, checkout, false},
		"the user's, renamed": {[]func(*actor){
			usersGits("switch -c y; commit --allow-empty -m y; switch main"), gits("branch -m y x"),
		}, deletion, false},
		"moved by the user": {[]func(*actor){
			gits("switch -c x"), usersGits("commit --allow-empty -m x; switch main"),
		}, deletion, false},
	} {
		t.Run(name, func(t *testing.T) {
			a := newRepository(t).actor("one")
			for _, act := range c.past {
				act(a)
			}
			d := a.check(a.own(guard.Command(c.command, "")))
			if (d.Verdict == rule.Allow) != c.isOwn {
				t.Fatalf("the verdict is %v", d.Verdict)
			}
			if c.isOwn && (d.Checkpoint() != "" || !strings.Contains(d.WayBack(), "revert "+a.latest()+"`")) {
				t.Errorf("the model is told %q", d.WayBack())
			}
		})
	}
}

package checkpoint_test

import (
	"os"
	"strings"
	"testing"

	"safety-net/core/checkpoint"
	"safety-net/core/checkpoint/history"
)

// Each of these breaks a checkpoint that is made with git's own commands.
func TestRestoresInAnyRepositoryAndLeavesItAlone(t *testing.T) {
	for name, arrange := range map[string]func(*world){
		"staged, stashed and untracked work": func(w *world) {
			w.write("a.txt", "stashed\n")
			w.git("stash")
			w.write("a.txt", "staged\n", "new.txt", "new\n", ".env", "TOKEN=1\n")
			w.git("add", "a.txt")
			w.write("a.txt", "unstaged\n")
		},
		"index.lock held": func(w *world) { w.write("a.txt", "x\n", ".git/index.lock", "") },
		"intent to add":   func(w *world) { w.write("new.txt", "new\n"); w.git("add", "-N", "new.txt") },
		"no commit":       func(w *world) { w.remove(".git"); w.git("init", "-q") },
		"a conflict":      conflict,
		"autocrlf": func(w *world) {
			w.git("config", "core.autocrlf", "true")
			w.write("a.txt", "one\r\ntwo\n", "big.txt", strings.Repeat("line\r\n", 200_000))
			w.commit()
		},
		"a filter":                           encrypt,
		"an edit in a submodule":             addSubmodule,
		"a nested repository with no commit": func(w *world) { w.git("init", "-q", "nested"); w.write("nested/x", "x") },
		"changes that git is told to overlook": func(w *world) {
			w.git("update-index", "--assume-unchanged", "a.txt")
			w.git("update-index", "--skip-worktree", "src/b.txt")
			w.write("a.txt", "x\n", "src/b.txt", "y\n")
		},
		"large files kept outside git": func(w *world) {
			w.git("config", "filter.pointer.clean", "cksum")
			w.write(".gitattributes", "*.bin filter=pointer\n")
			w.fill("assets", 2, 1_500_000)
			w.commit()
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newRepository(t)
			arrange(w)
			want := w.pictureOf(w.path(".git"), "")
			w.roundTrip()
			w.expectPicture(want, w.pictureOf(w.path(".git"), ""))
		})
	}
}

func conflict(w *world) {
	w.commit()
	w.git("switch", "-qc", "other")
	w.write("a.txt", "theirs\n")
	w.commit()
	w.git("switch", "-q", "main")
	w.write("a.txt", "ours\n")
	w.commit()
	if _, err := w.tryGit("merge", "other"); err == nil {
		w.Fatal("the merge did not conflict")
	}
}

func addSubmodule(w *world) {
	w.git("clone", "-q", ".", "../library")
	w.git("submodule", "add", "-q", w.host.Home+"/library", "library")
	w.commit()
	w.write("library/a.txt", "edited\n")
}

func encrypt(w *world) {
	w.git("config", "filter.crypt.clean", "tr a-z n-za-m")
	w.git("config", "filter.crypt.smudge", "tr a-z n-za-m")
	w.write(".gitattributes", "vault.txt filter=crypt\n", "vault.txt", "first\n")
	w.commit()
	w.write("vault.txt", "plain\n")
}

func TestRunsNoProgramThatTheRepositoryNames(t *testing.T) {
	w := newRepository(t)
	w.fill("assets", 3, 400_000)
	w.commit()
	w.fill("data", 201, 1)
	ran := w.host.Home + "/ran"
	for _, name := range []string{"monitor", "post-index-change", "reference-transaction"} {
		w.must(os.WriteFile(w.path(".git/hooks/"+name), []byte("#!/bin/sh\necho >>'"+ran+"'\n"), 0o755))
	}
	w.git("config", "core.fsmonitor", w.path(".git/hooks/monitor"))
	number := w.save()
	w.remove("assets")
	w.undo(number)
	_, err := w.past().Export(number)
	w.must(err)
	if _, err := os.Stat(ran); err == nil {
		t.Fatal("a hook or the monitor ran")
	}
	w.git("status")
	_, err = os.Stat(ran)
	w.must(err) // so the check above could have failed
}

func TestOutlivesTheRepository(t *testing.T) {
	for _, form := range []string{"loose", "packed"} {
		t.Run(form, func(t *testing.T) {
			w := newRepository(t)
			w.fill("assets", 400, 10_000)
			w.commit()
			if form == "packed" {
				w.git("gc", "-q")
			}
			want, number := w.picture(), w.save()
			if own, _ := w.diskUse(); own > 1<<20 {
				t.Errorf("the store takes %d bytes, so committed files were copied", own)
			}
			w.git("rm", "-qr", "assets")
			w.git("commit", "-q", "--amend", "--allow-empty", "-m", "without")
			w.git("reflog", "expire", "--expire=now", "--all")
			w.git("gc", "-q", "--prune=now")
			if own, _ := w.diskUse(); own < 4_000_000 {
				t.Errorf("the store takes %d bytes, so what git let go of is not counted", own)
			}
			w.undo(number)
			w.expectPicture(want, w.picture())

			w.wreck()
			w.remove(".git")
			w.undo(number)
			w.expectPicture(want, w.picture())
		})
	}
}

func TestEachWorktreeHasItsOwnStore(t *testing.T) {
	w := newRepository(t)
	other := w.in(w.host.Home + "/feature")
	w.git("worktree", "add", "-q", other.dir)

	if notice := w.hook(edit(other.path("a.txt"))); notice != "" || len(w.list()) != 0 {
		t.Fatalf("an edit in another work tree gave the notice %q, or a checkpoint of this one", notice)
	}
	other.write("a.txt", "edited\n")
	w.before(shell("cd ../feature && " + unknown))
	other.write("src/b.txt", "generated\n")

	other.undo("")
	other.expect("src/b.txt", "b\n")
	other.expect("a.txt", "edited\n")
	other.undo("1")
	other.expect("a.txt", "a\n")
}

func TestAWorkTreeHasOneHistoryWhereverASessionStarts(t *testing.T) {
	top := newRepository(t)
	below := top.in(top.path("src"))
	// An earlier version has left a store for the subfolder.
	below.store().Take(checkpoint.Request{Scan: true})
	top.must(os.Chtimes(below.store().Folder+"/current/ledger.jsonl", longAgo, longAgo))
	top.write("src/b.txt", "committed\n")
	top.commit()
	top.save()
	top.write("a.txt", "then\n")
	if number := below.save(); number != "2" {
		t.Errorf("the session in the subfolder took checkpoint %s", number)
	}
	top.write("a.txt", "now\n")
	_, err := history.Find(top.host, below.dir).Undo(history.Undo{})
	top.must(err)
	top.expect("a.txt", "then\n")
	top.expect("src/b.txt", "committed\n")

	expectList(t, "other stores", top.past().Others(), below.dir)
	_, err = history.Exactly(top.host, below.dir, below.dir).Undo(history.Undo{Which: "1"})
	top.must(err)
	top.expect("src/b.txt", "b\n")
}

package checkpoint_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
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
		"a conflict": func(w *world) {
			w.git("switch", "-qc", "other")
			w.write("a.txt", "theirs\n")
			w.commit()
			w.git("switch", "-q", "main")
			w.write("a.txt", "ours\n")
			w.commit()
			if _, err := w.tryGit("merge", "other"); err == nil {
				w.Fatal("the merge did not conflict")
			}
		},
		"autocrlf": func(w *world) {
			w.git("config", "core.autocrlf", "true")
			w.write("a.txt", "one\r\ntwo\n", "big.txt", strings.Repeat("line\r\n", 200_000))
			w.commit()
		},
		"a filter": func(w *world) { encrypt(w) },
		"an edit in a submodule": func(w *world) {
			w.git("clone", "-q", ".", "../library")
			w.git("submodule", "add", "-q", w.host.Home+"/library", "library")
			w.commit()
			w.write("library/a.txt", "edited\n")
		},
		"a nested repository with no commit": func(w *world) { w.git("init", "-q", "nested"); w.write("nested/x", "x") },
		"SHA-256": func(w *world) {
			w.remove(".git")
			w.git("init", "-q", "--object-format=sha256")
			w.fill("assets", 3, 400_000)
			w.commit()
			w.git("gc", "-q")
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

func TestExport(t *testing.T) {
	w := newRepository(t)
	encrypt(w)
	w.write("a.txt", "then\n", ".env", "TOKEN=1\n", "untracked.txt", "u\n")
	w.must(os.Chmod(w.path("a.txt"), 0o755))
	number := w.save()
	w.git("rm", "-q", "src/b.txt")
	w.write("a.txt", "now\n", "vault.txt", "other\n")
	status, refs := w.git("status", "--short"), w.git("for-each-ref")

	exported, err := w.past().Export(number)
	w.must(err)
	expectList(t, "files", strings.Fields(w.git("ls-tree", "-r", "--name-only", exported.Commit)), ".gitattributes", ".gitignore", "a.txt", "src/b.txt", "vault.txt")
	expectList(t, "the filtered file", []string{w.git("cat-file", "blob", exported.Commit+":vault.txt")}, "cynva")
	expectList(t, "status and refs", []string{w.git("status", "--short"), w.git("for-each-ref")}, status, refs)

	mirror := w.in(w.host.Home + "/mirror")
	w.git("init", "-q", "--bare", mirror.dir)
	w.git("push", "-q", "--mirror", mirror.dir)
	if _, err := mirror.tryGit("cat-file", "-e", exported.Commit); err == nil || mirror.git("for-each-ref") != refs {
		t.Error("a checkpoint left by git push --mirror")
	}

	// The repository needs nothing from the store.
	_, err = w.past().Clear()
	w.must(err)
	w.git("gc", "-q", "--prune=now")
	w.git("fsck", "--full")
	w.git("checkout", exported.Commit, "--", "a.txt", "vault.txt")
	w.expect("a.txt", "then\n")
	w.expect("vault.txt", "plain\n")
	if mode := w.git("ls-files", "--stage", "a.txt"); !w.host.Windows && !strings.HasPrefix(mode, "100755") {
		t.Errorf("the mode is lost: %s", mode)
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

func TestProjectBelowTheTopOfARepository(t *testing.T) {
	top := newRepository(t)
	w := top.in(top.path("src"))
	w.write("big.sqlite", noise(2<<20), "b.txt", "then\n")
	number := w.save()
	w.remove("big.sqlite", "b.txt")
	expectOmission(t, w.tryUndo(number).Failed, "big.sqlite", "ignored") // by the .gitignore above it
	exported, err := w.past().Export(number)
	w.must(err)
	expectList(t, "exported", []string{top.git("show", exported.Commit+":src/b.txt"), top.git("show", exported.Commit+":a.txt")}, "then", "a")
	if stores, _ := filepath.Glob(w.store().Folder + "/../*"); len(stores) != 1 {
		t.Errorf("there are %d stores", len(stores))
	}
}

package checkpoint_test

import (
	"os"
	"strings"
	"testing"
)

// Each repository tracks a large file in an ignored folder, which only its index tells.
func TestEveryFormatOfRepository(t *testing.T) {
	for name, c := range map[string]struct{ init, then string }{
		"sha256":       {"--object-format=sha256", "gc -q"},
		"sha256 loose": {"--object-format=sha256", "update-index --index-version 4"},
		"reftable":     {"--ref-format=reftable", "gc -q"},
		"split index":  {"-q", "update-index --index-version 4 --split-index"},
		"sparse index": {"-q", "sparse-checkout set --sparse-index data"},
		"pack index 1": {"-q", "-c pack.indexVersion=1 repack -adq"},
		"multi-pack":   {"-q", "repack -dq --write-midx"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			if out, err := w.tryGit("init", "-b", "main", c.init); err != nil {
				t.Skip("this git is too old: ", out[:min(len(out), 60)])
			}
			w.write("a.txt", "a\n", "far/c.txt", "c\n", "data/large.bin", noise(1<<20+1))
			w.commit()
			w.write(".gitignore", "/data\n")
			w.git(strings.Fields(c.then)...)
			w.roundTrip()
			exported, err := w.past().Export(w.save())
			w.must(err)
			expectList(t, "changes in the export", strings.Fields(w.git("diff", "--name-only", "HEAD", exported.Commit)))
			expectList(t, "branch", []string{exported.Checkpoint.Branch}, "main")
		})
	}
}

func TestACloneOutlivesItsAlternates(t *testing.T) {
	origin := newRepository(t)
	origin.fill("assets", 3, 300<<10)
	origin.commit()
	w := origin.in(origin.host.Home + "/clone")
	origin.git("clone", "-q", "--shared", ".", w.dir)
	want, number := w.picture(), w.save()
	w.must(os.RemoveAll(origin.dir))
	w.wreck()
	w.undo(number)
	w.expectPicture(want, w.picture())
}

func TestExportTrustsModesOnlyWhereGitDoes(t *testing.T) {
	w := newRepository(t)
	w.git("config", "core.fileMode", "false")
	w.must(os.Chmod(w.path("a.txt"), 0o755))
	exported, err := w.past().Export(w.save())
	w.must(err)
	expectList(t, "changes in the export", strings.Fields(w.git("diff", "--name-only", "HEAD", exported.Commit)))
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
	w.write("pkg/build/app.bin", noise(2<<20), "pkg/dev.sqlite", database)
	number := w.before(shell("rm -rf pkg"))
	w.remove("pkg")
	w.tryUndo(number)
	w.expect("pkg/dev.sqlite", database)
}

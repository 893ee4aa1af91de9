//go:build mounts

package checkpoint_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/rule"
)

// These tests mount file systems, and so need root.

// onDisk is a repository whose home is on a new file system.
func onDisk(t *testing.T, kind, size string) *world {
	top := t.TempDir()
	w := worldAt(t, top+"/disk")
	run := func(program string, args ...string) {
		if out, err := exec.Command(program, args...).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", program, err, out)
		}
	}
	run("truncate", "-s", size, top+"/image")
	mkfs := strings.Fields("mkfs." + kind + " -q " + top + "/image")
	run(mkfs[0], mkfs[1:]...)
	run("mount", "--mkdir", "-o", "loop", top+"/image", w.host.Home)
	t.Cleanup(func() { run("umount", w.host.Home) })
	w.write(".gitignore", "/data\n")
	w.git("init", "-q")
	return w
}

func (w *world) freeBytes() int64 {
	w.must(exec.Command("sync", "-f", w.dir).Run())
	return object.SpaceAt(w.dir).Free
}

func TestMountedLargeFilesAreCloned(t *testing.T) {
	for _, kind := range []string{"xfs", "btrfs"} {
		t.Run(kind, func(t *testing.T) {
			w := onDisk(t, kind, "1G")
			model := strings.Repeat(noise(1<<20), 40)
			w.write("data/model.pt", model)
			free := w.freeBytes()
			if d := w.check(shell("rm data/model.pt")); d.Verdict != rule.Allow {
				t.Errorf("a file that can be cloned gives %s", d.Verdict)
			}
			first := w.save()
			if taken := free - w.freeBytes(); taken > 2<<20 {
				t.Errorf("the checkpoint took %d bytes", taken)
			}
			w.write("data/model.pt", model+"trained")
			second := w.save()
			w.must(os.Truncate(w.path("data/model.pt"), 0))
			w.undo(second)
			w.expect("data/model.pt", model+"trained")
			w.undo(first)
			w.expect("data/model.pt", model)
			expectList(t, "restored again", w.undo(first).Restored)
			w.must(w.past().Verify())
		})
	}
}

func TestMountedXFSWithoutClonesAsks(t *testing.T) {
	w := onDisk(t, "xfs -m reflink=0", "1G")
	w.write("data/model.pt", strings.Repeat("x", 40<<20))
	if d := w.check(shell("rm data/model.pt")); d.Verdict != rule.Ask {
		t.Errorf("got %s", d.Verdict)
	}
}

func TestMountedANearlyFullDiskKeepsItsReserve(t *testing.T) {
	w := onDisk(t, "ext4", "100M")
	w.fill("data", 40, 1<<20)
	w.write("../filler", strings.Repeat("x", int(w.freeBytes()-19<<20)))
	if d := w.check(shell("rm -rf data")); d.Verdict != rule.Ask {
		t.Errorf("a delete that cannot be saved gives %s", d.Verdict)
	}
	w.write("a.txt", "then")
	w.expectProblem(w.hook(shell("rm -rf data")), "nearly full")
	if free := w.freeBytes(); free < 8<<20 {
		t.Errorf("%d bytes are left", free)
	}
	w.remove("a.txt")
	w.undo("1", "a.txt")
	w.expect("a.txt", "then")
}

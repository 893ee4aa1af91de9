//go:build unix

package safefile_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"safety-net/core/support/safefile"
)

func expect(t *testing.T, name, text string, mode os.FileMode) {
	t.Helper()
	data, _ := os.ReadFile(name)
	if info, err := os.Lstat(name); err != nil || string(data) != text || info.Mode() != mode {
		t.Errorf("%s holds %q, as %v (%v)", name, data, info, err)
	}
}

func TestWriteKeepsModesAndLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := safefile.Write("real/deep/file", []byte("one"), 0o640); err != nil {
		t.Fatal(err)
	}
	expect(t, "real/deep/file", "one", 0o640)

	// A relative link, in a folder that is itself reached through one.
	err := errors.Join(os.Symlink("real/deep", "folder"), os.Symlink("../deep/file", "real/deep/link"), os.Symlink("new", "dangling"))
	if err = errors.Join(err, safefile.Write("folder/link", []byte("two"), 0o600), safefile.Write("dangling", []byte("three"), 0o600)); err != nil {
		t.Fatal(err)
	}
	expect(t, "real/deep/file", "two", 0o640)
	expect(t, "new", "three", 0o600)

	if err := errors.Join(os.Symlink("folder/../beside", "climbing"), safefile.Write("climbing", []byte("four"), 0o600)); err != nil {
		t.Fatal(err)
	}
	expect(t, "real/beside", "four", 0o600)
}

func TestAFailedWriteLeavesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.MkdirAll("folder/inside", 0o700), os.Symlink("loop", "loop")); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"folder", "loop"} {
		if safefile.Write(name, nil, 0o600) == nil {
			t.Errorf("%s was replaced", name)
		}
	}
	if left, _ := filepath.Glob(".*"); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

package object

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// withVersions stores a large file many times, each with another last piece.
func withVersions(t *testing.T, count int) (s *Store, ids []ID) {
	s = &Store{Folder: t.TempDir()}
	t.Cleanup(s.Close)
	name, data := s.Folder+"/file", make([]byte, 2*inMemory+100)
	rand.Read(data)
	for i := range count {
		data[len(data)-1] = byte(i)
		must(t, os.WriteFile(name, data, 0o600))
		id, err := s.PutFile(Source{Path: name, Size: int64(len(data))})
		must(t, err)
		ids = append(ids, id)
	}
	must(t, s.Flush())
	return s, ids
}

func bytesRead(t *testing.T) (count int64) {
	text, _ := os.ReadFile("/proc/self/io")
	if _, err := fmt.Sscanf(string(text), "rchar: %d", &count); err != nil {
		t.Skip("this system does not count what a process reads")
	}
	return count
}

// A hook repairs within its time limit, and a generation can hold thousands of versions.
func TestRepairReadsASharedPieceOnce(t *testing.T) {
	s, _ := withVersions(t, 20)
	before := bytesRead(t)
	damaged, err := s.Repair(nil)
	if read := bytesRead(t) - before; damaged != 0 || err != nil || read > 2*s.end {
		t.Errorf("it read %d bytes of a store of %d, and found %d damaged: %v", read, s.end, damaged, err)
	}
}

func TestRepairUnlistsTheVersionsThatDamageReaches(t *testing.T) {
	for name, c := range map[string]struct {
		at   func(last location) int64
		lost int
	}{
		"a shared piece":   {func(location) int64 { return 5 }, 3},
		"a piece of one":   {func(last location) int64 { return last.offset - 50 }, 1},
		"a list of pieces": {func(last location) int64 { return last.offset + 8 }, 1}, // it then names the first piece twice
	} {
		t.Run(name, func(t *testing.T) {
			s, ids := withVersions(t, 3)
			last, _ := s.find(ids[2])
			_, err := s.data.WriteAt(make([]byte, 8), c.at(last))
			must(t, err)
			if err := s.Copy(io.Discard, ids[2]); !errors.Is(err, ErrDamaged) {
				t.Errorf("copying gives %v", err)
			}
			for range 2 {
				_, err = s.Repair(nil)
				must(t, err)
			}
			for i, id := range ids {
				if _, listed := s.find(id); listed != (i < 3-c.lost) {
					t.Errorf("version %d is listed: %v", i, listed)
				}
			}
			want, err := os.ReadFile(s.Folder + "/file")
			must(t, err)
			id, err := s.PutFile(Source{Path: s.Folder + "/file", Size: int64(len(want))})
			must(t, err)
			var got bytes.Buffer
			if must(t, s.Copy(&got, id)); !bytes.Equal(got.Bytes(), want) {
				t.Error("the file was not saved anew")
			}
		})
	}
}

func TestAFileThatChangesSizeAfterItsStat(t *testing.T) {
	s := &Store{Folder: t.TempDir()}
	defer s.Close()
	for _, c := range []struct{ seen, now int }{
		{100, 40}, {100, 0}, {100, 200}, {2 * inMemory, 40}, {2 * inMemory, 2*inMemory - 1}, {2 * inMemory, 3 * inMemory},
	} {
		data := make([]byte, c.now)
		rand.Read(data)
		must(t, os.WriteFile(s.Folder+"/file", data, 0o600))
		id, err := s.PutFile(Source{Path: s.Folder + "/file", Size: int64(c.seen)})
		if err != nil || id != Sum(data[:min(c.seen, c.now)]) || s.Copy(io.Discard, id) != nil {
			t.Errorf("%+v: it is not saved up to the smaller size: %v", c, err)
		}
	}
}

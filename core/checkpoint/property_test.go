//go:build unix

package checkpoint_test

import (
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"safety-net/core/checkpoint"
	"safety-net/core/checkpoint/history"
)

var seeds = flag.Int("seeds", 12, "how many random sessions to try")

// A session of random edits, shell changes and undos. After each undo, every
// path must be as in a plain copy of that checkpoint, or else be reported, and
// nothing newer may be lost.
func TestRandomSessions(t *testing.T) {
	t.Run("scanned", func(t *testing.T) { randomSessions(t, func(*world) {}) })
	t.Run("monitored", func(t *testing.T) { randomSessions(t, func(w *world) { w.startMonitor() }) })
}

func randomSessions(t *testing.T, prepare func(*world)) {
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			s := session{newRepository(t), rand.New(rand.NewPCG(uint64(seed), 0)), map[string]picture{}}
			prepare(s.world)
			large := seed%2 == 1
			s.copies[s.save()] = s.picture()
			for range 150 {
				if large {
					s.must(checkpoint.PretendLarge(s.store()))
				}
				s.step()
			}
			if scanless := slices.ContainsFunc(s.list(), func(c history.Checkpoint) bool { return c.Tree.IsZero() }); scanless != large {
				t.Errorf("checkpoints without a scan: %t", scanless)
			}
		})
	}
}

type session struct {
	*world
	random *rand.Rand
	copies map[string]picture
}

func (s *session) step() {
	switch choice := s.random.IntN(20); {
	case choice < 8:
		name := s.name()
		if info, err := os.Lstat(s.path(name)); err == nil && !info.Mode().IsRegular() || s.blocked(name) {
			return
		}
		s.remember(s.before(edit(name)), s.picture())
		s.write(name, fmt.Sprint(s.random.IntN(30)))
	case choice < 15:
		s.remember(s.save(), s.picture())
		for range 1 + s.random.IntN(4) {
			s.change()
		}
	case choice == 15:
		time.Sleep(60 * time.Millisecond) // so that scans trust their cache
	default:
		numbers := slices.Sorted(maps.Keys(s.copies))
		s.restore(numbers[s.random.IntN(len(numbers))])
	}
}

func (s *session) remember(number string, now picture) {
	s.Helper()
	if known, ok := s.copies[number]; ok {
		s.expectPicture(known, now)
	}
	s.copies[number] = now
}

func (s *session) name() string {
	names := []string{"a", "b", "a b", "data", "é\n"}
	name := names[s.random.IntN(len(names))]
	for range s.random.IntN(3) {
		name += "/" + names[s.random.IntN(len(names))]
	}
	return name
}

// blocked reports whether something other than a folder lies above a path.
func (s *session) blocked(name string) bool {
	info, err := os.Lstat(s.path(path.Dir(name)))
	return path.Dir(name) != "." && (err == nil && !info.IsDir() || s.blocked(path.Dir(name)))
}

func (s *session) change() {
	name, other := s.name(), s.name()
	if s.blocked(name) || s.blocked(other) {
		return
	}
	// Some of these fail, as commands do.
	switch _ = os.MkdirAll(s.path(path.Dir(name)), 0o755); s.random.IntN(6) {
	case 0:
		s.remove(name)
	case 1:
		_ = os.Rename(s.path(other), s.path(name))
	case 2:
		_ = os.Symlink("missing/"+other, s.path(name))
	case 3:
		_ = os.Chmod(s.path(name), 0o700|fs.FileMode(s.random.IntN(0o100)))
	case 4:
		_ = os.Mkdir(s.path(name), 0o750)
	default:
		_ = os.WriteFile(s.path(name), fmt.Append(nil, s.random.IntN(30)), 0o640)
	}
}

func (s *session) restore(number string) {
	then, now := s.copies[number], s.picture()
	undone := s.tryUndo(number)
	if undone.Before != nil {
		s.remember(fmt.Sprint(undone.Before.Number), now)
	}
	isFolder := func(entry string) bool { return entry[0] == 'd' }
	var clashes []string
	for name, entry := range then {
		if found, ok := now[name]; ok && isFolder(found) != isFolder(entry) {
			clashes = append(clashes, name)
		}
	}
	within := func(name string) func(string) bool {
		return func(top string) bool { return strings.HasPrefix(name+"/", strings.TrimSuffix(top, "/")+"/") }
	}
	want := maps.Clone(now)
	for name, entry := range then {
		if !slices.ContainsFunc(clashes, within(name)) {
			want[name] = entry
		}
	}
	s.expectPicture(want, s.picture())

	var failed []string
	for _, o := range undone.Failed {
		if failed = append(failed, o.Path); !slices.ContainsFunc(clashes, within(o.Path)) {
			s.Fatalf("undo %s failed for no reason: %+v", number, o)
		}
	}
	for _, name := range clashes {
		if !slices.ContainsFunc(failed, within(name)) {
			s.Fatalf("undo %s did not report %q", number, name)
		}
	}
	for name := range now {
		if _, old := then[name]; old == slices.ContainsFunc(undone.New, within(name)) && !slices.ContainsFunc(clashes, within(name)) {
			s.Fatalf("undo %s is wrong about whether %q is new: %q", number, name, undone.New)
		}
	}
}

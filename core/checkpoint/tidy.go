package checkpoint

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"safety-net/core/checkpoint/object"
	"safety-net/core/place"
	"safety-net/core/safefile"
)

const (
	day     = 24 * time.Hour
	maxIdle = 30 * day
)

// rotate starts a new generation, and drops the one before the current.
func (s *Session) rotate() error {
	s.objects.Close()
	s.older.Close()
	defer s.openObjects()
	if err := dropGeneration(s.older.Folder); err != nil {
		return err
	}
	s.state = state{Format: Format, Phase: running, Born: time.Now().Unix(), Last: s.state.Last}
	if err := errors.Join(s.writeState(), os.Rename(s.objects.Folder, s.older.Folder)); err != nil {
		return err
	}
	return os.Mkdir(s.objects.Folder, 0o700)
}

// dropGeneration deletes the ledger and the cache first, so that a kill leaves
// nothing that refers to missing objects.
func dropGeneration(folder string) error {
	return errors.Join(os.RemoveAll(folder+"/"+ledgerFile), os.RemoveAll(folder+"/"+cacheFile), os.RemoveAll(folder))
}

// tidyIfDue keeps all stores within their limits. Measuring them is slow, so it
// happens once a day, and whenever this one has grown by a good deal.
func (s *Session) tidyIfDue() error {
	step := min(s.limits.MaxProject, s.limits.MaxTotal) / 64
	size := s.state.Mark.Size
	if s.objects.Used() {
		size = s.mark().Size
	}
	if time.Since(time.Unix(s.state.Tidied, 0)) < day && size-s.state.TidiedSize <= step {
		return nil
	}
	s.state.Tidied, s.state.TidiedSize = time.Now().Unix(), size
	stores := Usages(s.places)
	var total, own int64
	for _, u := range stores {
		if total += u.Bytes; u.Folder == s.Folder {
			own = u.Bytes
		}
	}
	for _, u := range stores {
		if u.Folder != s.Folder && (total > s.limits.MaxTotal || time.Since(u.Used) > maxIdle) && remove(u.Folder, 0) == nil {
			total -= u.Bytes
		}
	}
	if own <= s.limits.MaxProject && total <= s.limits.MaxTotal {
		return nil
	}
	// Packs that git has let go of can put a store over its limit at a stroke.
	// The last day's checkpoints are kept even then, if all stores together allow it.
	ledger, err := os.Stat(s.older.Folder + "/" + ledgerFile)
	switch {
	case err == nil && (total > s.limits.MaxTotal || time.Since(ledger.ModTime()) > day):
		s.older.Close()
		return dropGeneration(s.older.Folder)
	case err != nil && own > 2*size:
		s.state.Born = 1 // the next call starts a new generation
	}
	return nil
}

// Usage is the disk use of one store.
type Usage struct {
	Folder, Root string
	Bytes        int64
	Used         time.Time
}

// Usages measures every store, the longest unused first. A file that is linked
// from a repository counts only once that repository has let go of it.
func Usages(places *place.Map) []Usage {
	type link struct {
		store, links int
		size         int64
	}
	var stores []Usage
	shared := map[string][]link{}
	entries, _ := os.ReadDir(AllStores(places)) // none, if there is no such folder
	for i, entry := range entries {
		u := Usage{Folder: AllStores(places) + "/" + entry.Name()}
		root, _ := safefile.Read(u.Folder + "/" + rootFile)
		u.Root = string(root)
		_ = filepath.Walk(u.Folder, func(at string, info fs.FileInfo, err error) error {
			if err != nil || info.IsDir() {
				return nil //nolint:nilerr // a store may be rotated or cleared meanwhile
			}
			if _, name, borrowed := strings.Cut(filepath.ToSlash(at[len(u.Folder):]), "/"+object.GitFolder+"/objects/"); borrowed {
				shared[name] = append(shared[name], link{i, linksTo(at, info), info.Size()})
			} else if u.Bytes += info.Size(); info.Name() == stateFile {
				u.Used = info.ModTime()
			}
			return nil
		})
		stores = append(stores, u)
	}
	for _, links := range shared {
		for _, l := range links {
			if l.links <= len(links) {
				stores[l.store].Bytes += l.size / int64(max(l.links, 1))
			}
		}
	}
	slices.SortFunc(stores, func(a, b Usage) int { return a.Used.Compare(b.Used) })
	return stores
}

// Clear deletes the store with all its checkpoints.
func (s *Store) Clear() error {
	if _, err := os.Lstat(s.Folder); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return remove(s.Folder, Patience)
}

// ClearAll deletes every store.
func ClearAll(places *place.Map) error {
	var problems []error
	for _, u := range Usages(places) {
		problems = append(problems, remove(u.Folder, Patience))
	}
	return errors.Join(problems...)
}

func remove(folder string, patience time.Duration) error {
	held, err := acquire(folder, patience)
	if errors.Is(err, ErrBusy) {
		return err
	} else if err != nil {
		return os.RemoveAll(folder) // too damaged to lock, so nobody holds it
	}
	err = errors.Join(dropGeneration(path.Join(folder, previous)), dropGeneration(path.Join(folder, current)), held.Truncate(0))
	for _, name := range [...]string{rootFile, problemFile, stateFile} {
		_ = os.Remove(folder + "/" + name)
	}
	// Windows keeps the state file while this process or a waiting one has it open.
	if held.release(); runtime.GOOS == "windows" {
		_ = os.Remove(folder + "/" + stateFile)
	}
	_ = os.Remove(folder) // unless a waiting hook has begun anew
	return err
}

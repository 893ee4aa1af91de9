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

	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/host/place"
	"safety-net/core/support/safefile"
)

// allFolders lists the folders of all stores.
func allFolders(places *place.Map) (folders []string) {
	all := AllStores(places)
	if all == "" {
		return nil
	}
	for _, version := range [...]string{all, path.Dir(all) + "/" + olderFolder} {
		entries, _ := os.ReadDir(version) // none, if there is no such folder
		for _, entry := range entries {
			folders = append(folders, version+"/"+entry.Name())
		}
	}
	return folders
}

// Roots lists the folders that have a store.
func Roots(places *place.Map) (roots []string) {
	for _, folder := range allFolders(places) {
		if root, err := safefile.Read(folder + "/" + rootFile); err == nil {
			roots = including(roots, string(root))
		}
	}
	return roots
}

// Usage is the disk use of one store.
type Usage struct {
	Folder string
	Bytes  int64
	Used   time.Time
}

// Usages measures every store, the longest unused first. A file that is linked
// from a repository counts only once that repository has let go of it. Clones
// have a limit of their own, and do not count.
func Usages(places *place.Map) []Usage {
	type link struct {
		store, links int
		size         int64
	}
	var stores []Usage
	shared := map[string][]link{}
	for i, folder := range allFolders(places) {
		u := Usage{Folder: folder}
		_ = filepath.Walk(u.Folder, func(at string, info fs.FileInfo, err error) error {
			if err == nil && info.IsDir() && info.Name() == object.CloneFolder {
				return filepath.SkipDir
			}
			if err != nil || info.IsDir() {
				return nil //nolint:nilerr // a store may be rotated or cleared meanwhile
			}
			_, name, borrowed := strings.Cut(filepath.ToSlash(at[len(u.Folder):]), "/"+object.GitFolder+"/objects/")
			if borrowed {
				shared[name] = append(shared[name], link{i, linksTo(at, info), info.Size()})
				return nil
			}
			u.Bytes += info.Size()
			if info.Name() == stateFile {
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
	for _, folder := range allFolders(places) {
		problems = append(problems, remove(folder, Patience))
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
	err = errors.Join(dropGeneration(folder+"/"+previous), dropGeneration(folder+"/"+current), held.Truncate(0))
	for _, name := range [...]string{rootFile, problemFile, finishingFile, waitingFile, stateFile} {
		_ = os.Remove(folder + "/" + name)
	}
	// Windows keeps the state file while this process or a waiting one has it open.
	held.release()
	if runtime.GOOS == "windows" {
		_ = os.Remove(folder + "/" + stateFile)
	}
	_ = os.Remove(folder) // unless a waiting hook has begun anew
	return err
}

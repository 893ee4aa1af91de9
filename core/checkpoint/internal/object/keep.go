package object

import (
	"io"
	"os"
	"strings"
	"time"
)

// Keep makes the store hold on to the objects that a repository has gained since some
// time, so that its commits outlive `git gc`. They are hard-linked, which takes no room.
// Across file systems they are copied, the loose ones first, as far as a small budget
// goes. What cannot be kept is left to git, which waits two weeks before it deletes any.
func (s *Store) Keep(objects string, since time.Time) {
	const coarsestClock, mostCopied = 2 * time.Second, 32 << 20
	into := s.Folder + "/" + GitFolder
	folders, _ := os.ReadDir(objects)
	if s.ReadOnly || len(folders) == 0 || makeRepository(into) != nil {
		return
	}
	k := keeper{store: s, budget: mostCopied}
	for _, folder := range folders {
		name := folder.Name()
		info, err := folder.Info()
		if err == nil && (len(name) == 2 || name == "pack") && info.ModTime().After(since.Add(-coarsestClock)) {
			k.keepFolder(objects+"/"+name, into+"/objects/"+name)
		}
	}
}

type keeper struct {
	store  *Store
	budget int64
}

func (k *keeper) keepFolder(from, to string) {
	files, _ := os.ReadDir(from)
	if len(files) == 0 || os.MkdirAll(to, 0o700) != nil {
		return
	}
	keep := func(name string) bool { return link(from+"/"+name, to+"/"+name) || k.copy(from+"/"+name, to+"/"+name) }
	for _, file := range files {
		pack, isIndex := strings.CutSuffix(file.Name(), ".idx")
		switch {
		case isIndex && keep(pack+".pack"):
			keep(file.Name())
		case strings.Trim(file.Name(), "0123456789abcdef") == "":
			keep(file.Name())
		}
	}
}

func (k *keeper) copy(from, to string) bool {
	if _, err := os.Lstat(to); err == nil {
		return true
	}
	info, err := os.Lstat(from)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false
	}
	if info.Size() > k.budget || !k.store.Disk.take(info.Size()) {
		return false
	}
	k.budget -= info.Size()
	source, err := Open(from, os.O_RDONLY)
	if err != nil {
		return false
	}
	defer source.Close()
	partial := k.store.Folder + "/" + GitFolder + "/partial"
	file, err := Open(partial, os.O_WRONLY|os.O_CREATE|os.O_TRUNC)
	if err != nil {
		return false
	}
	_, err = io.Copy(file, source)
	return file.Close() == nil && err == nil && os.Rename(partial, to) == nil
}

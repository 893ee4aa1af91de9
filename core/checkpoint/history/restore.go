package history

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"

	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/support/background"
)

// temporaryPrefix starts what a file is called until it is whole.
const temporaryPrefix = ".safety-net-restoring"

// isTemporary reports whether a path is what a killed undo left.
func isTemporary(name string) bool { return strings.HasPrefix(path.Base(name), temporaryPrefix) }

// restore makes each path as it was, and sets the err of those where that fails.
// It writes through os.Root, so that no link can lead it out of the project.
func (v *view) restore(changes []change) error {
	root, err := os.OpenRoot(v.Root())
	if err != nil {
		return err
	}
	defer root.Close()
	spellAsThen(root, changes)
	var folders []*change
	files := map[string][]*change{}
	for i := range changes {
		switch c := &changes[i]; {
		case c.isNewJournal || c.err != nil:
		case c.then.Kind == object.Folder:
			c.err = makeWritable(root, c)
			folders = append(folders, c)
		default:
			files[path.Dir(c.name)] = append(files[path.Dir(c.name)], c)
		}
	}
	v.restoreFiles(root, files)
	// A folder may be read-only, so it gets its mode after its contents.
	for _, c := range slices.Backward(folders) {
		if c.err == nil {
			c.err = root.Chmod(c.name, c.then.FileMode())
		}
	}
	return nil
}

func makeWritable(root *os.Root, folder *change) error {
	if folder.now.Kind != object.Absent {
		return root.Chmod(folder.name, folder.then.FileMode()|0o700)
	}
	if err := root.MkdirAll(path.Dir(folder.name), 0o777); err != nil {
		return err
	}
	return root.Mkdir(folder.name, 0o700)
}

// restoreFiles works on several folders at once. A writer waits for git half of the time.
func (v *view) restoreFiles(root *os.Root, byFolder map[string][]*change) {
	const foldersPerWriter = 8
	queue := make(chan string, len(byFolder))
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) { // the order of a pack, roughly
		queue <- folder
	}
	close(queue)
	readers := make([]*reader, min(2*runtime.GOMAXPROCS(0), 8, 1+len(byFolder)/foldersPerWriter))
	var group background.Group
	for i := range readers {
		readers[i] = newReader(v.host, v.generations)
		group.Go(func() {
			for folder := range queue {
				readers[i].restoreIn(root, folder, byFolder[folder])
			}
		})
	}
	group.Wait()
	for _, r := range readers {
		r.close()
		v.damaged = v.damaged || r.damaged
	}
}

func (r *reader) restoreIn(root *os.Root, name string, files []*change) {
	folder, err := root.OpenRoot(name)
	if errors.Is(err, fs.ErrNotExist) {
		err = root.MkdirAll(name, 0o777)
		if err == nil {
			folder, err = root.OpenRoot(name)
		}
	}
	if err != nil {
		for _, c := range files {
			c.err = err
		}
		return
	}
	defer folder.Close()
	// A kill or a damaged copy must leave the old file whole. Where case is ignored,
	// two writers can be in one folder, so each spelling of it has a name of its own.
	temporary := temporaryPrefix + "-" + object.Sum([]byte(name)).String()[:8]
	_ = folder.Remove(temporary) // only an undo that was killed leaves one
	for _, c := range files {
		c.err = r.create(folder, temporary, c.then)
		if c.err == nil {
			c.err = folder.Rename(temporary, path.Base(c.name))
		}
		if c.err != nil {
			_ = folder.Remove(temporary) // the first error is the one to report
		}
	}
}

func (r *reader) create(folder *os.Root, name string, e object.Entry) error {
	if e.Kind == object.Link {
		target, err := r.read(e.ID)
		if err != nil {
			return err
		}
		return folder.Symlink(target, name)
	}
	file, err := folder.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(r.copy(file, e.ID), file.Chmod(e.FileMode()), file.Close())
}

package history

import (
	"errors"
	"fmt"
	"os"
	"path"
	"slices"

	"safety-net/core/checkpoint/object"
)

// temporaryName is what a file is called until it is whole. Only the holder of
// the store's lock writes it, so one name serves.
const temporaryName = ".safety-net-restoring"

// apply writes through os.Root, so that no link can lead it out of the project.
func (u *undoing) apply() error {
	root, err := os.OpenRoot(u.store.Root)
	if err != nil {
		return err
	}
	defer root.Close()
	var folders []change
	for _, c := range u.writes {
		if err := u.restore(root, c); errors.Is(err, object.ErrDamaged) {
			u.fail(c.name, err.Error(), elsewhere)
		} else if err != nil {
			u.fail(shown(c.name, c.then), err.Error(), "Put that right, then run: "+u.again(c.name))
		} else if u.Restored = append(u.Restored, shown(c.name, c.then)); c.then.Kind == object.Folder {
			folders = append(folders, c)
		}
	}
	// A folder may be read-only, so it gets its mode after its contents.
	for _, c := range slices.Backward(folders) {
		if err := root.Chmod(c.name, c.then.FileMode()); err != nil {
			u.fail(c.name+"/", err.Error(), fmt.Sprintf("Set its mode to %o.", c.then.Mode))
		}
	}
	return nil
}

func (u *undoing) restore(root *os.Root, c change) error {
	if c.now.Kind == object.Absent {
		if err := root.MkdirAll(path.Dir(c.name), 0o777); err != nil {
			return err
		}
	}
	switch {
	case c.then.Kind == object.Folder && c.now.Kind == object.Absent:
		return root.Mkdir(c.name, 0o700)
	case c.then.Kind == object.Folder:
		return root.Chmod(c.name, c.then.FileMode()|0o700)
	}
	// A kill or a damaged copy must leave the old file whole.
	temporary := path.Join(path.Dir(c.name), temporaryName)
	_ = root.Remove(temporary) // only an undo that was killed leaves one
	err := u.create(root, temporary, c.then)
	if err == nil {
		err = root.Rename(temporary, c.name)
	}
	if err != nil {
		_ = root.Remove(temporary) // the first error is the one to report
	}
	return err
}

func (u *undoing) create(root *os.Root, name string, e object.Entry) error {
	if e.Kind == object.Link {
		target, err := u.read(e.ID)
		if err != nil {
			return err
		}
		return root.Symlink(target, name)
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(u.copy(file, e.ID), file.Chmod(e.FileMode()), file.Close())
}

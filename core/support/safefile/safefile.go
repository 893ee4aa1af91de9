// Package safefile replaces files so that a crash leaves the old contents or
// the new, never a part.
package safefile

import (
	"cmp"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"

	"safety-net/core/host"
)

// Read reads a regular file. Unlike [os.ReadFile], it never waits for a FIFO or
// reads a device without end.
func Read(name string) ([]byte, error) { return host.OS{}.ReadFile(name, math.MaxInt32) }

// Write replaces the file at name, or creates it and its folders. An existing
// file keeps its mode, and a symbolic link stays one: its target is replaced.
func Write(name string, data []byte, mode fs.FileMode) error {
	name = followLinks(name)
	switch info, err := os.Stat(name); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case !info.Mode().IsRegular(): // renaming would replace a device
		return &fs.PathError{Op: "write", Path: name, Err: host.ErrNotRegular}
	default:
		mode = info.Mode().Perm()
	}
	folder, base := filepath.Split(name)
	folder = cmp.Or(folder, ".")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	temporary, err := os.CreateTemp(folder, "."+base+".*")
	if err != nil {
		return err
	}
	_, err = temporary.Write(data)
	err = errors.Join(err, temporary.Chmod(mode), temporary.Sync(), temporary.Close())
	if err == nil {
		err = os.Rename(temporary.Name(), name)
	}
	if err != nil {
		_ = os.Remove(temporary.Name()) // the first error is the one to report
	}
	return err
}

// followLinks finds the file that name stands for, which need not exist. It
// cleans no path, since ".." after a link is not the folder that holds the link.
func followLinks(name string) string {
	const maxLinks = 40
	for range maxLinks {
		target, err := os.Readlink(name)
		if err != nil {
			break
		}
		folder, _ := filepath.Split(name)
		if folder, err := filepath.EvalSymlinks(folder); err == nil && !filepath.IsAbs(target) {
			target = filepath.Clean(folder) + string(filepath.Separator) + target
		}
		name = target
	}
	return name
}

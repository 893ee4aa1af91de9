//go:build !unix || portablestat

package scan

import (
	"io/fs"
	"os"
	"path/filepath"

	"safety-net/core/checkpoint/internal/object"
)

// hasChangeTimes is set where a stat tells when anything about a file changed, and its links and device.
const hasChangeTimes = false

// handle is a folder's path. The portablestat tag tests this file on any system.
type handle string

// anywhere opens absolute paths.
const anywhere = handle("")

func (h handle) open(name string) (handle, status, error) {
	path := filepath.Join(string(h), name)
	found, err := h.lstat(name)
	if err == nil && found.Kind != object.Folder {
		err = fs.ErrNotExist
	}
	// Not every Windows file system updates a folder's time when its names change.
	names, _ := namesIn(path)
	for _, name := range names {
		for _, letter := range name + "/" {
			found.stamp = stampOf(int64(found.stamp), int64(letter))
		}
	}
	return handle(path), found, err
}

func (handle) close() {}

func (h handle) lstat(name string) (status, error) {
	info, err := os.Lstat(filepath.Join(string(h), name))
	if err != nil {
		return status{}, err
	}
	s := status{Entry: object.Describe(info.Mode()), size: info.Size(), changed: info.ModTime().UnixNano()}
	s.modified = s.changed
	s.stamp = stampOf(s.changed, s.size, int64(info.Mode()))
	return s, nil
}

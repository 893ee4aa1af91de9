//go:build unix && !portablestat

package scan

import (
	"runtime"

	"golang.org/x/sys/unix"

	"safety-net/core/checkpoint/internal/object"
)

// hasChangeTimes is set where a stat tells when anything about a file changed, and its links and device.
const hasChangeTimes = true

// handle is an open folder, which spares the system walking a path for each file.
type handle int

// anywhere opens absolute paths.
const anywhere = handle(unix.AT_FDCWD)

func (h handle) open(path string) (handle, status, error) {
	flags := unix.O_RDONLY | unix.O_DIRECTORY | unix.O_NOFOLLOW | unix.O_CLOEXEC
	if runtime.GOOS == "linux" {
		flags |= 0x200000 // O_PATH, which only Linux has: nothing is read, so the open is cheaper
	}
	fd, err := unix.Openat(int(h), path, flags, 0)
	if err != nil {
		return 0, status{}, err
	}
	var raw unix.Stat_t
	if err := unix.Fstat(fd, &raw); err != nil {
		handle(fd).close()
		return 0, status{}, err
	}
	return handle(fd), statusOf(&raw), nil
}

func (h handle) close() { _ = unix.Close(int(h)) }

func (h handle) lstat(name string) (status, error) {
	var raw unix.Stat_t
	if err := unix.Fstatat(int(h), name, &raw, unix.AT_SYMLINK_NOFOLLOW); err != nil {
		return status{}, err
	}
	return statusOf(&raw), nil
}

func statusOf(raw *unix.Stat_t) status {
	s := status{size: raw.Size, modified: raw.Mtim.Nano(), changed: raw.Ctim.Nano()}
	s.stamp = stampOf(s.changed, s.modified, s.size, int64(raw.Ino), int64(raw.Mode))
	s.device = uint64(raw.Dev) //nolint:unconvert,nolintlint // its width varies by system
	s.Kind = object.Special
	s.Mode = uint16(raw.Mode & 0o7777) //nolint:unconvert,nolintlint // its width varies by system
	switch raw.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		s.Kind, s.isHardLink = object.File, raw.Nlink > 1
	case unix.S_IFDIR:
		s.Kind = object.Folder
	case unix.S_IFLNK:
		s.Kind, s.Mode = object.Link, 0
	}
	return s
}

package object

import (
	"errors"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// CanClone reports whether files in one folder can be cloned into another. It writes nothing.
func CanClone(from, to string) bool {
	var source, destination unix.Statfs_t
	if unix.Statfs(from, &source) != nil || unix.Statfs(to, &destination) != nil || source.Type != destination.Type {
		return false
	}
	switch uint32(source.Type) {
	case unix.BTRFS_SUPER_MAGIC:
		// Each subvolume has an id of its own, so the sizes tell whether it is the same disk.
		return source.Blocks == destination.Blocks
	case unix.XFS_SUPER_MAGIC:
		return source.Fsid == destination.Fsid && hasReflinks(to)
	}
	return false
}

// hasReflinks asks an XFS file system whether it was made with that feature.
func hasReflinks(folder string) bool {
	// See ioctl_xfs_fsgeometry(2). The request is for version 4 of the structure.
	const request, flagsAt, reflinkFlag = 0x8070587c, 92 / 4, 1 << 20
	dir, err := os.Open(folder)
	if err != nil {
		return false
	}
	defer dir.Close()
	var geometry [112 / 4]uint32
	_, _, failure := unix.Syscall(unix.SYS_IOCTL, dir.Fd(), request, uintptr(unsafe.Pointer(&geometry)))
	return failure == 0 && geometry[flagsAt]&reflinkFlag != 0
}

func cloneFile(from, to string) error {
	source, err := Open(from, os.O_RDONLY)
	if err != nil {
		return err
	}
	defer source.Close()
	clone, err := Open(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL)
	if err != nil {
		return err
	}
	return errors.Join(unix.IoctlFileClone(int(clone.Fd()), int(source.Fd())), clone.Close())
}

package object

import (
	"os"

	"golang.org/x/sys/unix"
)

// CanClone reports whether files in one folder can be cloned into another. It writes nothing.
func CanClone(from, to string) bool {
	var source, destination unix.Statfs_t
	if unix.Statfs(from, &source) != nil || unix.Statfs(to, &destination) != nil {
		return false
	}
	return source.Fsid == destination.Fsid && unix.ByteSliceToString(source.Fstypename[:]) == "apfs"
}

func cloneFile(from, to string) error {
	if err := unix.Clonefile(from, to, unix.CLONE_NOFOLLOW); err != nil {
		return err
	}
	// A clone has its original's flags and mode, and a locked one could never be dropped.
	if err := unix.Chflags(to, 0); err != nil {
		return err
	}
	return os.Chmod(to, 0o600)
}

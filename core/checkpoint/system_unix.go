//go:build unix

package checkpoint

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

func tryLock(file *os.File) (bool, error) {
	err := unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB)
	if errors.Is(err, unix.EWOULDBLOCK) || errors.Is(err, unix.EINTR) {
		return false, nil
	}
	return err == nil, os.NewSyscallError("flock", err)
}

// linksTo is how many names the file at a path has.
func linksTo(_ string, info fs.FileInfo) int { return int(info.Sys().(*syscall.Stat_t).Nlink) }

// unlock is needed before closing, since a child that is being started shares
// the lock until it has become its program.
func unlock(file *os.File) { _ = unix.Flock(int(file.Fd()), unix.LOCK_UN) }

// detached keeps a process out of the hook's group, which an agent may wait for or kill.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func canWriteIn(folder string) bool { return unix.Access(folder, unix.W_OK|unix.X_OK) == nil }

package monitor

import (
	"errors"
	"os"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// IsSupported reports whether the monitor is used on this system.
const IsSupported = true

// exchange sends a request to the socket in a folder, and reads until the other side closes.
// Package net would do this too, but linking it slows the start of every hook.
func exchange(folder string, request []byte, deadline time.Time) (reply []byte, err error) {
	socket, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer closeFile(socket)
	if err := connect(socket, folder); err != nil {
		return nil, err
	}
	if err := unix.Send(socket, request, unix.MSG_NOSIGNAL); err != nil {
		return nil, err
	}
	for time.Now().Before(deadline) {
		waiting := []unix.PollFd{{Fd: int32(socket), Events: unix.POLLIN}}
		_, _ = unix.Poll(waiting, max(int(time.Until(deadline).Milliseconds()), 1)) // The read tells what came of it.
		reply = slices.Grow(reply, 1024)
		length, err := unix.Read(socket, reply[len(reply):cap(reply)])
		switch {
		case errors.Is(err, unix.EAGAIN):
		case err != nil || length == 0:
			return reply, err
		default:
			reply = reply[:len(reply)+length]
		}
	}
	return nil, os.ErrDeadlineExceeded
}

func closeFile(descriptor int) { _ = unix.Close(descriptor) } // Nothing that is written waits for it.

// connect goes through an open folder where the path is too long for a socket's address.
func connect(socket int, folder string) error {
	if len(folder+"/"+socketName) >= len(unix.RawSockaddrUnix{}.Path) {
		open, err := unix.Open(folder, unix.O_PATH|unix.O_CLOEXEC, 0)
		if err != nil {
			return err
		}
		defer closeFile(open)
		folder = "/proc/self/fd/" + strconv.Itoa(open)
	}
	return unix.Connect(socket, &unix.SockaddrUnix{Name: folder + "/" + socketName})
}

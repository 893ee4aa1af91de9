//go:build !windows

package picker

import (
	"os"
	"syscall"
	"time"
)

func enableEscapes() {}

// interrupt ends the process as Ctrl-C would have outside raw mode.
func interrupt() {
	if syscall.Kill(os.Getpid(), syscall.SIGINT) == nil {
		time.Sleep(time.Second) // the signal is handled on another thread
	}
}

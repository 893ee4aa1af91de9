//go:build unix

package bench

import (
	"os"
	"runtime"
	"syscall"
)

// peakMemory is an upper bound: on Linux it is never less than this process's own.
func peakMemory(state *os.ProcessState) int64 {
	peak := state.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS == "darwin" {
		return int64(peak) //nolint:unconvert // its width varies by system
	}
	return int64(peak) << 10 //nolint:unconvert // its width varies by system
}

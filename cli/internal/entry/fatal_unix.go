//go:build unix

package entry

import (
	"runtime/debug"
	"syscall"
)

// dieBySignal has a fatal error, such as running out of memory, end the process with
// SIGABRT. Go's usual status of 2 would make an agent drop the prompt or the result.
func dieBySignal() {
	// A core file would hold the payload, so without this limit the status stays.
	if syscall.Setrlimit(syscall.RLIMIT_CORE, &syscall.Rlimit{}) == nil {
		debug.SetTraceback("crash")
	}
}

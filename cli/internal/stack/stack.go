// Package stack grows the main goroutine's stack once, as the program starts.
//
// Left to double step by step, under the libraries' initialisers and then the
// tracer, the stack is copied many times, and each copy faults in the tables
// that describe its frames. The package imports nothing, so that it is
// initialised before those libraries.
package stack

func init() { reserve(false) }

//go:noinline
func reserve(never bool) byte {
	if !never {
		return 0
	}
	var frame [96 << 10]byte
	return peek(frame[:])
}

//go:noinline
func peek(frame []byte) byte { return frame[0] }

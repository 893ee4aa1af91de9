package hook

// reserveStack has the runtime grow the stack once, while it is shallow. Left to
// double step by step under the tracer, it is copied five times, and each copy
// faults in the tables that describe its frames.
//
//go:noinline
func reserveStack(never bool) byte {
	if !never {
		return 0
	}
	var frame [96 << 10]byte
	return peek(frame[:])
}

//go:noinline
func peek(frame []byte) byte { return frame[0] }

package entry

import (
	"runtime"
	"runtime/debug"
)

const (
	// Go collects at 4 MB, scaled by the percentage.
	postponingPercent = 800
	smallHeap         = 12 << 20
)

// postponeCollection lets the heap grow to 32 MB or more between garbage collections, for as
// long as they leave little. A hook that follows a script would otherwise spend a quarter of
// its time on them. A heap that is really large is collected as usual.
func postponeCollection() {
	afterCollection(debug.SetGCPercent(postponingPercent))
}

func afterCollection(usualPercent int) {
	runtime.AddCleanup(new([64]byte), func(usualPercent int) {
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		if memory.HeapAlloc < smallHeap {
			afterCollection(usualPercent)
		} else {
			debug.SetGCPercent(usualPercent)
		}
	}, usualPercent)
}

package entry

import (
	"runtime"
	"runtime/debug"
	"time"

	"safety-net/core/support/background"
)

// postponeCollection moves the first garbage collection from 4 MB to 32 MB. A hook that
// follows a script passes the smaller size shortly before it exits, and collecting would
// then take a quarter of its time for nothing. Later collections come as usual, so this
// never costs more than the difference in memory.
func postponeCollection() {
	const (
		firstPercent = 800
		// Changing the setting stops every goroutine, and an ordinary call is over by then.
		delay = 8 * time.Millisecond
	)
	background.After(delay, func() {
		usualPercent := debug.SetGCPercent(firstPercent)
		garbage := new([64]byte)
		runtime.AddCleanup(garbage, func(percent int) { debug.SetGCPercent(percent) }, usualPercent)
	})
}

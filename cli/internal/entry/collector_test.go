package entry

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"testing"
	"time"
)

func TestOnlyTheFirstCollectionIsPostponed(t *testing.T) {
	const usual = 150
	defer debug.SetGCPercent(debug.SetGCPercent(usual))
	waitFor := func(percent uint64, meanwhile func()) {
		t.Helper()
		sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(time.Millisecond) {
			metrics.Read(sample)
			if sample[0].Value.Uint64() == percent {
				return
			}
			meanwhile()
		}
		t.Fatalf("the setting is %d, and never became %d", sample[0].Value.Uint64(), percent)
	}
	postponeCollection()
	waitFor(800, func() {})
	waitFor(usual, runtime.GC)
}

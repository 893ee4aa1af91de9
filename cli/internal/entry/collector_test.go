package entry

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"testing"
	"time"
)

func TestCollectionsArePostponedOnlyWhileTheHeapIsSmall(t *testing.T) {
	const usual = 150
	defer debug.SetGCPercent(debug.SetGCPercent(usual))
	percentAfterCollection := func() uint64 {
		runtime.GC()
		time.Sleep(time.Millisecond)
		sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	postponeCollection()
	for range 5 {
		if percent := percentAfterCollection(); percent != postponingPercent {
			t.Fatalf("with a small heap, the setting became %d", percent)
		}
	}
	large := make([]byte, 2*smallHeap)
	for start := time.Now(); percentAfterCollection() != usual; {
		if time.Since(start) > time.Minute {
			t.Fatal("with a large heap, the setting never became the usual one")
		}
	}
	runtime.KeepAlive(large)
}

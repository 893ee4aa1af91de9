// Package background starts the goroutines of everything that the hook links.
//
// A panic can be recovered only on its own goroutine. Anywhere else it ends the
// process without a reply, and many agents then run the call. So the hook's code
// never uses the go statement, a sync.WaitGroup or time.AfterFunc directly.
package background

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// Group is a [sync.WaitGroup] that carries a worker's panic over to the
// goroutine that waits, as if that one had done the work itself.
type Group struct {
	running    sync.WaitGroup
	firstPanic atomic.Pointer[any]
}

// Go runs work on a new goroutine.
func (g *Group) Go(work func()) {
	g.running.Go(func() {
		if cause := Try(work); cause != nil {
			g.firstPanic.CompareAndSwap(nil, &cause)
		}
	})
}

// Wait returns when all the work has ended, or panics if any of it did.
func (g *Group) Wait() {
	g.running.Wait()
	if cause := g.firstPanic.Load(); cause != nil {
		panic(*cause)
	}
}

// Workers is how many goroutines are worth keeping busy with the file system.
func Workers() int { return min(runtime.GOMAXPROCS(0), 8) }

// Each calls work with the numbers below count, starting them in order, until a call
// returns false. Up to so many helpers share the work with the calling goroutine.
func Each(count, helpers int, work func(i int) (goOn bool)) {
	var taken atomic.Int64
	take := func() {
		for i := int(taken.Add(1)) - 1; i < count; i = int(taken.Add(1)) - 1 {
			if !work(i) {
				taken.Store(int64(count))
			}
		}
	}
	var group Group
	for range min(Workers()-1, helpers) {
		group.Go(take)
	}
	take()
	group.Wait()
}

// After runs work on a new goroutine after a delay. Nobody waits for it, so a
// panic ends that work alone.
func After(delay time.Duration, work func()) {
	time.AfterFunc(delay, func() { Try(work) })
}

// Try runs work on this goroutine, and returns what it panicked with, or nil.
func Try(work func()) (cause any) {
	defer func() { cause = recover() }()
	work()
	return nil
}

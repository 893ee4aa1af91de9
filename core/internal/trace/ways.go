package trace

import "encoding/binary"

// maxWays bounds the combinations of values tried for one statement. Past it,
// each value of each variable is still tried once.
const maxWays = 48

// Ways steps through the combinations of values that one statement reads.
//
// Which variables a statement reads is only found out while it is traced, and may
// depend on the values picked so far. So Ways works like an odometer that gains a
// wheel at each new call of [Ways.Choose]. After each run the last wheel turns,
// and one that has gone all the way round drops off and turns the one before it.
type Ways struct {
	wheels   []wheel
	position int // the wheel that the next choice of this run uses
	started  bool
	tried    int
	widest   int
	chosen   []byte // the choices of this run so far
}

type wheel struct{ at, size int }

// EachWay calls run once for each combination of the choices that it makes.
func EachWay(run func(*Ways)) {
	var ways Ways
	for ways.Next() {
		run(&ways)
	}
}

// Next begins a run, unless all have been made.
func (w *Ways) Next() bool {
	isFirst := !w.started
	w.started = true
	return isFirst || w.advance()
}

// First reports whether this is the first run.
func (w *Ways) First() bool { return w.tried == 0 }

// Choose picks one of count alternatives, and another run picks the next. A
// caller that may read the same variable twice must remember its choice.
func (w *Ways) Choose(count int) int {
	if count <= 1 {
		return 0
	}
	choice := w.next(count)
	w.chosen = binary.AppendUvarint(w.chosen, uint64(choice))
	return choice
}

// SoFar stands for the choices that this run has made. Two runs with the same have
// done the same up to here, so the later one can reuse what the earlier found out.
func (w *Ways) SoFar() string { return string(w.chosen) }

func (w *Ways) next(count int) int {
	w.widest = max(w.widest, min(count, maxWays))
	if w.tried >= maxWays {
		return (w.tried - maxWays) % count
	}
	if w.position == len(w.wheels) {
		w.wheels = append(w.wheels, wheel{size: count})
	}
	w.position++
	return w.wheels[w.position-1].at % count
}

func (w *Ways) advance() bool {
	w.tried++
	w.wheels = w.wheels[:min(w.position, len(w.wheels))]
	w.position, w.chosen = 0, w.chosen[:0]
	if w.tried >= maxWays {
		return w.tried-maxWays < w.widest
	}
	for len(w.wheels) > 0 {
		last := &w.wheels[len(w.wheels)-1]
		last.at++
		if last.at < last.size {
			return true
		}
		w.wheels = w.wheels[:len(w.wheels)-1]
	}
	return false
}

package trace

import "slices"

// MaxValues bounds how many values one variable keeps after branches join.
const MaxValues = 32

// JoinValues lists the values that a variable may have after either of two
// branches. It returns left itself if right adds nothing. Past [MaxValues] it
// keeps the earliest, which are often a default, and the latest. Those between give
// way to unknown, which stands for any value.
func JoinValues[V any](left, right []V, same func(a, b V) bool, unknown V) []V {
	return joinUpTo(MaxValues, left, right, same, unknown)
}

func joinUpTo[V any](limit int, left, right []V, same func(a, b V) bool, unknown V) []V {
	joined := slices.Clip(left)
	for _, candidate := range right {
		if !slices.ContainsFunc(joined, func(kept V) bool { return same(kept, candidate) }) {
			joined = append(joined, candidate)
		}
	}
	if len(joined) > limit {
		half := limit / 2
		joined = slices.Concat(joined[:half], []V{unknown}, joined[len(joined)-half+1:])
	}
	return joined
}

// Answer is the outcome of a test on values that may be partly unknown.
type Answer uint8

// The answers, in order of how true they are.
const (
	No Answer = iota
	Maybe
	Yes
)

// AnswerOf is the certain answer that a truth value gives.
func AnswerOf(truth bool) Answer {
	if truth {
		return Yes
	}
	return No
}

// Not is the answer to the opposite test.
func (a Answer) Not() Answer { return Yes - a }

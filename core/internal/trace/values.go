package trace

import "slices"

// MaxValues bounds how many values one variable keeps after branches join.
const MaxValues = 32

// JoinValues lists the values that a variable may have after either of two
// branches. It returns left itself if right adds nothing. Past [MaxValues] it
// keeps the earliest, which are often a default, and the latest. Those between give
// way to unknown, which stands for any value.
func JoinValues[V any](left, right []V, same func(a, b V) bool, unknown V) []V {
	return thinned(appendNew(slices.Clip(left), right, same), MaxValues, unknown)
}

// appendNew appends the candidates that kept does not hold yet.
func appendNew[V any](kept, candidates []V, same func(a, b V) bool) []V {
	for _, candidate := range candidates {
		if !slices.ContainsFunc(kept, func(v V) bool { return same(v, candidate) }) {
			kept = append(kept, candidate)
		}
	}
	return kept
}

// thinned is at most limit of the values, with unknown in place of the middle ones.
func thinned[V any](values []V, limit int, unknown V) []V {
	if len(values) <= limit {
		return values
	}
	half := limit / 2
	return slices.Concat(values[:half], []V{unknown}, values[len(values)-half+1:])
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

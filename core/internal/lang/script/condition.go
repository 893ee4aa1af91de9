package script

import "safety-net/core/internal/trace"

// condition is what is known of a test's outcome. Beyond the engine's answer, a
// test that may go either way has two properties, which the code behind it takes on.
type condition struct {
	answer trace.Answer
	// filters is set when the test may pick among the files of a loop. It tells
	// deleting some of a folder's files from deleting all of them.
	filters bool
	// unlikely is set when the test needs a particular value that nothing suggests.
	unlikely bool
}

var (
	no       = condition{answer: trace.No}
	yes      = condition{answer: trace.Yes}
	maybe    = condition{answer: trace.Maybe, filters: true}
	unlikely = condition{answer: trace.Maybe, filters: true, unlikely: true}
	// unfiltered may go either way, but spares no file in particular. A test that a
	// file exists is one, and so is the start of a try block.
	unfiltered = condition{answer: trace.Maybe}
)

func conditionOf(holds bool) condition { return condition{answer: trace.AnswerOf(holds)} }

func (c condition) not() condition { return condition{answer: c.answer.Not(), filters: c.filters} }

func both(a, b condition) condition {
	if a == no || b == no {
		return no
	}
	return condition{
		answer: min(a.answer, b.answer), filters: a.filters || b.filters, unlikely: a.unlikely || b.unlikely,
	}
}

func either(a, b condition) condition {
	if a == no {
		return b
	}
	if b == no {
		return a
	}
	result := both(a.not(), b.not()).not()
	result.unlikely = a.unlikely && b.unlikely
	return result
}

package shell

import "cmp"

// flow is the states in which a command can end: one for success and one for
// failure. Either is nil if the command cannot end that way.
type flow struct {
	ok, failed *state
	// An outcome is unlikely when it needs a variable that is not set.
	okUnlikely, failedUnlikely bool
	// unexpected is the state after the failure of a command that does not fail in
	// practice, such as `mkdir -p x`. What follows its `||` is judged, but the state
	// goes no further, so that later commands are not judged in the wrong folder.
	unexpected *state
}

// either is the flow of a command that may succeed or fail.
func either(st *state) flow    { return flow{ok: st, failed: st} }
func succeeded(st *state) flow { return flow{ok: st} }

// any is the state after the command, whatever its outcome.
func (f flow) any() *state { return join(f.ok, f.failed) }

// or is the flow of code that ends as f or as other does.
func (f flow) or(other flow) flow {
	return flow{
		ok: join(f.ok, other.ok), failed: join(f.failed, other.failed),
		unexpected:     cmp.Or(other.unexpected, f.unexpected),
		okUnlikely:     (f.ok == nil || f.okUnlikely) && (other.ok == nil || other.okUnlikely),
		failedUnlikely: (f.failed == nil || f.failedUnlikely) && (other.failed == nil || other.failedUnlikely),
	}
}

func (f flow) negated() flow {
	return flow{ok: f.failed, failed: f.ok, okUnlikely: f.failedUnlikely, failedUnlikely: f.okUnlikely}
}

// expectingFailure is f with its unexpected failure as one like any other, for
// code that tests the outcome.
func (f flow) expectingFailure() flow {
	f.failed = join(f.failed, f.unexpected)
	return f
}

// each applies a change to both outcomes.
func (f flow) each(change func(*state) *state) flow {
	if f.ok == f.failed {
		f.ok = change(f.ok)
		f.failed = f.ok
		return f
	}
	f.ok, f.failed = change(f.ok), change(f.failed)
	return f
}

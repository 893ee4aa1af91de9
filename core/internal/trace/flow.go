package trace

import (
	"cmp"
)

// flow is the states in which a command ends.
type flow struct {
	ok, failed *state
	// An outcome is unlikely when it needs a variable that is not set.
	okUnlikely, failedUnlikely bool
	// mishap is where a command that is taken to succeed would be if it failed.
	// What is written for that case is judged, but leads nowhere.
	mishap *state
}

func either(st *state) flow    { return flow{ok: st, failed: st} }
func succeeded(st *state) flow { return flow{ok: st} }

func (f flow) any() *state { return join(f.ok, f.failed) }

func (f flow) or(other flow) flow {
	return flow{
		ok: join(f.ok, other.ok), failed: join(f.failed, other.failed), mishap: cmp.Or(other.mishap, f.mishap),
		okUnlikely:     (f.ok == nil || f.okUnlikely) && (other.ok == nil || other.okUnlikely),
		failedUnlikely: (f.failed == nil || f.failedUnlikely) && (other.failed == nil || other.failedUnlikely),
	}
}

func (f flow) negated() flow {
	return flow{ok: f.failed, failed: f.ok, okUnlikely: f.failedUnlikely, failedUnlikely: f.okUnlikely}
}

// possibly is f with its mishap as a failure like any other.
func (f flow) possibly() flow {
	f.failed = join(f.failed, f.mishap)
	return f
}

func (f flow) each(change func(*state) *state) flow {
	if f.ok == f.failed {
		f.ok = change(f.ok)
		f.failed = f.ok
		return f
	}
	f.ok, f.failed = change(f.ok), change(f.failed)
	return f
}

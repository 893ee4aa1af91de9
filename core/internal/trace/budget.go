package trace

import "safety-net/core/support/word"

// LimitError says which limit the input passed. Code that meets a limit panics
// with one, and [Run] recovers it, so no front end has to pass errors up.
type LimitError string

func (e LimitError) Error() string { return string(e) }

// The limits that a call can pass.
const (
	ErrTooLarge   = LimitError("the command is larger than 8 MiB")
	ErrTooDeep    = LimitError("the command nests more than 400 levels deep")
	ErrTooChained = LimitError("the command nests or chains more than 10,000 parts")
	ErrTooLong    = LimitError("the command expands to more work than can be checked")
	ErrTooWide    = LimitError("the command's patterns cover more than 150,000 files")
)

// Work is counted in expanded words and not in time, so that a verdict does not
// depend on how busy the machine is.
const (
	MaxCodeSize    = 8 << 20
	WorkPerCommand = 3
	WorkPerItem    = 32 // granted for each file that a pattern finds, or line that is read
	BytesPerWork   = 64

	baseWork       = 200_000 // and two more for each byte of the call's code
	maxDepth       = 400
	maxListed      = 150_000 // names that patterns look at
	namesPerFolder = 16      // opening a folder takes as long as reading so many names
)

// budget is what a trace may still spend.
type budget struct {
	work       int // left for the call, or for its scripts while one is traced
	scriptWork int
	spent      int // in all
	depth      int
	listed     int
	running    map[string]int // how often each script or function is being traced
}

func newBudget() budget {
	return budget{work: baseWork, scriptWork: 2 * baseWork, running: map[string]int{}}
}

// withinLimits runs f until it ends or passes a limit.
func (b *budget) withinLimits(f func()) (err error) {
	depth := b.depth
	defer func() {
		switch stop := recover().(type) {
		case nil:
		case LimitError:
			err, b.depth = stop, depth
		default:
			panic(stop)
		}
	}()
	f()
	return nil
}

func (b *budget) spend(work int) {
	b.work -= work
	b.spent += work
	if b.work < 0 {
		panic(ErrTooLong)
	}
}

// Spend counts work against the call's limit. Every loop whose length the input
// decides must call it.
func (p Process) Spend(work int) { p.t.spend(work) }

// Grant allows more work, for input that is honestly long and not a blow-up.
func (p Process) Grant(work int) { p.t.work += work }

// Nested runs f one level deeper, within the limit on nesting.
func (p Process) Nested(f func()) {
	defer p.Descend().End()
	f()
}

// Level is one level of nesting.
type Level struct{ of *budget }

// Descend is [Process.Nested] for the rest of a function: `defer p.Descend().End()`.
func (p Process) Descend() Level {
	p.t.spend(WorkPerCommand)
	p.t.depth++
	if p.t.depth > maxDepth {
		panic(ErrTooDeep)
	}
	return Level{&p.t.budget}
}

// End leaves the level.
func (l Level) End() { l.of.depth-- }

// UnlessRecursive runs f, but not from within its own second level, since further
// levels would only repeat the effects. The name tells which code f is.
func (p Process) UnlessRecursive(name string, f func()) {
	if p.t.running[name] >= 2 {
		p.t.untracked++
		return
	}
	p.t.running[name]++
	defer func() { p.t.running[name]-- }()
	f()
}

// IsRunning reports whether [Process.UnlessRecursive] is running the named code.
func (p Process) IsRunning(name string) bool { return p.t.running[name] > 0 }

// Accept turns text from the agent into a word. It refuses text that is too
// large, and allows work in proportion to the rest.
func (p Process) Accept(text string) string {
	if len(text) > MaxCodeSize {
		panic(ErrTooLarge)
	}
	p.Grant(2 * len(text))
	return word.Literal(text)
}

// TracesInFull reports whether the code deserves the fullest trace. The call's own
// text does: it is short and was written to be run, so even a part that nothing
// seems to reach is followed, and passing a limit stops the call. A stored file may
// be thousands of lines for other occasions, so only what can run is followed.
//
// This decides how far a front end looks, and never what it reports. How much an
// effect counts in a script is for the judge alone.
func (p Process) TracesInFull() bool { return p.File == "" }

// Package trace walks shell code as the shell would, and runs nothing.
//
// It follows variables, folders, branches, loops, functions, traps, pipes and
// redirections, and hands each command, fully expanded, to a model of that
// program. The model reports effects, prints what it knows it would print, or
// starts more commands, all through a [Process].
//
// Where control flow joins, a variable keeps each value that it may have, and a
// command that reads it is traced once for each.
package trace

import (
	"regexp"

	"mvdan.cc/sh/v3/syntax"

	"safety-net/core/host"
	"safety-net/core/host/disk"
	"safety-net/core/internal/effect"
	"safety-net/core/support/word"
)

// Config is the outside world of a trace.
type Config struct {
	Host *host.Host
	Disk *disk.View
	// Program models one command.
	Program func(*Invocation)
	// Secret reports whether a file's contents must stay unread.
	Secret func(path string) bool
	// Wrapper reports whether the user has declared a program to be a wrapper.
	Wrapper func(name string) bool
}

// Result is all that a call would do, in order.
type Result struct {
	Steps   []*effect.Step
	Effects []effect.Effect
	// Err is a [LimitError] when the trace stopped early.
	Err error
}

// LimitError says which limit the input passed.
type LimitError string

func (e LimitError) Error() string { return string(e) }

// The limits. Work is counted in expanded words, not in time, so a verdict does
// not depend on how busy the machine is.
const (
	MaxCodeSize = 8 << 20

	maxDepth       = 400
	maxListed      = 150_000 // names that patterns look at
	namesPerFolder = 16      // opening one takes as long as reading so many
	baseWork       = 200_000 // and two more for each byte of code
	workPerCommand = 3
	workPerMatch   = 32 // granted for each file that a pattern finds
	bytesPerWork   = 64

	errTooLarge   = LimitError("the command is larger than 8 MiB")
	errTooDeep    = LimitError("the command nests more than 400 levels deep")
	errTooChained = LimitError("the command nests or chains more than 10,000 parts")
	errTooLong    = LimitError("the command expands to more work than can be checked")
	errTooWide    = LimitError("the command's patterns cover more than 150,000 files")
)

type tracer struct {
	Config
	Result

	work       int // left for the call, or for its scripts while one is traced
	scriptWork int
	depth      int
	listed     int

	parser    *syntax.Parser
	slots     map[string]int // variable names to their place in a state
	functions []function
	files     []file // by the number in their hole
	fileHoles map[string]string
	running   map[string]int // scripts and functions being traced
	patterns  map[string]*regexp.Regexp
	pipes     int
}

// Run traces what start does with a process in the folder dir.
func Run(config Config, dir string, start func(Process)) Result {
	t := &tracer{
		Config: config, work: baseWork, scriptWork: 2 * baseWork,
		slots: map[string]int{}, fileHoles: map[string]string{}, running: map[string]int{},
	}
	dir = word.Literal(dir)
	t.Err = t.withinLimits(func() {
		start(Process{t: t, dir: folder{dir, dir}, in: &input{text: word.Output}, out: Process.Show})
	})
	return t.Result
}

// withinLimits runs f until it ends or passes a limit.
func (t *tracer) withinLimits(f func()) (err error) {
	depth := t.depth
	defer func() {
		switch stop := recover().(type) {
		case nil:
		case LimitError:
			err, t.depth = stop, depth
		default:
			panic(stop)
		}
	}()
	f()
	return nil
}

func (t *tracer) spend(work int) {
	if t.work -= work; t.work < 0 {
		panic(errTooLong)
	}
}

func (t *tracer) enter() {
	t.spend(workPerCommand)
	if t.depth++; t.depth > maxDepth {
		panic(errTooDeep)
	}
}

func (t *tracer) leave() { t.depth-- }

// unlessRecursive runs f, but not from within its own second level: further
// levels would only repeat the effects.
func (t *tracer) unlessRecursive(name string, f func()) {
	if t.running[name] < 2 {
		t.running[name]++
		defer func() { t.running[name]-- }()
		f()
	}
}

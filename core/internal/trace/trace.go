// Package trace is the engine that works out what a call would do, and runs
// nothing. It knows no syntax. A front end in internal/lang walks the code of one
// language, and a model in internal/program knows what one program does. Both
// report what they find through a [Process], which stands for a running program.
//
// # Writing a model
//
// Most models need only a few methods:
//
//	Read, Write, Edit, Delete   report what happens to a file
//	Perform, PerformOn          report an operation, such as wiping a database
//	Run, Shell                  start another command, or shell code
//	Input, Print                pass text along a pipe
//	NoOtherEffects              declare that the step changes nothing else
//
// # Unknown text
//
// Text is handled as words, in which a reserved character, a hole, stands for each
// unknown stretch (see package word). [Process.Read] returns a hole in place of a
// file's contents, so `cat big.log | wc -l` never opens the file. A hole keeps its
// origin as it passes through pipes and variables. That is how the engine notices
// a secret that reaches the terminal, or a download that reaches a shell. The
// file contents.go has the methods that look behind a hole.
//
// # Branches
//
// A front end follows every branch that may run, and then joins them: a variable
// keeps each value that it may have ([JoinValues]). A statement that reads such a
// variable is traced once for each value ([EachWay]). Time therefore stays linear
// in the length of a script. The price is that two variables which were set in
// the same branch are not known to go together.
package trace

import (
	"regexp"

	"safety-net/core/host"
	"safety-net/core/host/disk"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/secret"
	"safety-net/core/redact"
	"safety-net/core/support/word"
)

// Config is the outside world of a trace.
type Config struct {
	Host *host.Host
	Disk *disk.View
	// Program models one command, and Shell traces shell code. They are given
	// here because both are built on this package.
	Program func(*Invocation)
	Shell   func(p Process, code string, args ...string)
	// Secret reports whether a file's contents must stay unread. It may be nil.
	Secret func(path string) bool
	// Secrets looks into files and folders. It may be nil.
	Secrets Secrets
	// Wrapper reports whether the user has declared a program to be a wrapper. It may be nil.
	Wrapper func(name string) bool
	// NeedsTarget reports whether a program's target is wanted whatever the program does. It may be nil.
	NeedsTarget func(name string) bool
}

// Secrets is what a trace needs to know of credentials beyond [Config.Secret]. Its paths are real.
type Secrets interface {
	// Holds reports whether a file that is no secret by its name has a credential in it.
	Holds(path string) bool
	// Pasted lists the credentials in a file that git tracks.
	Pasted(path string) []string
	// Credentials lists those in the text of a file that is secret, or holds some.
	Credentials(path, text string) []redact.Match
	// Below lists the files below a folder that are secret, or hold a credential.
	Below(folder string, walk secret.Walk) []string
	// Tracked reports whether git's index has a file.
	Tracked(path string) bool
}

// Result is all that a call would do, in order.
type Result struct {
	Steps   []*effect.Step
	Effects []effect.Effect
	// Err is a [LimitError] when the trace stopped early.
	Err error
}

// tracer is what all the processes of one call share.
type tracer struct {
	Config
	Result
	budget
	dependencies

	files     []file            // by the number in their hole
	fileHoles map[string]string // by path
	patterns  map[string]*regexp.Regexp
	slots     map[string]int // where each variable lies in a [Variables]
	initials  [256]bool      // of the names in slots
	memories  []any
	creations []creation
	unpacked  *unpacking // the last download, or nil

	credentials []credential // by their marks, from 1
}

// Run traces what start does with a process in the folder dir.
func Run(config Config, dir string, start func(Process)) Result {
	if config.Secret == nil {
		config.Secret = func(string) bool { return false }
	}
	t := &tracer{Config: config, budget: newBudget(), fileHoles: map[string]string{}, slots: map[string]int{}}
	dir = word.Literal(dir)
	initial := setting{t: t, Folder: Folder{dir, dir}, Stdin: &Stdin{Text: word.Output}}
	first := Process{setting: initial, Stdout: Process.ShowAgent}
	t.Err = t.withinLimits(func() { start(first) })
	return t.Result
}

// Memory returns the one value of type T that the whole call shares, which starts
// as the zero value. A model keeps there what a later command has to know, such as
// the git aliases that the call has defined.
func Memory[T any](p Process) *T {
	p.t.untracked++
	return Cache[T](p)
}

// Cache is [Memory] for what only saves work, and never changes a result.
func Cache[T any](p Process) *T {
	for _, memory := range p.t.memories {
		if found, ok := memory.(*T); ok {
			return found
		}
	}
	made := new(T)
	p.t.memories = append(p.t.memories, made)
	return made
}

package effect

import (
	"path"
	"slices"
	"strings"

	"safety-net/core/support/word"
)

// Step is one program that the call runs, or one file operation.
type Step struct {
	Parent *Step    // the step that started this one
	Args   []string // the program and its expanded arguments
	Text   string   // the source that it was written as
	Dir    string
	Script string // the stored file that holds Text; empty for the call itself
	Remote string // the host or container that it runs on
	// Route lists the hosts, containers and hosted environments that lead there, the nearest first.
	Route []Target

	// Targets are what the step acts on even where that is no [Operation], as far as is known.
	Targets []Target

	// Disposable is set in a container that is made for this command alone.
	Disposable bool
	// Guess is set when the words only look like a command.
	Guess Guess
	// Unlikely is set when the code is not expected to get here, as in a branch
	// that needs a variable which is not set.
	Unlikely bool
	// IfUnset is set for what a command does only if one of its variables is not set.
	IfUnset bool
	// MayFail is set when the code provides for the step's failure, with || or by hiding its errors.
	MayFail bool
	// IgnoresErrors is set for a program that goes on, and succeeds, after a part of its work has failed.
	IgnoresErrors bool
	// Conditional is set when a test decides whether the step runs, so that the call can succeed without it.
	Conditional bool
	// NoOtherEffects is set when the step changes no file beyond those in its
	// effects. A call made only of such steps needs no scan of the project.
	NoOtherEffects bool
	// SizeOver is set when the step searches for files of more than this many bytes.
	SizeOver int64
}

// Program is the step's program as [ProgramName] gives it, or "" if it runs none.
func (s *Step) Program() string {
	if len(s.Args) == 0 {
		return ""
	}
	return ProgramName(s.Args[0])
}

// Command is the step as one line: its expanded words, or else its source.
func (s *Step) Command() string {
	if len(s.Args) == 0 {
		return s.Text
	}
	return word.Quote(s.Args...)
}

// InCall is the step itself if the call spells it out, or else the one in the call
// that has started its script.
func (s *Step) InCall() *Step {
	for s.Script != "" && s.Parent != nil {
		s = s.Parent
	}
	return s
}

// RunsUnder reports whether outer is the step itself, or one that has started it.
func (s *Step) RunsUnder(outer *Step) bool {
	for s != nil && s != outer {
		s = s.Parent
	}
	return s != nil
}

// FullyKnown reports whether none of the step's words has a hole.
func (s *Step) FullyKnown() bool {
	return !slices.ContainsFunc(s.Args, func(arg string) bool { return !word.Known(arg) })
}

// ProgramName reduces a command word to the name that tables know it by. It
// ignores case, as macOS and Windows do.
func ProgramName(program string) string {
	name := strings.ToLower(program[strings.LastIndexAny(program, `/\`)+1:])
	if ext := path.Ext(name); ext == ".exe" || ext == ".cmd" || ext == ".com" {
		return strings.TrimSuffix(name, ext)
	}
	return name
}

// Guess says why a step's words may not be a command at all.
type Guess uint8

// The reasons.
const (
	Certain     Guess = iota
	LaterWords        // arguments of a program that may be a wrapper
	Unparsed          // text that no parser accepted
	CodeLiteral       // a string in a program that runs commands it computes
)

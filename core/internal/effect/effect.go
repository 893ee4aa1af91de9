// Package effect is the vocabulary between tracing and judging: what a call
// would do, whatever language or tool it is written for.
package effect

// Kind is what happens.
type Kind uint8

// The kinds. All but Operation happen to a path.
const (
	Use       Kind = iota // named, or read by a program that keeps it to itself
	Read                  // its contents go somewhere else
	Disclose              // its contents are certainly shown or sent away
	Write                 // created or added to
	Overwrite             // its contents are replaced, in whole or in part
	Chmod                 // its owner or permissions change
	Move                  // moved away
	Delete
	Revise    // changed so mildly, or so reversibly, that only the guard's own files mind
	Operation // something that a rule names, such as discarding git work
)

func (k Kind) String() string {
	return [...]string{"use", "read", "disclose", "write", "overwrite", "chmod", "move", "delete", "revise", "operation"}[k]
}

// Changes reports whether the kind alters the file at its path.
func (k Kind) Changes() bool { return k >= Write && k <= Delete }

// Effect is one thing that a call would do. Its strings are words: they may
// hold the holes of package word.
type Effect struct {
	Kind Kind
	Step *Step

	// Path is absolute with links resolved, or starts with a hole. For a git
	// operation it is the folder that git runs in, when that is all that counts.
	Path string
	// Named is Path before links were resolved.
	Named string
	// IfEmpty is what Path becomes if its unknown values are empty.
	IfEmpty string

	Exists    bool // before the call
	Recursive bool
	Globbed   bool // the command's arguments came from a pattern
	Climbs    bool // it was named by an absolute path with ".." in it
	Remote    bool // Path is on another machine
	Template  bool // a copy of an example file

	// Rule is the id of an Operation's rule.
	Rule string
	// Via is the family of rule ids that a delete is reported under.
	Via Via
	// Change is the text of a write, when a file tool supplies it.
	Change *Change
}

// Via names the means of a delete, because cc-safety-net has ids for each.
type Via uint8

// The means.
const (
	ViaRm Via = iota
	ViaPowerShell
	ViaCmd
	ViaFind
	ViaFindExec
	ViaXargs
	ViaParallel
	ViaMirror
)

// Change is an edit to a file's text.
type Change struct {
	Old, New string
	Whole    bool // New replaces the whole file
}

// Step is one program that the call runs, or one file operation.
type Step struct {
	Parent *Step    // the step that started this one
	Args   []string // the program and its expanded arguments
	Text   string   // the source that it was written as
	Dir    string
	Script string // the file that holds Text; empty for the call itself
	Remote string // the host or container that it runs on

	// Guess is set when the words only look like a command.
	Guess Guess
	// Inert is set when the program changes no file beyond its listed effects.
	Inert bool
}

// Guess says why a step is uncertain.
type Guess uint8

// The reasons.
const (
	Certain     Guess = iota
	LaterWords        // arguments of a program that may be a wrapper
	Unparsed          // text that no parser accepted
	CodeLiteral       // a string in a program that runs commands it computes
	Unlikely          // a branch of a script that needs a variable which is not set
)

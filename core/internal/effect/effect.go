// Package effect is the vocabulary between tracing and judging: what a call
// would do, whatever language or tool it is written for.
//
// An effect either happens to a path, or is an [Operation] such as dropping a
// database. Both only state facts. Whether a fact is a reason to stop the call
// is for the judge to say.
package effect

// Kind is what happens.
type Kind uint8

// The kinds. All but Operate happen to a path.
const (
	Use       Kind = iota // named, or read by a program that keeps it to itself
	Read                  // its contents go somewhere else
	Disclose              // its contents are certainly shown or sent away
	Write                 // created or added to
	Overwrite             // its contents are replaced, in whole or in part
	Chmod                 // its owner or permissions change
	Move                  // moved away
	Delete
	Revise  // changed so mildly, or so reversibly, that only the guard's own files mind
	Discard // lost in the course of other work, which matters only if no checkpoint can hold it
	Operate // see the effect's Operation
)

func (k Kind) String() string {
	return [...]string{
		"use", "read", "disclose", "write", "overwrite", "chmod", "move", "delete", "revise", "discard", "operation",
	}[k]
}

// Changes reports whether the kind alters the file at its path.
func (k Kind) Changes() bool { return k >= Write && k <= Delete }

// Effect is one thing that a call would do. Its strings are words, which may
// hold the holes of package word.
type Effect struct {
	Kind Kind
	Step *Step

	// Path is absolute with links resolved, or starts with a hole. An operation
	// has one if all that it can lose lies there: a database's file, say, or the
	// work tree whose changes git discards.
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
	Filtered  bool // what is read goes only through a filter, whose output is followed

	Via     Via
	Purpose Purpose

	// Among, unless nil, limits the effect to some of the files below Path.
	Among *Selection
	// Operation is set when Kind is Operate.
	Operation *Operation
	// Copy is set on both halves of a copy of a file, and on the write of a move.
	Copy *Copy
	// Change is the text of a write, when a file tool supplies it.
	Change *Change
}

// Does reports whether the effect is an operation with this verb.
func (e Effect) Does(verb Verb) bool { return e.Operation != nil && e.Operation.Verb == verb }

// Via names the means by which a file is lost, because cc-safety-net has rule
// ids for each.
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
	ViaDd

	// These are means by which a secret gets out.
	ViaStaging
	ViaServing
	ViaArchive
	ViaFolderCopy
)

// Purpose is an everyday job that explains an effect. A model states it wherever
// it sees one, and the judge accepts it from a project's stored scripts.
type Purpose uint8

// The purposes.
const (
	NoPurpose Purpose = iota
	SigningIn
	StoringCredential
	CleaningBuildOutput
	DeletingOneObject
	Notifying // It posts to a team's own chat.
	Testing   // A test asks it of a database or a cloud, through a library.
	TearingDown
	DeclaringSettings
)

func (p Purpose) String() string {
	return [...]string{
		"", "signs in with it", "stores it for another program",
		"cleans up build output", "deletes a single object", "notifies a chat", "works on a test's own data",
		"removes a container or a local cluster, which it can make again", "states a service's settings in full",
	}[p]
}

// Change is an edit to a file's text.
type Change struct {
	Old, New string
	Whole    bool // New replaces the whole file
}

// Copy says where a file comes from and goes to. Its paths are real.
type Copy struct {
	From, To string
	Replaces bool // there is a file at To already
}

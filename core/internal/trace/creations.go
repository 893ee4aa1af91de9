package trace

import (
	"strconv"

	"safety-net/core/internal/effect"
)

// A database that a call creates may be dropped by that call. But creating one fails when
// it is there already, and a shell goes on after a failure. So `createdb x && dropdb x`
// loses nothing, while `createdb x; dropdb x` may lose the user's data.
//
// To tell them apart, a shell notes a creation among its variables on the path where the
// command has succeeded. Joining that path with another makes the note uncertain, just as
// it would a variable. Other languages need no notes, since an error from a database library
// ends the program. There a creation counts unless it lies in a branch or a try block, or
// is left to another program, whose exit status the code may ignore.

// creation is a step that creates a database, a table or a volume.
type creation struct {
	step *effect.Step
	// isNoted is set once a shell has noted it, after which only a note vouches for it.
	isNoted bool
	// isPassedOn is set when the shell that noted it has ended, and succeeds only if it has.
	isPassedOn bool
}

// maxCreations bounds the notes that are looked through. Later creations prove nothing.
const maxCreations = 64

// notes are the variables of the shells that a process descends from.
type notes struct {
	variables Variables
	outer     *notes
}

func noteOf(number int) string { return ".created" + strconv.Itoa(number) }

// Creations counts the creations so far, for [Process.NoteSuccess].
func (p Process) Creations() int { return len(p.t.creations) }

// NoteSuccess gives a shell's variables after a command has succeeded. The argument
// before is what [Process.Creations] returned before that command.
func (p Process) NoteSuccess(variables Variables, before int) Variables {
	for number := before; number < len(p.t.creations); number++ {
		made := &p.t.creations[number]
		if !made.isNoted || made.isPassedOn {
			variables = variables.Assign(noteOf(number), Scalar(""))
		}
		made.isNoted, made.isPassedOn = true, false
	}
	return variables
}

// PassOnNotes hands the notes that a shell has when it succeeds to whatever has started it.
// The argument before is what [Process.Creations] returned before the shell began.
func (p Process) PassOnNotes(variables Variables, before int) {
	for number := before; number < len(p.t.creations); number++ {
		p.t.creations[number].isPassedOn = variables.hasNote(number)
	}
}

// WithNotesOf takes over the notes of a subshell, which outlast its variables.
func (vs Variables) WithNotesOf(inner Variables) Variables {
	for number := range vs.t.creations {
		vs = vs.With(noteOf(number), inner.Get(noteOf(number)))
	}
	return vs
}

// placeAmongCreations says which creations an operation relies on, and lists it if it is one.
func (p Process) placeAmongCreations(operation *effect.Operation) {
	if operation.Verb.Creates() {
		if len(p.t.creations) < maxCreations && !p.Step.IgnoresErrors {
			p.t.creations = append(p.t.creations, creation{step: p.Step})
		}
		return
	}
	p.Spend(len(p.t.creations))
	for number, made := range p.t.creations {
		isLibraryCall := len(made.step.Args) == 0
		stopsAtError := !made.isNoted && (made.step == p.Step || isLibraryCall && !made.step.Conditional)
		if stopsAtError || p.notes.vouchFor(number) {
			operation.AfterSuccessOf = append(operation.AfterSuccessOf, made.step)
		}
	}
}

// hasNote reports whether a creation has succeeded on every path that leads here.
func (vs Variables) hasNote(number int) bool {
	note := vs.Get(noteOf(number))
	return note != nil && len(note.Choices) == 1
}

func (n *notes) vouchFor(number int) bool {
	for ; n != nil; n = n.outer {
		if n.variables.hasNote(number) {
			return true
		}
	}
	return false
}

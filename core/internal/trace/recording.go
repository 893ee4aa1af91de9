package trace

import (
	"slices"

	"safety-net/core/internal/effect"
)

// Scripts ask the same question many times, as in `if enabled "$tool"; then`, where the
// function goes through a settings file line by line. Code that changes nothing gives the
// same answer for as long as all that it has looked at stays the same. So a front end can
// record one run of it, and replay that in place of the next.
//
// What code can look at is its process, its input, variables and the disk. A run that
// depends on anything else is not kept.

// dependencies is what a tracer notes so that it can tell what a run has looked at.
type dependencies struct {
	recordings int   // how many have been started
	lastUsed   []int // by slot: that number when the variable was last read or set
	untracked  int   // how often a [Memory] was used, or recursion was cut short
}

// worthRecording is the least work for which comparing is quicker than tracing again.
const worthRecording = 200

// Recording is a run of code that changed nothing.
type Recording struct {
	surroundings
	variables Variables
	used      []int // slots
	slots     int   // A variable that got its slot later may have been looked for.

	steps   []*effect.Step
	effects []effect.Effect
}

// surroundings is all that a recording depends on, but for variables.
type surroundings struct {
	setting
	input       Stdin
	diskVersion int
}

func (p Process) surroundings() surroundings {
	return surroundings{p.setting, *p.Stdin, p.t.Disk.Version()}
}

// Record calls run, which traces code that starts with the given variables. It returns nil
// if the code did more than read, or was too short to be worth keeping. What the code
// prints, and the variables that it ends with, are for the caller to keep.
func (p Process) Record(variables Variables, run func()) *Recording {
	t := p.t
	t.recordings++
	number, untracked, spent, before := t.recordings, t.untracked, t.spent, p.surroundings()
	firstStep, firstEffect := len(t.Steps), len(t.Effects)
	run()
	isShort := t.spent-spent < worthRecording+len(t.slots)/BytesPerWork
	if isShort || t.untracked != untracked || !p.isDirect() || p.surroundings() != before {
		return nil
	}
	steps, effects := t.Steps[firstStep:], t.Effects[firstEffect:]
	if slices.ContainsFunc(effects, doesMoreThanRead) {
		return nil
	}
	r := &Recording{
		surroundings: before, variables: variables, slots: len(t.slots),
		steps: slices.Clone(steps), effects: slices.Clone(effects),
	}
	for slot, last := range t.lastUsed {
		if last >= number {
			r.used = append(r.used, slot)
		}
	}
	return r
}

// isDirect reports whether the process runs on this machine, and in no service's environment.
func (p Process) isDirect() bool { return p.machine == nil && len(p.route) == 0 }

func doesMoreThanRead(e effect.Effect) bool { return e.Kind != effect.Use && e.Kind != effect.Read }

// Replay reports a recording's steps and effects again, if the code would do just the
// same with the given variables. It returns whether it has.
func (p Process) Replay(r *Recording, variables Variables) bool {
	if !p.isDirect() || r.slots != len(p.t.slots) || r.surroundings != p.surroundings() {
		return false
	}
	for _, slot := range r.used {
		if !variables.inSlot(slot).equal(r.variables.inSlot(slot)) {
			return false
		}
	}
	p.Spend(len(r.steps)*WorkPerCommand + len(r.effects))
	p.t.Steps = append(p.t.Steps, r.steps...)
	p.t.Effects = append(p.t.Effects, r.effects...)
	return true
}

package trace

import (
	"slices"
	"strings"

	"safety-net/core/internal/ascii"
	"safety-net/core/support/word"
)

// Presence says whether a variable has a value.
type Presence uint8

// The presences.
const (
	// Absent means never set here. At the top it means that the hook's environment
	// lacks the variable, although the agent's shell may have it.
	Absent Presence = iota
	// Unset means known to have no value.
	Unset
	Set
)

// Value is one value of a variable: an array, or a scalar as an array of one.
type Value struct {
	Presence Presence
	Items    []string
}

// Scalar is the value that holds one word.
func Scalar(text string) Value { return Value{Set, []string{text}} }

// List is the value that holds an array.
func List(items []string) Value { return Value{Set, items} }

// Text is the value as one word.
func (v Value) Text() string {
	switch {
	case v.Presence == Absent:
		return word.Unset
	case len(v.Items) == 0:
		return ""
	}
	return v.Items[0]
}

func (v Value) equal(other Value) bool {
	return v.Presence == other.Presence && slices.Equal(v.Items, other.Items)
}

// maxShellValues is lower than [MaxValues] because scripts such as configure build up
// variables under hundreds of conditions. More values would use up their allowance
// of work before their last lines were reached.
const maxShellValues = MaxValues / 2

// anyValue stands for the values that are not kept. It has two items because a
// shell keeps its [Folder] as a variable.
var anyValue = Value{Set, []string{word.Output, word.Output}}

var onlyAbsent = []Value{{Presence: Absent}}

// Binding is every value that a variable may have. A nil one was never set.
type Binding struct {
	Choices  []Value
	Exported bool
}

// Values lists the choices, also of a nil binding.
func (b *Binding) Values() []Value {
	if b == nil {
		return onlyAbsent
	}
	return b.Choices
}

// Over lists the choices, with what the environment holds in place of [Absent].
func (b *Binding) Over(inherited []Value) []Value {
	if !slices.ContainsFunc(b.Choices, func(v Value) bool { return v.Presence == Absent }) {
		return b.Choices
	}
	var values []Value
	for _, choice := range b.Choices {
		if choice.Presence == Absent {
			values = append(values, inherited...)
		} else {
			values = append(values, choice)
		}
	}
	return values
}

func (b *Binding) isExported() bool { return b != nil && b.Exported }

func (b *Binding) equal(other *Binding) bool {
	if b == nil || other == nil {
		return b == other
	}
	return b.Exported == other.Exported && slices.EqualFunc(b.Choices, other.Choices, Value.equal)
}

// dropPartialLists thins out the values of a variable that is added to under many
// conditions, as in `test … && flags="$flags -x"`. It has a value for each combination of
// them, and the longest holds every word. The others that hold no word of their own give
// way to unknown, but for the earliest, which show what happens with few additions.
func dropPartialLists(values []Value) {
	const earliest = 3
	size := func(v Value) int { return len(v.Items) + len(v.Text()) }
	longest := slices.MaxFunc(values, func(a, b Value) int { return size(a) - size(b) })
	words := longest.words()
	for i := earliest; i < len(values); i++ {
		if v := values[i]; v.Presence == Set && size(v) < size(longest) && occurInOrder(v.words(), words) {
			values[i] = anyValue
		}
	}
}

func (v Value) words() []string {
	isOneWord := func(item string) bool { return item != "" && !strings.ContainsFunc(item, isBlank) }
	if !slices.ContainsFunc(v.Items, func(item string) bool { return !isOneWord(item) }) {
		return v.Items
	}
	return strings.Fields(strings.Join(v.Items, " "))
}

func isBlank(r rune) bool { return r == ' ' || r == '\t' || r == '\r' || r == '\n' }

// occurInOrder reports whether some can be made by leaving words out of all. An unknown
// start stands for any of them.
func occurInOrder(some, all []string) bool {
	for len(some) > 0 && some[0] == word.Output {
		some = some[1:]
	}
	for _, w := range all {
		if len(some) > 0 && some[0] == w {
			some = some[1:]
		}
	}
	return len(some) == 0
}

func joinBindings(a, b *Binding) *Binding {
	if a == b {
		return a
	}
	// The choices are gathered on the stack, since most joins end with those that a has.
	var room [2 * maxShellValues]Value
	choices := appendNew(append(room[:0], a.Values()...), b.Values(), Value.equal)
	exported := a.isExported() || b.isExported()
	addsNothing := func() bool { return exported == a.isExported() && slices.EqualFunc(choices, a.Values(), Value.equal) }
	isCrowded := len(choices) > maxShellValues || slices.ContainsFunc(choices, anyValue.equal)
	if isCrowded && !addsNothing() {
		dropPartialLists(choices)
		choices = thinned(appendNew(choices[:0], choices, Value.equal), maxShellValues, anyValue)
	}
	if addsNothing() {
		return a
	}
	return &Binding{append([]Value(nil), choices...), exported}
}

// Variables is a set of variables at one point in the code. It never changes, so
// a branch or a subshell costs nothing, and two that are == hold the same.
//
// Each name is given a number, its slot, when it is first set.
type Variables struct {
	t        *tracer
	bindings *version
}

// NoVariables is the empty set, from which the sets of this call are made.
func (p Process) NoVariables() Variables { return Variables{t: p.t} }

// Get is the binding of a name, or nil.
func (vs Variables) Get(name string) *Binding {
	if vs.t == nil {
		return nil
	}
	slot, ok := vs.t.slots[name]
	if !ok {
		return nil
	}
	return vs.inSlot(slot)
}

func (vs Variables) inSlot(slot int) *Binding {
	vs.t.lastUsed[slot] = vs.t.recordings
	return vs.bindings.get(slot)
}

// With is the set in which name has the binding b, which may be nil.
func (vs Variables) With(name string, b *Binding) Variables {
	if vs.Get(name).equal(b) {
		return vs
	}
	return vs.withInSlot(vs.t.slotOf(name), b)
}

// Assign gives a variable one value, and leaves it exported if it was.
func (vs Variables) Assign(name string, v Value) Variables {
	slot := vs.t.slotOf(name)
	old := vs.inSlot(slot)
	if old != nil && len(old.Choices) == 1 && old.Choices[0].equal(v) {
		return vs
	}
	return vs.withInSlot(slot, &Binding{[]Value{v}, old.isExported()})
}

func (vs Variables) withInSlot(slot int, b *Binding) Variables {
	vs.t.spend(1)
	vs.bindings = vs.bindings.with(slot, b)
	return vs
}

// slotOf is the number of a name, which gets one if it has none yet.
func (t *tracer) slotOf(name string) int {
	slot, ok := t.slots[name]
	if !ok {
		slot = len(t.slots)
		t.slots[strings.Clone(name)] = slot // The name may be part of a large text.
		t.lastUsed = append(t.lastUsed, t.recordings)
		t.initials[initialOf(name)] = true
	}
	return slot
}

func initialOf(name string) byte { return ascii.At(name, 0) }

// HasAny reports whether a name with this prefix may ever have been set. A shell asks for
// aliases and the like at every command, and most scripts define none.
func (vs Variables) HasAny(prefix string) bool { return vs.t.initials[initialOf(prefix)] }

// Join is the set after either of two branches.
func (vs Variables) Join(other Variables) Variables {
	return vs.JoinAgain(other, vs)
}

// JoinAgain is [Variables.Join] for a set that has already been joined with earlier. It
// takes time only for the variables that differ between earlier and other.
func (vs Variables) JoinAgain(other, earlier Variables) Variables {
	vs.bindings = vs.bindings.join(other.bindings, earlier.bindings)
	return vs
}

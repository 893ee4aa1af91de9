package trace

import (
	"slices"

	"safety-net/core/support/word"
)

// maxChoices bounds how many values a variable keeps after branches join.
const maxChoices = 16

// Besides variables, a state holds the shell's other settings, under names that
// no variable can have.
const (
	argumentsSlot   = "@"
	dirSlot         = ".dir"
	dirStackSlot    = ".dirs"
	exitTrapSlot    = ".exit"
	signalTrapSlot  = ".signals"
	optionPrefix    = "-"
	functionPrefix  = "()"
	aliasPrefix     = "="
	keysPrefix      = "["
	referencePrefix = "&"
)

type valueKind uint8

const (
	absent valueKind = iota // never set here; at the top, not in the hook's environment
	unset                   // known to have no value
	set
)

// value is an array, or a scalar as an array of one.
type value struct {
	kind  valueKind
	items []string
}

var absentOnly = []value{{kind: absent}}

// forgotten stands for the values past maxChoices. It has two items, as a folder must.
var forgotten = value{set, []string{word.Output, word.Output}}

func scalar(text string) value { return value{set, []string{text}} }

func (v value) text() string {
	switch {
	case v.kind == absent:
		return word.Unset
	case len(v.items) == 0:
		return ""
	}
	return v.items[0]
}

func (v value) equal(other value) bool {
	return v.kind == other.kind && slices.Equal(v.items, other.items)
}

// binding is every value that a variable may have.
type binding struct {
	choices  []value
	exported bool
}

// over replaces "never set here" by what the environment holds.
func (b *binding) over(inherited []value) []value {
	var values []value
	for _, choice := range b.choices {
		if choice.kind == absent {
			values = append(values, inherited...)
		} else {
			values = append(values, choice)
		}
	}
	return values
}

// state is a shell's variables and captured output at one point. It never
// changes, so that a branch or a subshell costs nothing. A nil state is a point
// that cannot be reached.
type state struct {
	variables *node
	printed   []*chunk // each thing that may have been printed
}

// node is a persistent array of bindings: a tree of fixed height.
type node struct {
	children [1 << nodeBits]*node
	binding  *binding
}

const (
	nodeBits   = 3
	treeHeight = 6
)

func (t *tracer) get(st *state, name string) *binding {
	slot, ok := t.slots[name]
	if !ok {
		return nil
	}
	at := st.variables
	for level := 0; level < treeHeight && at != nil; level++ {
		at, slot = at.children[slot%len(at.children)], slot>>nodeBits
	}
	if at == nil {
		return nil
	}
	return at.binding
}

func (t *tracer) bind(st *state, name string, b *binding) *state {
	if st == nil {
		return nil
	}
	if old := t.get(st, name); old == b || old != nil && b != nil &&
		old.exported == b.exported && slices.EqualFunc(old.choices, b.choices, value.equal) {
		return st
	}
	slot, ok := t.slots[name]
	if !ok {
		slot = len(t.slots)
		t.slots[name] = slot
	}
	if slot >= 1<<(nodeBits*treeHeight) {
		panic(errTooLong)
	}
	t.spend(1)
	return &state{st.variables.with(slot, treeHeight, b), st.printed}
}

// assign gives a variable one value, and leaves it exported if it was.
func (t *tracer) assign(st *state, name string, v value) *state {
	if st == nil {
		return nil
	}
	old := t.get(st, name)
	return t.bind(st, name, &binding{[]value{v}, old != nil && old.exported})
}

func (n *node) with(slot, height int, b *binding) *node {
	var copied node
	if n != nil {
		copied = *n
	}
	if height == 0 {
		copied.binding = b
	} else {
		child := &copied.children[slot%len(copied.children)]
		*child = (*child).with(slot>>nodeBits, height-1, b)
	}
	return &copied
}

// join is the state after either of two paths.
func join(a, b *state) *state {
	if a == nil || a == b {
		return b
	}
	if b == nil {
		return a
	}
	variables, printed := joinNodes(a.variables, b.variables), joinPrinted(a.printed, b.printed)
	if variables == a.variables && slices.Equal(printed, a.printed) {
		return a
	}
	return &state{variables, printed}
}

func joinNodes(a, b *node) *node {
	if a == b {
		return a
	}
	var left, right, joined node
	if a != nil {
		left = *a
	}
	if b != nil {
		right = *b
	}
	joined.binding = joinBindings(left.binding, right.binding)
	for i := range joined.children {
		joined.children[i] = joinNodes(left.children[i], right.children[i])
	}
	if joined == left {
		return a
	}
	result := joined
	return &result
}

func joinBindings(a, b *binding) *binding {
	if a == b {
		return a
	}
	left, right := a, b
	if left == nil {
		left = &binding{choices: absentOnly}
	}
	if right == nil {
		right = &binding{choices: absentOnly}
	}
	choices := slices.Clip(left.choices)
	for _, choice := range right.choices {
		if !slices.ContainsFunc(choices, choice.equal) {
			choices = append(choices, choice)
		}
	}
	if len(choices) == len(left.choices) && (left.exported || !right.exported) {
		return a
	}
	if len(choices) > maxChoices {
		choices = append([]value{forgotten}, choices[len(choices)-maxChoices+1:]...)
	}
	return &binding{choices, left.exported || right.exported}
}

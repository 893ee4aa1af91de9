package shell

import (
	"slices"

	"safety-net/core/internal/trace"
)

// Besides variables, a state holds the shell's other settings, so that branches join
// those too. Their names are ones that no variable can have.
const (
	argumentsSlot   = "@"
	dirSlot         = ".dir" // the two paths of a trace.Folder
	dirStackSlot    = ".dirs"
	exitTrapSlot    = ".exit"
	signalTrapSlot  = ".signals"
	optionPrefix    = "-"
	functionPrefix  = "()"
	aliasPrefix     = "="
	keysPrefix      = "[" // the keys of an associative array
	arrayPrefix     = "#" // set for an array in zsh, where one of a single item is not a scalar
	referencePrefix = "&" // the target of `declare -n`
)

type value = trace.Value

var (
	unsetValue = value{Presence: trace.Unset}
	emptyList  = value{Presence: trace.Set}
)

// state is a shell's variables and captured output at one point. It never changes,
// so that a branch or a subshell costs nothing. A nil state is a point that cannot
// be reached, and stays nil whatever is done to it.
type state struct {
	variables trace.Variables
	printed   []*chunk // each thing that may have been printed
}

func (st *state) get(name string) *trace.Binding { return st.variables.Get(name) }

// bind gives a name a binding, or none if b is nil.
func (st *state) bind(name string, b *trace.Binding) *state {
	if st == nil {
		return nil
	}
	return st.with(st.variables.With(name, b), st.printed)
}

// assign gives a variable one value.
func (st *state) assign(name string, v value) *state {
	if st == nil {
		return nil
	}
	return st.with(st.variables.Assign(name, v), st.printed)
}

// with returns st itself if nothing differs, which is how a loop sees that it has settled.
func (st *state) with(variables trace.Variables, printed []*chunk) *state {
	if variables == st.variables && slices.Equal(printed, st.printed) {
		return st
	}
	return &state{variables, printed}
}

// join is the state after either of two paths.
func join(a, b *state) *state {
	if a == nil || a == b {
		return b
	}
	if b == nil {
		return a
	}
	return a.with(a.variables.Join(b.variables), joinPrinted(a.printed, b.printed))
}

func folderValue(f trace.Folder) value { return trace.List([]string{f.Path, f.IfEmpty}) }

package shell

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"safety-net/core/internal/ascii"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// variable is the value of a variable or special parameter.
func (x *expander) variable(name string) value {
	switch name {
	case "@", "*":
		return trace.List(x.setting(argumentsSlot).Items)
	case "#":
		return trace.Scalar(strconv.Itoa(len(x.setting(argumentsSlot).Items)))
	case "_": // The hook's own value says nothing of the call's.
		return trace.Scalar(word.Output)
	case "PWD":
		if x.st.get(name) == nil {
			return trace.Scalar(x.setting(dirSlot).Text())
		}
	}
	if name != "" && name != "0" && ascii.IsDigit(name[0]) {
		index, _ := strconv.Atoi(name) // It is zero for what is no number.
		if arguments := x.setting(argumentsSlot).Items; index > 0 && index <= len(arguments) {
			return trace.List(arguments[index-1 : index : index])
		}
		return unsetValue
	}
	name = x.referent(name)
	b := x.st.get(name)
	var v value
	switch {
	case b == nil:
		v = x.pick(name, x.Inherited(name))
	case len(b.Choices) == 1 && b.Choices[0].Presence != trace.Absent:
		v = b.Choices[0]
	default:
		v = x.pick(name, b.Over(x.Inherited(name)))
	}
	if v.Presence == trace.Absent {
		return x.setByShell(name)
	}
	return v
}

// setByShell is the value of a variable that shells provide themselves.
func (x *expander) setByShell(name string) value {
	const shortWords = "? $ ! - RANDOM SRANDOM SECONDS LINENO PPID BASHPID UID EUID EPOCHSECONDS OPTIND HOSTNAME " +
		"OSTYPE USER BASH_VERSION PIPESTATUS"
	switch {
	case name == "0" || name == "SHELL" || name == "BASH":
		return trace.Scalar("bash")
	case name == "BASH_SOURCE":
		return x.variable("0")
	case name == "IFS":
		return trace.Scalar(" \t\n")
	case name == "USERPROFILE":
		return trace.Scalar(x.ownHome())
	case word.In(name, shortWords):
		return trace.Scalar(word.Name)
	case word.In(name, "BASH_REMATCH FUNCNAME"):
		return trace.Scalar(word.Given)
	}
	return value{}
}

// parameter adds the pieces of $x or ${…}. Spread is "@" or "*" when all of an
// array is meant.
func (x *expander) parameter(pieces []piece, exp *syntax.ParamExp, kind pieceKind) []piece {
	onlyZshHasIt := exp.Param == nil || exp.Flags != nil || len(exp.Modifiers) > 0 || exp.IsSet
	// Bash's own forms show that the code was parsed as bash.
	if onlyZshHasIt || x.hasZshArrays() && !exp.Excl {
		return x.zshParameter(pieces, exp, kind)
	}
	name := exp.Param.Value
	v, spread := x.subscript(x.variable(name), exp)
	switch {
	case exp.Names != 0:
		v, spread = trace.List(x.namesStarting(name)), exp.Names.String()
	case exp.Excl && exp.Index != nil:
		v = x.subscripts(name)
	case exp.Excl:
		v = trace.Scalar(v.Text())
		if word.Known(v.Text()) && v.Text() != "" {
			v = x.variable(v.Text())
		}
	}
	v, replaced := x.checked(name, v, exp, spread != "")
	if replaced {
		return x.operand(pieces, exp.Exp.Word, kind)
	}
	if spread == "" && exp.Exp == nil && exp.Repl == nil && exp.Slice == nil && !exp.Length {
		return append(pieces, piece{v.Text(), kind})
	}
	items := []string{v.Text()}
	if spread != "" && v.Presence != trace.Absent {
		items = v.Items
	}
	items = x.transform(items, exp, spread != "")
	if spread == "*" && kind == quoted {
		_, size := utf8.DecodeRuneInString(x.separators())
		items = []string{strings.Join(items, x.separators()[:size])}
	}
	for i, item := range items {
		if i > 0 {
			pieces = append(pieces, piece{kind: boundary})
		}
		pieces = append(pieces, piece{item, kind})
	}
	return pieces
}

// checked applies what depends on whether a variable is set: the operators of
// [expander.conditional], and "set -u". It reports whether the operand is the result.
func (x *expander) checked(name string, v value, exp *syntax.ParamExp, isArray bool) (value, bool) {
	switch {
	case exp.Exp != nil && exp.Exp.Op <= syntax.AssignUnsetOrNull:
		return x.conditional(name, v, exp.Exp)
	case v.Presence == trace.Absent && !x.testing && x.option(x.st, "nounset"):
		// The shell would have stopped if it were not set. A test still gets the
		// variable as it is, so that the branch which needs it counts as unlikely.
		return trace.Scalar(word.Given), false
	case v.Presence == trace.Unset && !isArray && x.option(x.st, "nounset"):
		x.aborted = true
	}
	return v, false
}

// conditional handles ${x:-w} and its kind. It reports whether w is the result.
func (x *expander) conditional(name string, v value, exp *syntax.Expansion) (value, bool) {
	orNull := strings.HasPrefix(exp.Op.String(), ":")
	missing := v.Presence != trace.Set || len(v.Items) == 0 || orNull && len(v.Items) == 1 && v.Text() == ""
	if orNull && !missing && len(v.Items) == 1 && word.Emptied(v.Text()) == "" {
		missing, v = x.ways.Choose(2) == 1, trace.Scalar(nonEmpty(v.Text()))
	}
	switch exp.Op {
	case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
		return trace.Scalar(""), !missing
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull:
		return v, missing
	case syntax.AssignUnset, syntax.AssignUnsetOrNull:
		if missing {
			v = trace.Scalar(x.text(exp.Word))
		}
	default:
		if missing {
			x.showOnError(x.text(exp.Word))
			x.aborted = x.aborted || v.Presence != trace.Absent
			v = trace.Scalar(word.Given)
		}
	}
	if syntax.ValidName(name) && len(v.Items) == 1 {
		x.set(name, v)
	}
	return v, false
}

// nonEmpty is text, which may be empty, where it has been found not to be.
func nonEmpty(text string) string {
	if word.Emptied(text) != "" {
		return text
	}
	return strings.NewReplacer(word.Unset, "", word.Output, "").Replace(text) + word.Given
}

// operand expands the w of ${x:-w} in place of the parameter.
func (x *expander) operand(pieces []piece, w *syntax.Word, kind pieceKind) []piece {
	if w == nil {
		return append(pieces, piece{"", kind})
	}
	if kind == quoted {
		pieces = append(pieces, piece{"", quoted})
		x.Nested(func() { pieces = x.part(pieces, &syntax.DblQuoted{Parts: w.Parts}, true) })
		return pieces
	}
	for _, p := range x.pieces(w, atStart) {
		if p.kind == bare {
			p.kind = expanded
		}
		pieces = append(pieces, p)
	}
	return pieces
}

// namesStarting lists the variables whose names start with prefix.
func (x *expander) namesStarting(prefix string) []string {
	var names []string
	for _, entry := range x.process().Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, prefix) {
			names = append(names, name)
		}
	}
	return names
}

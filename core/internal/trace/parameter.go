package trace

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"safety-net/core/support/word"
)

// variable is the value of a variable or special parameter.
func (x *expander) variable(name string) value {
	switch name {
	case "@", "*":
		return value{set, x.setting(argumentsSlot).items}
	case "#":
		return scalar(strconv.Itoa(len(x.setting(argumentsSlot).items)))
	case "_": // the hook's own value says nothing of the call's
		return scalar(word.Output)
	case "PWD":
		if x.t.get(x.st, name) == nil {
			return scalar(x.setting(dirSlot).text())
		}
	}
	if index, err := strconv.Atoi(name); err == nil && index > 0 {
		if arguments := x.setting(argumentsSlot).items; index <= len(arguments) {
			return scalar(arguments[index-1])
		}
		return value{kind: unset}
	}
	name = x.referent(name)
	b := x.t.get(x.st, name)
	var v value
	switch {
	case b == nil:
		v = x.pick(name, x.t.inherit(x.env, name))
	case len(b.choices) == 1 && b.choices[0].kind != absent:
		v = b.choices[0]
	default:
		v = x.pick(name, b.over(x.t.inherit(x.env, name)))
	}
	if v.kind == absent {
		return x.setByShell(name)
	}
	return v
}

// setByShell is the value of a variable that shells provide themselves.
func (x *expander) setByShell(name string) value {
	switch {
	case name == "0" || name == "SHELL" || name == "BASH":
		return scalar("bash")
	case name == "BASH_SOURCE":
		return x.variable("0")
	case name == "IFS":
		return scalar(" \t\n")
	case name == "USERPROFILE":
		return scalar(x.ownHome())
	case word.In(name, "? $ ! - RANDOM SRANDOM SECONDS LINENO PPID BASHPID UID EUID EPOCHSECONDS OPTIND HOSTNAME OSTYPE USER BASH_VERSION PIPESTATUS"):
		return scalar(word.Name)
	case word.In(name, "BASH_REMATCH FUNCNAME"):
		return scalar(word.Given)
	}
	return value{}
}

func (x *expander) parameter(pieces []piece, exp *syntax.ParamExp, kind pieceKind) []piece {
	if exp.Param == nil || exp.Flags != nil || len(exp.Modifiers) > 0 || exp.IsSet {
		x.scanOperands(exp)
		return append(pieces, piece{word.Output, kind})
	}
	name := exp.Param.Value
	v, spread := x.subscript(x.variable(name), exp)
	switch {
	case exp.Names != 0:
		v, spread = value{set, x.namesStarting(name)}, exp.Names.String()
	case exp.Excl && exp.Index != nil:
		v = x.subscripts(name)
	case exp.Excl:
		if v = scalar(v.text()); word.Known(v.text()) && v.text() != "" {
			v = x.variable(v.text())
		}
	}
	if exp.Exp != nil && exp.Exp.Op <= syntax.AssignUnsetOrNull {
		var replaced bool
		if v, replaced = x.conditional(name, v, exp.Exp); replaced {
			return x.operand(pieces, exp.Exp.Word, kind)
		}
	} else if v.kind == absent && !x.InScript() && x.option(x.st, "nounset") {
		v = scalar(word.Given)
	} else if v.kind == unset && spread == "" && x.option(x.st, "nounset") {
		x.aborted = true
	}
	items := []string{v.text()}
	if spread != "" && v.kind != absent {
		items = v.items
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

func (x *expander) scanOperands(exp *syntax.ParamExp) {
	if exp.NestedParam != nil {
		x.part(nil, exp.NestedParam, true)
	}
	if exp.Exp != nil {
		x.text(exp.Exp.Word)
	}
}

// conditional handles ${x:-w} and its kind. It reports whether w is the result.
func (x *expander) conditional(name string, v value, exp *syntax.Expansion) (value, bool) {
	orNull := strings.HasPrefix(exp.Op.String(), ":")
	missing := v.kind != set || len(v.items) == 0 || orNull && len(v.items) == 1 && v.text() == ""
	if orNull && !missing && len(v.items) == 1 && word.Emptied(v.text()) == "" {
		missing, v = x.choose(2) == 1, scalar(nonEmpty(v.text()))
	}
	switch exp.Op {
	case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
		return scalar(""), !missing
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull:
		return v, missing
	case syntax.AssignUnset, syntax.AssignUnsetOrNull:
		if missing {
			v = scalar(x.text(exp.Word))
		}
	default:
		if missing {
			x.showOnError(x.text(exp.Word))
			x.aborted = x.aborted || v.kind != absent
			v = scalar(word.Given)
		}
	}
	if syntax.ValidName(name) && len(v.items) == 1 {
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

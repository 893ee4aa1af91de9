package shell

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

func (x *expander) set(name string, v value) { x.st = x.st.assign(name, v) }

// referent is the variable that name stands for, after `declare -n`.
func (x *expander) referent(name string) string {
	return cmp.Or(strings.Join(x.settingOf(referencePrefix, name).Items, ""), name)
}

func (x *expander) export(name string) {
	x.st = x.st.bind(name, &trace.Binding{Choices: x.st.get(name).Values(), Exported: true})
}

func (x *expander) assignment(a *syntax.Assign) {
	name := x.referent(a.Name.Value)
	var items []string
	if a.Append || a.Index != nil {
		items = slices.Clone(x.variable(name).Items)
		x.Spend(len(items) / trace.BytesPerWork)
	}
	switch {
	case a.Array != nil:
		items = x.withElements(name, items, a.Array)
	case a.Index != nil:
		items = x.withElement(name, items, a.Index, x.assignedText(a.Value))
	case len(items) > 0:
		items[0] += x.assignedText(a.Value)
		x.Spend(len(items[0]) / trace.BytesPerWork)
	default:
		items = []string{x.assignedText(a.Value)}
	}
	x.set(name, trace.List(items))
	if a.Index == nil && !a.Append || a.Array != nil {
		x.markArray(name, a.Array != nil)
	}
	x.echoTrace(items)
	if x.option(x.st, "allexport") {
		x.export(name)
	}
}

// markArray notes whether a variable is an array, which matters to zsh alone.
func (x *expander) markArray(name string, isArray bool) {
	if x.zsh && isArray {
		x.set(arrayPrefix+name, emptyList)
	} else if x.zsh {
		x.st = x.st.bind(arrayPrefix+name, nil)
	}
}

// declaration is the effect of export, local and their kind on each name.
type declaration struct {
	command string
	flags   string
	names   int
}

func (d *declaration) has(flag string) bool { return strings.Contains(d.flags, flag) }

func (d *declaration) exports() bool { return d.command == "export" || d.has("x") }

func (x *expander) declareClause(clause *syntax.DeclClause) flow {
	d := declaration{command: clause.Variant.Value}
	for _, a := range clause.Assigns {
		x.assignment(a)
	}
	for _, a := range clause.Args {
		switch {
		case a.Name == nil:
			for _, arg := range x.loadingFields(a.Value) {
				x.declareWord(&d, arg)
			}
		case a.Naked:
			x.declare(&d, a.Name.Value, nil)
		default:
			x.declare(&d, a.Name.Value, func() { x.assignment(a) })
		}
	}
	return x.endDeclaration(d)
}

func (x *expander) declareCommand(command string, args []string) flow {
	d := declaration{command: command}
	for _, arg := range args {
		x.declareWord(&d, arg)
	}
	return x.endDeclaration(d)
}

func (x *expander) declareWord(d *declaration, arg string) {
	name, text, hasValue := strings.Cut(arg, "=")
	switch {
	case strings.HasPrefix(arg, "-"):
		d.flags += arg
	case !syntax.ValidName(name) && !d.has("f"):
		d.names++
		x.loadSecretsIn(arg)
	case hasValue:
		x.declare(d, name, func() { x.set(name, trace.Scalar(text)) })
	default:
		x.declare(d, name, nil)
	}
}

func (x *expander) declare(d *declaration, name string, assign func()) {
	d.names++
	switch {
	case d.has("f"):
		x.declareFunction(d, name)
		return
	case d.has("p"):
		text := name + "=" + x.variable(name).Text()
		x.withProcess(func(p trace.Process) { p.Run("echo", text) })
		return
	}
	if x.call != nil && word.In(d.command, "local declare typeset") && !d.has("g") {
		x.makeLocal(name, assign == nil)
	}
	if _, already := x.keysOf(name); d.has("A") && !already {
		x.set(keysPrefix+name, emptyList)
		x.markArray(name, true)
	}
	isReference := d.has("n") && d.command != "export"
	if isReference {
		x.st = x.st.bind(referencePrefix+name, nil)
	}
	if assign != nil {
		assign()
	}
	if isReference {
		if target := x.variable(name).Text(); syntax.ValidName(target) {
			x.set(referencePrefix+name, trace.Scalar(x.referent(target)))
		} else {
			x.set(name, trace.Scalar(word.Output))
		}
	}
	if d.exports() {
		x.export(name)
	}
}

func (x *expander) makeLocal(name string, emptied bool) {
	for _, slot := range []string{keysPrefix + name, referencePrefix + name, arrayPrefix + name} {
		x.call.shadowed.add(slot, x.st)
		x.st = x.st.bind(slot, nil)
	}
	x.call.shadowed.add(name, x.st)
	if emptied {
		x.set(name, unsetValue)
	}
}

// endDeclaration prints the environment if the command named nothing.
func (x *expander) endDeclaration(d declaration) flow {
	if d.names == 0 && d.command != "local" && !d.has("f") && !d.has("F") {
		x.withProcess(func(p trace.Process) { p.Run("env") })
	}
	return succeeded(x.st)
}

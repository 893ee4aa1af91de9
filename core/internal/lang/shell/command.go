package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// simpleCommand traces assignments, a command, or a command with assignments of its own.
func (x *expander) simpleCommand(cmd *syntax.CallExpr) flow {
	args := x.commandFields(cmd.Args)
	if len(args) == 0 {
		for _, assignment := range cmd.Assigns {
			x.assignment(assignment)
		}
		if x.mayFail {
			return either(x.st)
		}
		return succeeded(x.st)
	}
	var shadowed shadows
	for _, assignment := range cmd.Assigns {
		name := assignment.Name.Value
		shadowed.add(name, x.st)
		x.assignment(assignment)
		x.export(name)
	}
	if x.aborted {
		x.leave(flow{failed: x.st})
		return flow{}
	}
	if x.zsh && len(args[0]) > 1 { // There =rm is the program rm, with its folder.
		args[0] = strings.TrimPrefix(args[0], "=")
	}
	x.echoTrace(args)
	x.startCommand()
	end := x.dispatch(args)
	if len(cmd.Args) >= 3 {
		end = x.narrowAfterTest(args[0], cmd.Args[1:], end)
	}
	return shadowed.restore(end)
}

// commandFields expands a command's words, and knows the commands that load a file of variables.
func (x *expander) commandFields(words []*syntax.Word) []string {
	x.testing = len(words) > 0 && word.In(words[0].Lit(), "[ test")
	switch {
	case len(words) == 2 && word.In(words[0].Lit(), "eval source ."):
		return append([]string{words[0].Lit()}, x.loadingFields(words[1])...)
	case len(words) > 2 && words[0].Lit() == "env":
		settings := slices.DeleteFunc(x.loadingFields(words[1]), x.loadSecretsIn)
		return slices.Concat([]string{"env"}, settings, x.fields(words[2:]...))
	}
	return x.fields(words...)
}

// shadows are the bindings that local variables, or a command's own, hide for a while.
type shadows []shadow

type shadow struct {
	name   string
	hidden *trace.Binding
}

func (s *shadows) add(name string, st *state) { *s = append(*s, shadow{name, st.get(name)}) }

// restore gives the variables their values back. One that was hidden twice gets its first.
func (s shadows) restore(f flow) flow {
	return f.each(func(st *state) *state {
		for i := len(s) - 1; i >= 0; i-- {
			st = st.bind(s[i].name, s[i].hidden)
		}
		return st
	})
}

// dispatch runs an alias, a function, a builtin or a program, in that order.
func (x *expander) dispatch(args []string) flow {
	if alias := x.settingOf(aliasPrefix, args[0]); alias.Presence == trace.Set {
		// Whether aliases are expanded depends on the shell, so both are traced.
		x.UnlessRecursive(aliasPrefix+args[0], func() { x.eval(alias.Text()+" "+word.Quote(args[1:]...), x.st) })
	}
	if f, defined := x.function(args[0]); defined {
		return x.callFunction(f, args)
	}
	return x.builtinOrProgram(args)
}

func (x *expander) builtinOrProgram(args []string) flow {
	if end, ok := x.builtin(args); ok {
		return end
	}
	var succeeds bool
	creations := x.Creations()
	x.withProcess(func(p trace.Process) { succeeds = p.Run(args...) })
	if x.Creations() > creations {
		return flow{ok: x.st.with(x.NoteSuccess(x.st.variables, creations), x.st.printed), failed: x.st}
	}
	if succeeds {
		return x.assumeSuccess(x.st)
	}
	return either(x.st)
}

// assumeSuccess is the flow of a command that does not fail in practice. Otherwise
// is the state that it would leave if it did.
func (x *expander) assumeSuccess(otherwise *state) flow {
	if !x.TracesInFull() {
		return succeeded(x.st)
	}
	return flow{ok: x.st, unexpected: otherwise}
}

// withProcess gives f the process that the shell would start now.
func (x *expander) withProcess(f func(trace.Process)) {
	p := x.process()
	if p.Stdout != nil {
		f(p)
		return
	}
	x.st = x.st.print(p.Capture(f))
}

// process is the one that the shell would start now.
func (x *expander) process() trace.Process {
	dir := x.setting(dirSlot)
	p := x.Exporting(x.st.variables)
	p.Folder = trace.Folder{Path: dir.Items[0], IfEmpty: dir.Items[1]}
	return p
}

// showOnError reports text that the shell itself prints on standard error.
func (x *expander) showOnError(text string) {
	if !x.DropsErrors && x.DerivedFrom(text) != word.Output {
		x.record().ShowAgent(text)
	}
}

// echoTrace shows words as `set -x` does.
func (x *expander) echoTrace(words []string) {
	if x.option(x.st, "xtrace") {
		x.showOnError(strings.Join(words, " "))
	}
}

// record notes a step that the shell performs by itself.
func (x *expander) record(args ...string) trace.Process {
	p := x.process().BeginStep(x.Text, args...)
	p.NoOtherEffects()
	return p
}

// namesOf covers zsh, where a loop or a function may have several names or none.
func namesOf(one *syntax.Lit, several []*syntax.Lit) []*syntax.Lit {
	if one != nil {
		return []*syntax.Lit{one}
	}
	return several
}

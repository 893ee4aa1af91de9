package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"safety-net/core/internal/trace"
)

// exits collects the states in which a shell ends early.
type exits struct {
	flow    flow
	trapped *state // those in which a trap is set
	latest  *state // the last of them to be added
}

// addTrapped is called for every command under `set -e`. Little differs from one to the
// next, while a great deal differs from all of them together.
func (e *exits) addTrapped(st *state) {
	if e.trapped == nil {
		e.trapped = st
	} else {
		variables := e.trapped.variables.JoinAgain(st.variables, e.latest.variables)
		e.trapped = e.trapped.with(variables, joinPrinted(e.trapped.printed, st.printed))
	}
	e.latest = st
}

// subshell runs body in a copy of the shell, and then the traps that it set.
func (sh shell) subshell(st *state, body func(shell, *state) flow) flow {
	ends := &exits{}
	sh.exit, sh.call, sh.loop = ends, nil, nil
	end := body(sh, st.bind(exitTrapSlot, nil).bind(signalTrapSlot, nil))
	sh.leave(end)
	if trapped := ends.trapped; trapped != nil {
		sh.exit = &exits{}
		sh.runTraps(trapped)
	}
	return ends.flow.each(st.afterSubshell)
}

// inSubshell is [shell.subshell] for a list of statements.
func (sh shell) inSubshell(st *state, list ...*syntax.Stmt) flow {
	return sh.subshell(st, func(sh shell, st *state) flow { return sh.statements(list, st) })
}

// leave ends the shell in the given states.
func (sh shell) leave(f flow) {
	// Only their output, their traps and their notes matter from here on.
	sh.exit.flow = sh.exit.flow.or(f.each(func(st *state) *state {
		if st == nil {
			return nil
		}
		if st.get(exitTrapSlot) != nil || st.get(signalTrapSlot) != nil {
			sh.exit.addTrapped(st)
		}
		return &state{sh.NoVariables().WithNotesOf(st.variables), st.printed}
	}))
}

func (sh shell) runTraps(st *state) {
	for _, slot := range []string{exitTrapSlot, signalTrapSlot} {
		for _, trap := range st.get(slot).Values() {
			for _, code := range trap.Items {
				sh.eval(code, st)
			}
		}
	}
}

// pipeline traces each stage once for each text that the stage before may print.
func (sh shell) pipeline(links []link, st *state) flow {
	sh.forked = true
	inputs := []*trace.Stdin{sh.Stdin}
	for _, stage := range links[:len(links)-1] {
		var printed *state
		for _, sh.Stdin = range inputs {
			printed = join(printed, sh.captured(st, stage.stmt).any())
		}
		inputs = nil
		for _, text := range printed.outputs() {
			inputs = append(inputs, &trace.Stdin{Text: text, Supplied: true})
		}
	}
	var end flow
	last := links[len(links)-1].stmt
	for _, sh.Stdin = range inputs {
		if sh.zsh { // It runs the last stage itself, so `… | read x` sets x.
			end = end.or(sh.statement(last, st))
		} else {
			end = end.or(sh.inSubshell(st, last))
		}
	}
	// With pipefail any stage can fail the whole, so the outcome stays open.
	if end.any() == nil {
		return either(st)
	}
	return either(end.any())
}

// trap keeps the code for later, when variables have their final values.
func (x *expander) trap(operands []string) flow {
	if len(operands) < 2 {
		return succeeded(x.st)
	}
	code := operands[0]
	if code == "-" || !x.record(append([]string{"trap"}, operands...)...).CheckCode(code) {
		code = ""
	}
	for _, signal := range operands[1:] {
		if strings.EqualFold(signal, "EXIT") || signal == "0" {
			x.set(exitTrapSlot, trace.Scalar(code))
		} else if others := x.setting(signalTrapSlot).Items; len(others) == 0 || others[0] != code {
			x.set(signalTrapSlot, trace.List(append([]string{code}, others...)))
		}
	}
	return succeeded(x.st)
}

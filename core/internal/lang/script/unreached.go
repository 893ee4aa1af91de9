package script

import (
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// The call's own code was written to be run, perhaps by means that are not followed
// here. So when its end is reached, what the trace did not get to is looked at too.

// runUncalled traces the functions of inline code that no call was seen to reach.
func (m *machine) runUncalled() {
	for _, fn := range m.functions {
		if fn.calls == 0 {
			m.under(maybe, func() { m.invoke(fn, nil) })
		}
	}
}

// guessCommands traces the strings of a program that runs a command it computes.
func (m *machine) guessCommands(code tokens) {
	if !m.computesCommand {
		return
	}
	for _, t := range code {
		if t.kind == stringToken && looksLikeCommand(t.text) && !m.notCommands[t.text] {
			m.notCommands[t.text] = true
			m.p.Guessing(effect.CodeLiteral).Capture(func(p trace.Process) { p.Shell(t.text) })
		}
	}
}

func looksLikeCommand(s string) bool {
	program, _, hasArguments := strings.Cut(strings.TrimSpace(s), " ")
	return hasArguments && strings.Trim(program, "abcdefghijklmnopqrstuvwxyz0123456789./_-") == "" &&
		!word.In(program, "set command") // These start more sentences than commands.
}

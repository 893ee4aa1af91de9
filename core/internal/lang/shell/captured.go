package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// site is a substitution or a stage of a pipeline, with the shell's settings there.
type site struct {
	first                  *syntax.Stmt
	forked, willDropErrors bool
}

// answer is how the code at a site has last ended, when it did nothing but read.
type answer struct {
	recording *trace.Recording
	end       flow
}

// captured runs statements in a subshell whose output is kept in its states. A subshell
// cannot change its parent's variables, so its last run can often stand for this one.
func (sh shell) captured(st *state, list ...*syntax.Stmt) flow {
	sh.Stdout, sh.inCondition = nil, true
	start := &state{variables: st.variables}
	if len(list) == 0 {
		return sh.inSubshell(start)
	}
	here := site{list[0], sh.forked, sh.willDropErrors}
	last, isKept := sh.session.answers[here]
	if isKept && sh.Replay(last.recording, st.variables) {
		return last.end.each(start.afterSubshell)
	}
	var end flow
	recording := sh.Record(st.variables, func() { end = sh.inSubshell(start, list...) })
	if recording != nil && printsNoFile(end) {
		if sh.session.answers == nil {
			sh.session.answers = map[site]answer{}
		}
		sh.session.answers[here] = answer{recording, end}
	}
	return end
}

// printsNoFile reports whether output is free of the holes that stand for a file's
// contents. Such a hole is tied to the read that gave it, which a filter may yet take back.
func printsNoFile(end flow) bool {
	return !slices.ContainsFunc(slices.Concat(end.ok.outputs(), end.failed.outputs()), func(text string) bool {
		return strings.Trim(word.Holes(text), word.Output) != ""
	})
}

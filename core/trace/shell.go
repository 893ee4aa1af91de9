package trace

import (
	"cmp"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"safety-net/core/effect"
)

// shell is a process that interprets code. Its out is nil while its output is
// captured into the state, for a pipe or a substitution.
type shell struct {
	Process
	source      string
	exit        *exits
	call        *frame // the function or sourced file being run
	loop        *loop
	inCondition bool // a failure here does not end a shell that has "set -e"
	forked      bool // in a pipeline or in the background
}

// flow is the states in which a command ends.
type flow struct {
	ok, failed *state
	// An outcome is unlikely when it needs a variable that is not set.
	okUnlikely, failedUnlikely bool
	// mishap is where a command that is taken to succeed would be if it failed.
	// What is written for that case is judged, but leads nowhere.
	mishap *state
}

func either(st *state) flow    { return flow{ok: st, failed: st} }
func succeeded(st *state) flow { return flow{ok: st} }

func (f flow) any() *state { return join(f.ok, f.failed) }

func (f flow) or(other flow) flow {
	return flow{
		ok: join(f.ok, other.ok), failed: join(f.failed, other.failed), mishap: cmp.Or(other.mishap, f.mishap),
		okUnlikely:     (f.ok == nil || f.okUnlikely) && (other.ok == nil || other.okUnlikely),
		failedUnlikely: (f.failed == nil || f.failedUnlikely) && (other.failed == nil || other.failedUnlikely),
	}
}

func (f flow) negated() flow {
	return flow{ok: f.failed, failed: f.ok, okUnlikely: f.failedUnlikely, failedUnlikely: f.okUnlikely}
}

// possibly is f with its mishap as a failure like any other.
func (f flow) possibly() flow {
	f.failed = join(f.failed, f.mishap)
	return f
}

func (f flow) each(change func(*state) *state) flow {
	if f.ok == f.failed {
		f.ok = change(f.ok)
		f.failed = f.ok
		return f
	}
	f.ok, f.failed = change(f.ok), change(f.failed)
	return f
}

// exits collects the states in which a shell ends early.
type exits struct {
	flow    flow
	trapped *state // those in which a trap is set
}

// Shell traces code in a new shell. The first of args, if any, is $0.
func (p Process) Shell(code string, args ...string) {
	if !p.Unseen(code) {
		return
	}
	st := p.t.assign(&state{}, dirSlot, value{set, []string{p.dir.path, p.dir.ifEmpty}})
	if len(args) > 0 {
		st = p.t.assign(st, "0", scalar(args[0]))
		st = p.t.assign(st, argumentsSlot, value{set, args[1:]})
	}
	sh := shell{Process: p}
	sh.subshell(st, func(sh shell, st *state) flow { return sh.eval(code, st) })
}

// subshell runs body in a copy of the shell, and then the traps that it set.
func (sh shell) subshell(st *state, body func(shell, *state) flow) flow {
	ends := &exits{}
	sh.exit, sh.call, sh.loop = ends, nil, nil
	end := body(sh, sh.t.bind(sh.t.bind(st, exitTrapSlot, nil), signalTrapSlot, nil))
	sh.leave(end)
	if trapped := ends.trapped; trapped != nil {
		sh.exit = &exits{}
		sh.runTraps(trapped)
	}
	return ends.flow.each(st.withOutputOf)
}

// leave ends the shell in the given states.
func (sh shell) leave(f flow) {
	// Only their output and their traps matter from here on.
	sh.exit.flow = sh.exit.flow.or(f.each(func(st *state) *state {
		if st == nil {
			return nil
		}
		if sh.t.get(st, exitTrapSlot) != nil || sh.t.get(st, signalTrapSlot) != nil {
			sh.exit.trapped = join(sh.exit.trapped, st)
		}
		return &state{printed: st.printed}
	}))
}

func (sh shell) runTraps(st *state) {
	for _, slot := range []string{exitTrapSlot, signalTrapSlot} {
		if traps := sh.t.get(st, slot); traps != nil {
			for _, trap := range traps.choices {
				for _, code := range trap.items {
					sh.eval(code, st)
				}
			}
		}
	}
}

func (sh shell) statements(list []*syntax.Stmt, st *state) flow {
	f := succeeded(st)
	for _, stmt := range list {
		f = sh.statement(stmt, f.any())
	}
	return f
}

func (sh shell) statement(stmt *syntax.Stmt, st *state) flow {
	if st == nil || stmt == nil {
		return succeeded(st)
	}
	sh.t.enter()
	defer sh.t.leave()
	sh.text = sh.sourceOf(stmt)
	switch {
	case stmt.Background || stmt.Coprocess || stmt.Disown:
		sh.forked = true
		end := sh.subshell(st, func(sh shell, st *state) flow { return sh.redirected(stmt, st) })
		return succeeded(join(end.any(), st))
	case stmt.Negated:
		sh.inCondition = true
		return sh.redirected(stmt, st).possibly().negated()
	}
	f := sh.redirected(stmt, st)
	if _, simple := stmt.Cmd.(*syntax.CallExpr); simple && !sh.inCondition && f.failed != nil && sh.option(f.failed, "errexit") {
		sh.leave(flow{failed: f.failed})
		f.failed = nil
	}
	return f
}

func (sh shell) sourceOf(stmt *syntax.Stmt) string {
	end := stmt.End()
	if stmt.Semicolon.IsValid() && !stmt.Background {
		end = stmt.Semicolon
	}
	to := min(int(end.Offset()), len(sh.source))
	return sh.source[min(int(stmt.Pos().Offset()), to):to]
}

// option reports whether a shell option is certainly on.
func (sh shell) option(st *state, name string) bool {
	b := sh.t.get(st, optionPrefix+name)
	return b != nil && len(b.choices) == 1 && b.choices[0].kind == set
}

func (sh shell) command(cmd syntax.Command, st *state) flow {
	switch cmd := cmd.(type) {
	case nil:
		return succeeded(st)
	case *syntax.CallExpr:
		return sh.eachWay(st, func(x *expander) flow { return x.simpleCommand(cmd) })
	case *syntax.DeclClause:
		return sh.eachWay(st, func(x *expander) flow { return x.declareClause(cmd) })
	case *syntax.TestClause:
		return sh.eachWay(st, func(x *expander) flow { return x.testClause(cmd.X) })
	case *syntax.Block:
		return sh.statements(cmd.Stmts, st)
	case *syntax.Subshell:
		return sh.subshell(st, func(sh shell, st *state) flow { return sh.statements(cmd.Stmts, st) })
	case *syntax.BinaryCmd:
		if isPipe(cmd.Op) {
			return sh.pipeline(chain(cmd), st)
		}
		return sh.andOr(chain(cmd), st)
	case *syntax.IfClause:
		return sh.ifClause(cmd, st)
	case *syntax.CaseClause:
		return sh.eachWay(st, func(x *expander) flow { return x.caseClause(cmd) })
	case *syntax.ForClause:
		return sh.forClause(cmd, st)
	case *syntax.WhileClause:
		return sh.whileLoop(cmd.Cond, cmd.Do, cmd.Until, st)
	case *syntax.FuncDecl:
		return sh.define(cmd, st)
	case *syntax.TimeClause:
		return sh.statement(cmd.Stmt, st)
	case *syntax.CoprocClause:
		sh.subshell(st, func(sh shell, st *state) flow { return sh.statement(cmd.Stmt, st) })
		return succeeded(st)
	}
	return sh.eachWay(st, func(x *expander) flow {
		x.scan(cmd)
		return either(x.st)
	})
}

func isPipe(op syntax.BinCmdOperator) bool { return op == syntax.Pipe || op == syntax.PipeAll }

// link is one command of a pipeline or an and-or list, after its operator.
type link struct {
	op   syntax.BinCmdOperator
	stmt *syntax.Stmt
}

// chain flattens a list, whose tree is as deep as the list is long.
func chain(cmd *syntax.BinaryCmd) []link {
	var links []link
	for {
		links = append(links, link{cmd.Op, cmd.Y})
		left, ok := cmd.X.Cmd.(*syntax.BinaryCmd)
		if !ok || isPipe(left.Op) != isPipe(cmd.Op) || cmd.X.Negated || len(cmd.X.Redirs) > 0 {
			links = append(links, link{syntax.AndStmt, cmd.X})
			slices.Reverse(links)
			return links
		}
		cmd = left
	}
}

func (sh shell) andOr(links []link, st *state) flow {
	f := succeeded(st)
	for i, next := range links {
		part := sh
		part.inCondition = sh.inCondition || i < len(links)-1
		if next.op == syntax.AndStmt {
			f = part.after(f, next.stmt).or(flow{failed: f.failed, failedUnlikely: f.failedUnlikely, mishap: f.mishap})
		} else {
			if f.failed == nil && f.mishap != nil {
				part.subshell(f.mishap, func(sh shell, st *state) flow { return sh.statement(next.stmt, st) })
			}
			f = part.after(f.negated(), next.stmt).or(flow{ok: f.ok, okUnlikely: f.okUnlikely})
		}
	}
	return f
}

// after runs statements where f has succeeded.
func (sh shell) after(f flow, list ...*syntax.Stmt) flow {
	if f.okUnlikely && sh.InScript() {
		sh.Process = sh.Guessing(effect.Unlikely)
	}
	end := sh.statements(list, f.ok)
	end.okUnlikely = end.okUnlikely || f.okUnlikely
	return end
}

func (sh shell) condition(list []*syntax.Stmt, st *state) flow {
	sh.inCondition = true
	return sh.statements(list, st)
}

func (sh shell) ifClause(clause *syntax.IfClause, st *state) flow {
	var end flow
	for ; clause != nil; clause = clause.Else {
		tested := sh.condition(clause.Cond, st).possibly()
		end, st = end.or(sh.after(tested, clause.Then...)), tested.failed
		if tested.failedUnlikely && sh.InScript() {
			sh.Process = sh.Guessing(effect.Unlikely)
		}
	}
	return end.or(succeeded(st))
}

func (sh shell) pipeline(links []link, st *state) flow {
	sh.forked = true
	inputs := []*input{sh.in}
	for _, stage := range links[:len(links)-1] {
		var printed *state
		for _, sh.in = range inputs {
			printed = join(printed, sh.captured(st, stage.stmt).any())
		}
		inputs = nil
		for _, text := range printed.outputs() {
			inputs = append(inputs, &input{text: text, supplied: true})
		}
	}
	var end flow
	for _, sh.in = range inputs {
		end = end.or(sh.subshell(st, func(sh shell, st *state) flow { return sh.statement(links[len(links)-1].stmt, st) }))
	}
	// With pipefail any stage can fail the whole, so the outcome stays open.
	if end.any() == nil {
		return either(st)
	}
	return either(end.any())
}

// captured runs statements in a subshell whose output is kept in its states.
func (sh shell) captured(st *state, list ...*syntax.Stmt) flow {
	sh.out, sh.inCondition = nil, true
	return sh.subshell(&state{variables: st.variables}, func(sh shell, st *state) flow { return sh.statements(list, st) })
}

func (x *expander) caseClause(clause *syntax.CaseClause) flow {
	subject := x.text(clause.Word)
	var end flow
	var fallen *state
	unmatched := x.st
	for _, item := range clause.Items {
		entry, matched := fallen, no
		for _, pattern := range item.Patterns {
			matched = max(matched, x.t.match(x.pattern(pattern), subject))
		}
		if matched != no {
			entry = join(entry, unmatched)
		}
		if matched == yes {
			unmatched = nil
		}
		body := x.statements(item.Stmts, entry)
		switch fallen = nil; item.Op {
		case syntax.Break:
			end = end.or(body)
		case syntax.Fallthrough:
			fallen = body.any()
		default:
			unmatched = join(unmatched, body.any())
		}
	}
	return end.or(succeeded(join(unmatched, fallen)))
}

package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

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

// andOr traces a list of && and ||. Each command starts from the outcome that lets
// it run, and the other outcome passes it by.
func (sh shell) andOr(links []link, st *state) flow {
	f := succeeded(st)
	for i, next := range links {
		part := sh
		part.inCondition = sh.inCondition || i < len(links)-1
		part.HasFallback = sh.HasFallback || i+1 < len(links) && links[i+1].op != syntax.AndStmt
		part.IsConditional = sh.IsConditional || next.op != syntax.AndStmt || i > 0 && isTest(links[i-1].stmt)
		if next.op == syntax.AndStmt {
			skipped := flow{failed: f.failed, failedUnlikely: f.failedUnlikely, unexpected: f.unexpected}
			f = part.after(f, next.stmt).or(skipped)
		} else {
			if f.failed == nil && f.unexpected != nil {
				part.inSubshell(f.unexpected, next.stmt)
			}
			skipped := flow{ok: f.ok, okUnlikely: f.okUnlikely}
			f = part.after(f.negated(), next.stmt).or(skipped)
		}
	}
	return f
}

// isTest tells a question from a command that is expected to succeed.
func isTest(stmt *syntax.Stmt) bool {
	switch cmd := stmt.Cmd.(type) {
	case *syntax.TestClause:
		return true
	case *syntax.CallExpr:
		return stmt.Negated || len(cmd.Args) > 0 && word.In(cmd.Args[0].Lit(), "[ test")
	}
	return stmt.Negated
}

// after runs statements where f has succeeded.
func (sh shell) after(f flow, list ...*syntax.Stmt) flow {
	if f.okUnlikely {
		sh.Process = sh.Unlikely()
	}
	end := sh.statements(list, f.ok)
	end.okUnlikely = end.okUnlikely || f.okUnlikely
	return end
}

// condition traces statements whose failure is tested, and so cannot end the shell.
func (sh shell) condition(list []*syntax.Stmt, st *state) flow {
	sh.inCondition = true
	return sh.statements(list, st)
}

func (sh shell) ifClause(clause *syntax.IfClause, st *state) flow {
	var end flow
	for ; clause != nil; clause = clause.Else {
		tested := sh.condition(clause.Cond, st).expectingFailure()
		sh.IsConditional = true
		end, st = end.or(sh.after(tested, clause.Then...)), tested.failed
		if tested.failedUnlikely {
			sh.Process = sh.Unlikely()
		}
	}
	return end.or(succeeded(st))
}

// caseClause enters each item that may match, until one certainly does.
func (x *expander) caseClause(clause *syntax.CaseClause) flow {
	subject := x.text(clause.Word)
	var end flow
	var fallen *state
	unmatched := x.st
	x.IsConditional = true
	for _, item := range clause.Items {
		entry, matched := fallen, trace.No
		for _, pattern := range item.Patterns {
			matched = max(matched, x.Match(x.pattern(pattern), subject))
		}
		if matched != trace.No {
			entry = join(entry, unmatched)
		}
		if matched == trace.Yes {
			unmatched = nil
		}
		body := x.statements(item.Stmts, entry)
		fallen = nil
		switch item.Op {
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

// Package shell is the front end for POSIX shell code. It walks the code as bash
// would, and hands each command, fully expanded, to the model of its program.
//
// It follows variables, folders, branches, loops, functions, traps, pipes and
// redirections. Three types carry the walk. A [state] is the variables at one
// point. A [flow] is the states in which a command can end, by success and by
// failure, which is what lets `cd x || exit` and `[ -n "$X" ] && …` be understood.
// An [expander] expands one command's words for one choice among the values that
// its variables may have.
//
// Take `d=build; [ -n "$CI" ] && d=dist; rm -rf "$d"`. The test ends in two states,
// since CI may or may not be set. The assignment runs in the successful one, and the
// two are joined, which leaves d with two values. The last command is then expanded
// twice, and the model of rm sees each path in turn.
//
// Where the shell is zsh, the two files of that name take over for what differs.
//
// The parser is mvdan.cc/sh. Its expander is not used for whole words, because it
// knows nothing of holes.
package shell

import (
	"regexp"

	"mvdan.cc/sh/v3/syntax"

	"safety-net/core/internal/trace"
)

// shell is a process that interprets code. Its Stdout is nil while its output is
// captured into the state, for a pipe or a substitution.
type shell struct {
	trace.Process
	session *session
	source  string
	exit    *exits
	call    *frame // the function or sourced file being run
	loop    *loop

	zsh         bool
	inCondition bool // a failure here does not end a shell that has "set -e"
	forked      bool // in a pipeline or in the background
	// willDropErrors is set by 2>/dev/null. It takes effect once the command has
	// started, because `set -x` shows a command before the shell redirects it.
	willDropErrors bool
}

// session is what all the shells of one call share.
type session struct {
	parser    *syntax.Parser
	functions []function                // a state refers to one by its index
	regexps   map[string]*regexp.Regexp // by their source
	answers   map[site]answer
	idle      []*expander
	pipes     int // how many process substitutions there have been
}

// Trace traces code in a new shell. The first of args, if any, is $0.
func Trace(p trace.Process, code string, args ...string) { Options{}.Trace(p, code, args...) }

// Options are the settings that a shell is started with.
type Options struct {
	ExitOnError  bool // -e
	ShowCommands bool // -x
	Zsh          bool
}

// Trace is the package's [Trace] for a shell with these options.
func (o Options) Trace(p trace.Process, code string, args ...string) {
	if !p.CheckCode(code) {
		return
	}
	st := &state{variables: p.NoVariables().Assign(dirSlot, folderValue(p.Folder))}
	if len(args) > 0 {
		st = st.assign("0", trace.Scalar(args[0])).assign(argumentsSlot, trace.List(args[1:]))
	}
	if o.ExitOnError {
		st = st.assign(optionPrefix+"errexit", trace.Scalar(""))
	}
	if o.ShowCommands {
		st = st.assign(optionPrefix+"xtrace", trace.Scalar(""))
	}
	sh := shell{Process: p, session: trace.Memory[session](p), zsh: o.Zsh}
	creations := p.Creations()
	end := sh.subshell(st, func(sh shell, st *state) flow { return sh.eval(code, st) })
	if end.ok != nil {
		p.PassOnNotes(end.ok.variables, creations)
	}
}

func (sh shell) statements(list []*syntax.Stmt, st *state) flow {
	f := succeeded(st)
	for _, stmt := range list {
		f = sh.statement(stmt, f.any())
	}
	return f
}

// statement traces one statement from the state st, and returns how it can end.
func (sh shell) statement(stmt *syntax.Stmt, st *state) flow {
	if st == nil || stmt == nil {
		return succeeded(st)
	}
	defer sh.Descend().End()
	sh.Text = sh.sourceOf(stmt)
	sh.IsConditional = sh.IsConditional || sh.mayHaveLeftEarly()
	switch {
	case stmt.Background || stmt.Coprocess || stmt.Disown:
		sh.forked = true
		end := sh.subshell(st, func(sh shell, st *state) flow { return sh.redirected(stmt, st) })
		return succeeded(join(end.any(), st))
	case stmt.Negated:
		sh.inCondition = true
		return sh.redirected(stmt, st).expectingFailure().negated()
	}
	f := sh.redirected(stmt, st)
	_, isSimple := stmt.Cmd.(*syntax.CallExpr)
	if isSimple && !sh.inCondition && f.failed != nil && sh.option(f.failed, "errexit") {
		sh.leave(flow{failed: f.failed})
		f.failed = nil
	}
	return f
}

// mayHaveLeftEarly reports whether a guard such as `exists && exit 0` can pass over what follows.
func (sh shell) mayHaveLeftEarly() bool {
	return sh.exit.flow.ok != nil || sh.call != nil && sh.call.returned.ok != nil ||
		sh.loop != nil && (sh.loop.continued != nil || sh.loop.broken != nil)
}

// sourceOf is a statement's text without its closing semicolon.
func (sh shell) sourceOf(stmt *syntax.Stmt) string {
	if stmt.Semicolon.IsValid() && !stmt.Background {
		return sh.between(stmt.Pos(), stmt.Semicolon)
	}
	return sh.textOf(stmt)
}

func (sh shell) textOf(node syntax.Node) string { return sh.between(node.Pos(), node.End()) }

func (sh shell) between(start, end syntax.Pos) string {
	to := min(int(end.Offset()), len(sh.source))
	return sh.source[min(int(start.Offset()), to):to]
}

// option reports whether a shell option is certainly on.
func (sh shell) option(st *state, name string) bool {
	b := st.get(optionPrefix + name)
	return b != nil && len(b.Choices) == 1 && b.Choices[0].Presence == trace.Set
}

// command traces a statement's command, once its redirections are in place.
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
		return sh.inSubshell(st, cmd.Stmts...)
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
		sh.inSubshell(st, cmd.Stmt)
		return succeeded(st)
	}
	return sh.eachWay(st, func(x *expander) flow {
		x.scan(cmd)
		return either(x.st)
	})
}

func isPipe(op syntax.BinCmdOperator) bool { return op == syntax.Pipe || op == syntax.PipeAll }

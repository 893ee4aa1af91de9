package shell

import (
	"strconv"

	"mvdan.cc/sh/v3/syntax"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/trace"
)

// function is a definition, with the code that it was written in.
type function struct {
	body           *syntax.Stmt
	source, script string
	text           string // of the definition alone
}

// frame is one running function or sourced file.
type frame struct {
	returned flow
	shadowed shadows
}

func (sh shell) define(declaration *syntax.FuncDecl, st *state) flow {
	names := namesOf(declaration.Name, declaration.Names)
	if len(names) == 0 { // In zsh, a function that has no name runs at once.
		return sh.eachWay(st, func(x *expander) flow {
			args := x.fields(declaration.Args...)
			return x.inFrame(x.st, args, func(sh shell, st *state) flow { return sh.statement(declaration.Body, st) })
		})
	}
	index := trace.Scalar(strconv.Itoa(len(sh.session.functions)))
	defined := function{body: declaration.Body, source: sh.source, script: sh.File, text: sh.textOf(declaration)}
	sh.session.functions = append(sh.session.functions, defined)
	for _, name := range names {
		st = st.assign(functionPrefix+name.Value, index)
	}
	return succeeded(st)
}

// function finds a definition, also one that an outer shell has exported.
func (x *expander) function(name string) (function, bool) {
	if len(x.session.functions) == 0 {
		return function{}, false
	}
	defined := x.variable(functionPrefix + name)
	if defined.Presence != trace.Set {
		return function{}, false
	}
	index, err := strconv.Atoi(defined.Text())
	if err != nil {
		return function{}, false
	}
	return x.session.functions[index], true
}

// declareFunction is `export -f`, or `declare -f`, whose output people hand to
// sudo and ssh.
func (x *expander) declareFunction(d *declaration, name string) {
	if d.exports() {
		x.export(functionPrefix + name)
	} else if f, defined := x.function(name); defined {
		x.withProcess(func(p trace.Process) { p.Run("echo", f.text) })
	}
}

func (x *expander) callFunction(f function, args []string) flow {
	// A wrapper that wraps itself has fewer arguments each time, and is followed to the end.
	const deepestWrapping = 8
	name := functionPrefix + args[0] + " " + strconv.Itoa(min(len(args), deepestWrapping))
	if x.IsRunning(name) && callsOnlyItself(f.body, args[0]) {
		if x.forked {
			x.record(args...).Perform(effect.ForkWithoutEnd)
		} else if startsWithACall(f.body) {
			panic(trace.ErrTooDeep)
		}
	}
	body := x.shell
	body.source, body.File = f.source, f.script
	end := either(x.st)
	x.UnlessRecursive(name, func() {
		end = body.inFrame(x.st, args[1:], func(sh shell, st *state) flow { return sh.statement(f.body, st) })
	})
	return end
}

// callsOnlyItself tells a fork bomb, or other endless recursion, from recursion that can end.
func callsOnlyItself(body *syntax.Stmt, name string) bool {
	for node := range syntax.Preorder(body) {
		if cmd, ok := node.(*syntax.CallExpr); ok && (len(cmd.Args) == 0 || cmd.Args[0].Lit() != name) {
			return false
		}
	}
	return true
}

func startsWithACall(body *syntax.Stmt) bool {
	block, ok := body.Cmd.(*syntax.Block)
	if !ok || len(block.Stmts) == 0 {
		return false
	}
	_, isCall := block.Stmts[0].Cmd.(*syntax.CallExpr)
	return isCall
}

// inFrame runs body as a function, with its own arguments unless they are nil.
func (sh shell) inFrame(st *state, args []string, body func(shell, *state) flow) flow {
	sh.call, sh.loop = &frame{}, nil
	if args != nil {
		sh.call.shadowed.add(argumentsSlot, st)
		st = st.assign(argumentsSlot, trace.List(args))
	}
	end := body(sh, st)
	return sh.call.shadowed.restore(end.or(sh.call.returned))
}

package trace

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"safety-net/core/host/disk"
	"safety-net/core/support/word"
)

// outcome turns a test's answer into a flow. Usual is the answer when the
// variables that the hook's environment lacks are indeed not set.
func (x *expander) outcome(certain, usual answer) flow {
	f := flow{okUnlikely: usual == no, failedUnlikely: usual == yes}
	if certain != no {
		f.ok = x.st
	}
	if certain != yes {
		f.failed = x.st
	}
	return f
}

func (x *expander) testCommand(command []string) flow {
	p, args := x.record(command...), command[1:]
	if command[0] == "[" && len(args) > 0 {
		args = args[:len(args)-1]
	}
	for i, arg := range args[:max(len(args)-1, 0)] {
		if isFileTest(arg) {
			p.Use(args[i+1])
		}
	}
	return x.test(args, false)
}

func isFileTest(op string) bool { return word.In(op, "-e -f -d -r -w -x -s -L -h") }

func (x *expander) test(args []string, patterns bool) flow {
	if operands := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "!" }); len(operands) == 2 && x.passes(operands[0], operands[1]) {
		return x.outcome(answerOf(len(args)%2 == 0), maybe)
	}
	usual := make([]string, len(args))
	for i, arg := range args {
		usual[i] = strings.ReplaceAll(arg, word.Unset, "")
	}
	return x.outcome(x.t.evaluate(args, patterns), x.t.evaluate(usual, patterns))
}

// passes reports whether a file is there for the test op. That it is not there
// proves nothing, since any earlier command may have made it.
func (x *expander) passes(op, name string) bool {
	if !word.In(op, "-e -f -d") || name == "" {
		return false
	}
	found, view := x.process().locate(name, true)
	return found.Exists && !view.Removed(found.Path) && (op == "-e" || (op == "-d") == (view.Kind(found.Path) == disk.Folder))
}

// evaluate answers the tests on text and numbers.
func (t *tracer) evaluate(args []string, patterns bool) answer {
	switch {
	case len(args) == 0:
		return no
	case len(args) > 4:
		return maybe
	case len(args) == 1 && args[0] != "" && word.Emptied(args[0]) == "":
		return maybe
	case len(args) == 1:
		return answerOf(args[0] != "")
	case len(args) == 3 && word.In(args[1], "= == != -eq -ne -lt -le -gt -ge"):
		return t.compare(args[0], args[1], args[2], patterns)
	case args[0] == "!":
		return yes - t.evaluate(args[1:], patterns)
	case len(args) == 2 && args[0] == "-n":
		return t.evaluate(args[1:], patterns)
	case len(args) == 2 && args[0] == "-z":
		return yes - t.evaluate(args[1:], patterns)
	}
	return maybe
}

func (t *tracer) compare(left, op, right string, patterns bool) answer {
	switch {
	case op == "!=":
		return yes - t.compare(left, "=", right, patterns)
	case op[0] == '=' && patterns:
		return t.match(right, left)
	case !word.Known(left) || !word.Known(right):
		return maybe
	case op[0] == '=':
		return answerOf(left == right)
	}
	a, errLeft := strconv.Atoi(left)
	b, errRight := strconv.Atoi(right)
	switch {
	case errLeft != nil || errRight != nil:
		return maybe
	case a < b:
		return answerOf(word.In(op, "-ne -lt -le"))
	case a > b:
		return answerOf(word.In(op, "-ne -gt -ge"))
	}
	return answerOf(word.In(op, "-eq -le -ge"))
}

// testClause evaluates the inside of [[ ]].
func (x *expander) testClause(expr syntax.TestExpr) flow {
	x.t.enter()
	defer x.t.leave()
	switch expr := expr.(type) {
	case *syntax.Word:
		return x.narrow("-n", expr, x.test([]string{x.text(expr)}, true))
	case *syntax.ParenTest:
		return x.testClause(expr.X)
	case *syntax.UnaryTest:
		operand, isWord := expr.X.(*syntax.Word)
		if expr.Op == syntax.TsNot || !isWord {
			return x.testClause(expr.X).negated()
		}
		op, text := expr.Op.String(), x.text(operand)
		if isFileTest(op) {
			x.record("[[", op, text, "]]").Use(text)
		}
		return x.narrow(op, operand, x.test([]string{op, text}, true))
	case *syntax.BinaryTest:
		if expr.Op == syntax.AndTest || expr.Op == syntax.OrTest {
			return x.connective(expr)
		}
		left, leftOK := expr.X.(*syntax.Word)
		right, rightOK := expr.Y.(*syntax.Word)
		if leftOK && rightOK {
			return x.test([]string{x.text(left), expr.Op.String(), x.pattern(right)}, true)
		}
	}
	x.scan(expr)
	return either(x.st)
}

func (x *expander) connective(expr *syntax.BinaryTest) flow {
	// "a || b" is "not (not a && not b)".
	flip := func(f flow) flow {
		if expr.Op == syntax.OrTest {
			return f.negated()
		}
		return f
	}
	left := flip(x.testClause(expr.X))
	if left.ok == nil {
		return flip(left)
	}
	x.st = left.ok
	right := flip(x.testClause(expr.Y))
	right.okUnlikely = right.okUnlikely || left.okUnlikely
	return flip(right.or(flow{failed: left.failed, failedUnlikely: left.failedUnlikely}))
}

func (x *expander) narrowAfterTest(command string, args []*syntax.Word, f flow) flow {
	switch {
	case command != "[" && command != "test":
		return f
	case args[0].Lit() == "!" && len(args) >= 3:
		return x.narrow(args[1].Lit(), args[2], f.negated()).negated()
	}
	return x.narrow(args[0].Lit(), args[1], f)
}

// narrow remembers that a variable which passed a test such as -n or -d is not
// empty, so that the guarded `rm -rf "$DIR"/*` is not taken for `rm -rf /*`.
func (x *expander) narrow(op string, operand *syntax.Word, f flow) flow {
	if op == "-z" {
		return x.narrow("-n", operand, f.negated()).negated()
	}
	parts := operand.Parts
	if inner, ok := parts[0].(*syntax.DblQuoted); ok && len(parts) == 1 {
		parts = inner.Parts
	}
	if len(parts) != 1 || op != "-n" && !isFileTest(op) {
		return f
	}
	if exp, ok := parts[0].(*syntax.ParamExp); ok && exp.Param != nil && exp.Index == nil && syntax.ValidName(exp.Param.Value) {
		if text := x.variable(exp.Param.Value).text(); text != "" && word.Emptied(text) == "" {
			f.ok = x.t.assign(f.ok, exp.Param.Value, scalar(nonEmpty(text)))
		} else if text == "" && exp.Exp == nil {
			f.ok = nil
		}
	}
	return f
}

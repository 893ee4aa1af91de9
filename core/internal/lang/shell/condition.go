package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"safety-net/core/host/disk"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// outcome turns a test's answer into a flow. Usual is the answer when the
// variables that the hook's environment lacks are indeed not set.
func (x *expander) outcome(certain, usual trace.Answer) flow {
	f := flow{okUnlikely: usual == trace.No, failedUnlikely: usual == trace.Yes}
	if certain != trace.No {
		f.ok = x.st
	}
	if certain != trace.Yes {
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

// test traces the arguments of [ ] or, with patterns, those of [[ ]].
func (x *expander) test(args []string, patterns bool) flow {
	const longest = 4 // of the tests that can be answered
	operands := slices.DeleteFunc(append(make([]string, 0, longest), args...), func(arg string) bool { return arg == "!" })
	if len(operands) == 2 && x.passes(operands[0], operands[1]) {
		negations := len(args) - len(operands)
		return x.outcome(trace.AnswerOf(negations%2 == 0), trace.Maybe)
	}
	certain := x.evaluate(args, patterns)
	if !slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, word.Unset) }) {
		return x.outcome(certain, certain)
	}
	usual := make([]string, len(args))
	for i, arg := range args {
		usual[i] = strings.ReplaceAll(arg, word.Unset, "")
	}
	return x.outcome(certain, x.evaluate(usual, patterns))
}

// passes reports whether a file is there for the test op. That it is not there
// proves nothing, since any earlier command may have made it.
func (x *expander) passes(op, name string) bool {
	if !word.In(op, "-e -f -d") || name == "" {
		return false
	}
	kind := x.process().StoredKind(name)
	return kind != disk.Missing && (op == "-e" || (op == "-d") == (kind == disk.Folder))
}

// evaluate answers the tests on text and numbers.
func (x *expander) evaluate(args []string, patterns bool) trace.Answer {
	switch {
	case len(args) == 0:
		return trace.No
	case len(args) > 4:
		return trace.Maybe
	case len(args) == 1 && args[0] != "" && word.Emptied(args[0]) == "":
		return trace.Maybe
	case len(args) == 1:
		return trace.AnswerOf(args[0] != "")
	case len(args) == 3 && word.In(args[1], "= == != -eq -ne -lt -le -gt -ge"):
		return x.compare(args[0], args[1], args[2], patterns)
	case args[0] == "!":
		return x.evaluate(args[1:], patterns).Not()
	case len(args) == 2 && args[0] == "-n":
		return x.evaluate(args[1:], patterns)
	case len(args) == 2 && args[0] == "-z":
		return x.evaluate(args[1:], patterns).Not()
	}
	return trace.Maybe
}

func (x *expander) compare(left, op, right string, patterns bool) trace.Answer {
	switch {
	case op == "!=":
		return x.compare(left, "=", right, patterns).Not()
	case op[0] == '=' && patterns:
		return x.Match(right, left)
	case !word.Known(left) || !word.Known(right):
		return trace.Maybe
	case op[0] == '=':
		return trace.AnswerOf(left == right)
	}
	a, errLeft := strconv.Atoi(left)
	b, errRight := strconv.Atoi(right)
	switch {
	case errLeft != nil || errRight != nil:
		return trace.Maybe
	case a < b:
		return trace.AnswerOf(word.In(op, "-ne -lt -le"))
	case a > b:
		return trace.AnswerOf(word.In(op, "-ne -gt -ge"))
	}
	return trace.AnswerOf(word.In(op, "-eq -le -ge"))
}

// testClause evaluates the inside of [[ ]].
func (x *expander) testClause(expr syntax.TestExpr) flow {
	defer x.Descend().End()
	x.testing = true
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
		if leftOK && rightOK && expr.Op == syntax.TsReMatch {
			return x.regexpTest(x.text(left), right)
		}
		if leftOK && rightOK {
			return x.test([]string{x.text(left), expr.Op.String(), x.pattern(right)}, true)
		}
	}
	x.scan(expr)
	return either(x.st)
}

// connective traces && and || inside [[ ]].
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

// narrowAfterTest is [expander.narrow] for a command, which may not be a test at all.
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
	exp, isParameter := parts[0].(*syntax.ParamExp)
	if isParameter && exp.Param != nil && exp.Index == nil && syntax.ValidName(exp.Param.Value) {
		if text := x.variable(exp.Param.Value).Text(); text != "" && word.Emptied(text) == "" {
			f.ok = f.ok.assign(exp.Param.Value, trace.Scalar(nonEmpty(text)))
		} else if text == "" && exp.Exp == nil {
			f.ok = nil
		}
	}
	return f
}

package shell

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// number evaluates the simple arithmetic that indexes and slices use.
func (x *expander) number(expr syntax.ArithmExpr) (int, bool) {
	defer x.Descend().End()
	switch expr := expr.(type) {
	case nil:
		return 0, true
	case *syntax.Word:
		n, err := strconv.Atoi(x.evaluated(expr))
		return n, err == nil
	case *syntax.ParenArithm:
		return x.number(expr.X)
	case *syntax.UnaryArithm:
		if expr.Op == syntax.Minus {
			n, ok := x.number(expr.X)
			return -n, ok
		}
	}
	x.scan(expr)
	return 0, false
}

// evaluated is a word in arithmetic, where a name means its variable and a
// subscript is expanded once more.
func (x *expander) evaluated(w *syntax.Word) string {
	text := x.text(w)
	if syntax.ValidName(text) {
		text = x.variable(text).Text()
	}
	if strings.Contains(text, "[$(") {
		return x.expandAgain(text)
	}
	return text
}

func isComparison(op string) bool { return word.In(op, "== != <= >=") }

// setNumber makes the variable that arithmetic assigns to an unknown number.
func (x *expander) setNumber(target syntax.ArithmExpr) {
	if w, ok := target.(*syntax.Word); ok && syntax.ValidName(w.Lit()) {
		x.set(w.Lit(), trace.Scalar(word.Name))
	}
}

// scan traces the commands and assignments inside a node whose value does not
// matter, such as arithmetic.
func (x *expander) scan(root syntax.Node) {
	if root == nil {
		return
	}
	syntax.Walk(root, func(node syntax.Node) bool {
		x.Spend(1)
		switch node := node.(type) {
		case *syntax.Stmt:
			if next := x.statement(node, x.st).any(); next != nil {
				x.st = next
			}
			return false
		case *syntax.Word:
			x.evaluated(node)
			return false
		case *syntax.UnaryArithm:
			if node.Op == syntax.Inc || node.Op == syntax.Dec {
				x.setNumber(node.X)
			}
		case *syntax.BinaryArithm:
			if op := node.Op.String(); op[len(op)-1] == '=' && !isComparison(op) {
				x.setNumber(node.X)
			}
		}
		return true
	})
}

package shell

import (
	"strconv"

	"mvdan.cc/sh/v3/syntax"

	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// loop collects the states that leave a loop's body early.
type loop struct {
	outer             *loop
	broken, continued *state
}

// pass runs a loop's body once, and returns the state in which it goes on.
func (sh shell) pass(body []*syntax.Stmt, st *state) *state {
	sh.loop.continued = nil
	end := sh.statements(body, st).any()
	return join(end, sh.loop.continued)
}

func (sh shell) forClause(clause *syntax.ForClause, st *state) flow {
	iteration, ok := clause.Loop.(*syntax.WordIter)
	if !ok {
		return sh.eachWay(st, func(x *expander) flow {
			x.scan(clause.Loop)
			return x.whileLoop(nil, clause.Do, false, x.st)
		})
	}
	return sh.eachWay(st, func(x *expander) flow {
		items := x.variable(argumentsSlot).Items
		if iteration.InPos.IsValid() || len(iteration.Items) > 0 {
			items = x.fields(iteration.Items...)
		}
		body, st := x.shell, x.st
		body.loop, body.Globbed = &loop{outer: x.loop}, x.Globbed
		for _, item := range items {
			var skipped *state
			if item == word.Unset || item == word.Output {
				item, skipped = word.Given, st // An empty value gives no pass at all.
			}
			for _, name := range namesOf(iteration.Name, iteration.Names) {
				st = st.assign(name.Value, trace.Scalar(item))
			}
			st = join(body.pass(clause.Do, st), skipped)
		}
		return either(join(st, body.loop.broken))
	})
}

// whileLoop goes round for as long as the loop uses up known input or
// arguments. Otherwise two passes show what one pass hands to the next.
func (sh shell) whileLoop(condition, body []*syntax.Stmt, until bool, st *state) flow {
	sh.loop = &loop{outer: sh.loop}
	var finished *state
	for idle := 0; st != nil && idle < 2; {
		unread, arguments := len(sh.Stdin.Text), st.get(argumentsSlot)
		tested := either(st)
		if len(condition) > 0 {
			tested = sh.condition(condition, st)
		}
		if until {
			tested = tested.negated()
		}
		finished = join(finished, tested.failed)
		next := sh.pass(body, tested.ok)
		switch {
		case next == st && len(sh.Stdin.Text) == unread:
			idle = 2
		case next != nil && len(sh.Stdin.Text) == unread && mostItems(next.get(argumentsSlot)) >= mostItems(arguments):
			idle++
		}
		st = next
	}
	return either(join(join(finished, st), sh.loop.broken))
}

// mostItems is the largest number of items among a variable's values.
func mostItems(b *trace.Binding) int {
	count := 0
	if b != nil {
		for _, choice := range b.Choices {
			count = max(count, len(choice.Items))
		}
	}
	return count
}

// jump traces exit, return, break and continue. Each hands its state to the place
// where the code goes on, and leaves none for the next statement.
func (x *expander) jump(name string, args []string) flow {
	count, known := 1, false
	if len(args) > 0 {
		number, err := strconv.Atoi(args[0])
		count, known = number, err == nil
	}
	status := either(x.st)
	if known && count == 0 {
		status = succeeded(x.st)
	} else if known {
		status = flow{failed: x.st}
	}
	target := x.loop
	for ; target != nil && target.outer != nil && count > 1; count-- {
		target = target.outer
	}
	switch {
	case name == "exit":
		x.leave(status)
	case name == "return" && x.call != nil:
		x.call.returned = x.call.returned.or(status)
	case name == "return" || target == nil:
		return either(x.st) // The shell reports this error and goes on.
	case name == "break":
		target.broken = join(target.broken, x.st)
	default:
		target.continued = join(target.continued, x.st)
	}
	return flow{}
}

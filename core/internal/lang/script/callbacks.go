package script

import (
	"slices"

	"safety-net/core/support/word"
)

// callBack runs the functions that are handed to a call which is not known.
func (m *machine) callBack(name string, args *list, with value) (result value) {
	const callingSoon = "then finally setTimeout setImmediate setInterval nextTick Promise Thread Process " +
		"register submit to_thread run_in_executor run at_exit new start tap times each each_line forEach map"
	// Other events wait for a user or a peer.
	const usualEvents = "data line end finish close exit beforeExit open connect connected ready listening response"
	isUsual := func(event value) bool { return event.known() && word.In(event.text, usualEvents) }
	holds := unlikely
	if word.In(name, callingSoon) || word.In(name, "on once") && slices.ContainsFunc(args.items, isUsual) {
		holds = unfiltered
	}
	for i, arg := range args.items {
		isListed := arg.kind == symbolKind && m.lookup(arg.text) != nil
		if !isListed && arg.kind != functionKind && arg.kind != partialKind {
			continue
		}
		given := listOf(with, with).list
		passed, _ := args.get("args")
		switch {
		case passed.kind == listKind:
			given = listOf(slices.Clone(passed.list.items)...).list
		case word.In(name, "submit to_thread run_in_executor"), isListed && name == "register":
			given = args.after(i)
		case isListed:
			continue
		}
		m.under(holds, func() {
			m.deeper(func() { result = m.call(arg, given, span{}) })
		})
	}
	return result
}

// partial is functools.partial.
func partial(c *call) value {
	if len(c.given) == 0 {
		return value{}
	}
	return value{kind: partialKind, list: c.args}
}

// callPartial calls the function that a list starts with, on the rest of the list and more arguments.
func (m *machine) callPartial(bound, more *list, site span) (result value) {
	args := bound.after(0)
	args.extend(more)
	m.deeper(func() { result = m.call(bound.items[0], args, site) })
	return result
}

// onPromise is a promise's then, catch or finally. A promise is treated as the value that it
// resolves to.
func onPromise(c *call) value {
	if c.name == "then" && c.arg(1).kind == symbolKind {
		return c.call(c.arg(1), listOf(c.arg(0)).list, span{})
	}
	if c.name == "then" {
		return c.callBack(c.name, c.args, c.arg(0))
	}
	c.callBack(c.name, c.args, value{})
	return c.arg(0)
}

// yield hands a result to the call's callback or block, if it has one.
func (c *call) yield(result value) value {
	for _, arg := range c.given {
		if arg.kind != functionKind {
			continue
		}
		if c.family == javaScript {
			c.under(unfiltered, func() { c.invoke(arg.fn, listOf(value{}, result).list) })
			return result
		}
		return c.invoke(arg.fn, listOf(result).list)
	}
	return result
}

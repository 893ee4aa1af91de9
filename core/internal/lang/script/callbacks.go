package script

import (
	"slices"

	"safety-net/core/support/word"
)

// callBack runs the functions that are handed to a call which is not known.
func (m *machine) callBack(name string, args *list, with value) (result value) {
	const callingSoon = "then finally setTimeout setImmediate setInterval nextTick Promise Thread Process " +
		"register submit run at_exit new start tap times each each_line forEach map"
	// Other events wait for a user or a peer.
	const usualEvents = "data line end finish close exit beforeExit open connect connected ready listening response"
	isUsual := func(event value) bool { return event.known() && word.In(event.text, usualEvents) }
	holds := unlikely
	if word.In(name, callingSoon) || word.In(name, "on once") && slices.ContainsFunc(args.items, isUsual) {
		holds = unfiltered
	}
	for i, arg := range args.items {
		if arg.kind != functionKind && arg.kind != symbolKind {
			continue
		}
		given := []value{with, with}
		if passed, ok := args.get("args"); ok && passed.kind == listKind {
			given = passed.list.items
		} else if arg.kind == symbolKind && word.In(name, "submit register") {
			given = args.items[i+1:]
		} else if arg.kind == symbolKind {
			continue
		}
		if arg.kind == symbolKind && m.lookup(arg.text) != nil || arg.kind == functionKind {
			m.under(holds, func() {
				m.deeper(func() { result = m.call(arg, listOf(slices.Clone(given)...).list, span{}) })
			})
		}
	}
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

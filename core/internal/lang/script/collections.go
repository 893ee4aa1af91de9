package script

import (
	"slices"

	"safety-net/core/support/word"
)

func includes(c *call) value { return boolean(c.contains(c.arg(0), c.arg(1), false)) }

func length(c *call) value {
	if v := c.arg(0); v.kind == listKind && v.list.exact && !v.uncertain {
		return number(len(v.list.items))
	}
	return value{}
}

func slice(c *call) value { return c.slice(c.arg(0), c.arg(1), c.arg(2)) }

func push(c *call) value {
	if c.arg(0).kind == archiveKind {
		return archive(c)
	}
	if to := c.arg(0); to.kind == listKind {
		for _, v := range c.given[1:] {
			if v.kind == listKind && !v.isTable() && word.In(c.name, "extend concat") {
				to.list.extend(v.list)
			} else {
				to.list.add("", c.afterFilter(v))
			}
		}
	}
	return c.arg(0)
}

// insert is Python's insert(position, item), and unshift(items…) elsewhere.
func insert(c *call) value {
	into, added, at := c.arg(0), c.afterFirst(), 0
	if into.kind != listKind || into.list.keys != nil || len(into.list.items) >= maxItems {
		return unknownMethod(c)
	}
	if c.name == "insert" && len(added) > 0 {
		at, _ = added[0].integer()
		added = added[1:]
	}
	at = clampIndex(at, len(into.list.items))
	into.list.items = slices.Concat(into.list.items[:at], added, into.list.items[at:])
	into.list.exact = false
	return into
}

// concat makes a new list in JavaScript, and adds to the list in Ruby.
func concat(c *call) value {
	if c.family == javaScript && c.arg(0).kind == listKind {
		copied := listOf(slices.Clone(c.arg(0).list.items)...)
		c.given = append([]value{copied}, c.afterFirst()...)
	}
	return push(c)
}

// perlPush reads the arguments of push and unshift, which get their array itself and not its items.
func (m *machine) perlPush(name string, ts *tokens) {
	var args tokens
	if ts.peek().kind == parens {
		_, args = ts.next()
	} else {
		args = ts.before("or and")
	}
	array := m.expression(&args, wordLevel)
	added, _ := m.items(args, parens)
	if array.kind == listKind && !m.skipping {
		m.apply(m.lookup("."+name), name, append([]value{array}, added.list.items...)...)
	}
}

// shift takes the first item of a list. Perl's takes a function's arguments, or the program's.
func shift(c *call) value {
	from := c.arg(0)
	if c.family == perl {
		from, _ = c.scope.find("$_")
		if len(c.given) > 0 {
			return c.given[0]
		}
		if c.scope.parent == nil {
			from = c.arguments
		}
	}
	if from.kind != listKind || len(from.list.items) == 0 {
		return value{}
	}
	first := from.list.items[0]
	from.list.items, from.list.keys = from.list.items[1:], from.list.keys[min(1, len(from.list.keys)):]
	return first
}

// pop is an item of a list or a table. It stays there, since a loop may take any of them.
func pop(c *call) value {
	c.mayChangeLists()
	if c.arg(0).kind == listKind && len(c.given) == 1 {
		return c.index(c.arg(0), value{})
	}
	return get(c)
}

func enumerate(c *call) value {
	all := listOf()
	for _, item := range c.elements(c.arg(0)) {
		all.list.add("", listOf(value{}, item))
	}
	return all
}

// chain is the items of several lists, one after another.
func chain(c *call) value {
	all := listOf()
	for _, arg := range c.given {
		all.list.extend(listOf(c.elements(arg)...).list)
	}
	return all
}

// difference is PHP's array_diff. Leaving "." and ".." out of a listing spares no file.
func difference(c *call) value {
	isFile := func(v value) bool { return !word.In(v.text, ". ..") }
	if slices.ContainsFunc(c.operands(), isFile) {
		return value{}
	}
	return c.arg(0)
}

// oneOf is an item of a list, of which none is sure to be the one.
func (m *machine) oneOf(all value) value {
	if all.kind != listKind {
		return value{}
	}
	return m.orElse(value{}, m.anyItem(all))
}

func next(c *call) value { return c.oneOf(c.arg(0)) }

// find is an item that passes a test.
func find(c *call) value {
	if c.arg(0).kind != listKind {
		return value{}
	}
	c.name = "filter"
	return c.oneOf(forEach(c))
}

func itemAt(c *call) value { return c.index(c.arg(0), c.arg(1)) }

// zip pairs the items of lists. The last item of a shorter one is repeated, since it may stand for many.
func zip(c *call) value {
	var columns [][]value
	longest := 0
	for _, arg := range c.given {
		if items := c.elements(arg); len(items) > 0 {
			columns, longest = append(columns, items), max(longest, len(items))
		}
	}
	all := listOf()
	for i := range longest {
		row := listOf()
		for _, items := range columns {
			row.list.add("", items[min(i, len(items)-1)])
		}
		all.list.add("", row)
	}
	c.p.Spend(longest * len(columns) / 16)
	return all
}

// forEach is map, filter and their kind: it calls a function for each item.
func forEach(c *call) value {
	isCallback := func(v value) bool { return v.kind == functionKind || v.kind == partialKind || v.kind == symbolKind }
	if c.family == php && c.arg(0).kind == textKind {
		c.given[0] = symbol(c.word(0))
	}
	at := slices.IndexFunc(c.given, isCallback)
	if at < 0 && c.family == ruby && c.arg(1).known() { // each(&:delete)
		c.each(c.arg(0), nil, func(item value) { c.callMethod(item, c.word(1), &list{}, span{}) })
	}
	if at < 0 {
		return c.arg(0)
	}
	callback, over := c.given[at], c.arg(0)
	switch {
	case at == 0 && c.family == perl:
		over = listOf(c.given[1:]...)
	case at == 0 || c.family == python: // map(f, items), also a pool's
		over = c.arg(at + 1)
	}
	var body tokens
	if callback.fn != nil {
		body = callback.fn.body
	}
	results := listOf()
	c.each(over, body, func(item value) {
		args := listOf(item)
		if c.family == ruby && item.kind == listKind {
			args = item
		}
		result := c.call(callback, args.list, span{})
		switch {
		case !word.In(c.name, "filter select reject grep array_filter"):
			results.list.add("", result)
		case result.holds() != conditionOf(c.name == "reject"):
			results.list.add("", someOf(item))
		}
	})
	return results
}

// anyOf is Python's any and JavaScript's some.
func anyOf(c *call) value {
	results := forEach(c)
	if results.kind != listKind || len(results.list.items) == 0 {
		return value{}
	}
	none := yes
	for _, v := range results.list.items {
		none = both(none, v.holds().not())
	}
	return boolean(none.not())
}

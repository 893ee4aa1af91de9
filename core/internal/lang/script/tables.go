package script

// This file holds the functions on tables. Those on lists are in collections.go.

// keysOf is what JavaScript's "for (k in table)" sees.
func (m *machine) keysOf(table value) value {
	if table.kind != environmentKind && !table.isTable() {
		return value{}
	}
	return m.apply(fields, "keys", table)
}

// fields is the keys, the values or the pairs of a table.
func fields(c *call) value {
	table := c.arg(0)
	if table.kind == environmentKind {
		table = c.variables()
	}
	if table.kind != listKind {
		if c.name == "keys" {
			return value{}
		}
		return c.derived(table)
	}
	all := listOf()
	for i, item := range table.list.items {
		key := text(table.list.key(i))
		if key.text == "" {
			key = value{}
		}
		switch c.name {
		case "keys":
			item = key
		case "values":
		default:
			item = listOf(key, item)
		}
		all.list.add("", item)
	}
	return all
}

// members is what Python's list() makes: of the environment, only its names.
func members(c *call) value {
	if c.arg(0).kind == environmentKind {
		return value{}
	}
	if c.arg(0).isTable() {
		return c.keysOf(c.arg(0))
	}
	return c.arg(0)
}

// eachKey is Ruby's each_key.
func eachKey(c *call) value {
	c.given = append([]value{c.keysOf(c.arg(0))}, c.afterFirst()...)
	return forEach(c)
}

// newTable is Python's dict and its kind, whose fields may be given by name.
func newTable(c *call) value {
	if len(c.given) > 0 && !c.arg(0).isTable() {
		return c.arg(0)
	}
	table := listOf()
	c.mergeInto(table.list, 0)
	return table
}

// update is a table's method, whose name many other objects have too.
func update(c *call) value {
	if c.arg(0).kind != listKind {
		return unknownMethod(c)
	}
	return merge(c)
}

// merge is Object.assign.
func merge(c *call) value {
	if into := c.arg(0); into.kind == listKind {
		c.mergeInto(into.list, 1)
	}
	return c.arg(0)
}

// mergeInto gives a table the named arguments, and the fields of those from a position on.
func (c *call) mergeInto(table *list, from int) {
	sources := c.args.after(from - 1)
	for i, source := range sources.items {
		switch key := sources.key(i); {
		case key != "":
			c.setField(table, key, source)
		case source.kind == listKind:
			for j, field := range source.list.items {
				c.setField(table, source.list.key(j), field)
			}
		default: // What is not known may replace any of the fields.
			for j := range table.items {
				table.items[j].uncertain = true
			}
			table.add("", source)
		}
	}
}

// setField changes a field in a way that a branch can take back. Without a key, it adds an item.
func (m *machine) setField(table *list, key string, v value) {
	if key == "" {
		table.add("", v)
		return
	}
	v.uncertain = v.uncertain || m.openBranches > 0
	m.set(slot{table: table, name: key}, v)
}

package script

import (
	"cmp"
	"strings"

	"safety-net/core/internal/ascii"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// call is one use of a library function. A method's receiver is its first argument.
type call struct {
	*machine
	name    string // without its module
	args    *list
	given   []value // the arguments that have only a position
	written string
	client  *client // that the call is made on, if any
}

// perform runs a library's function, once for each way that its arguments may be.
func (m *machine) perform(do action, name string, args *list, site span) value {
	return m.eachWay(args.items, func(items []value) value {
		return m.performOnce(do, name, &list{items: items, keys: args.keys}, site)
	})
}

func (m *machine) performOnce(do action, name string, args *list, site span) value {
	if m.skipping {
		return value{}
	}
	end := min(int(site.end), len(m.source))
	written := cmp.Or(m.source[min(int(site.start), end):end], name)
	return do(&call{machine: m, name: name, args: args, given: args.positional(), written: written})
}

// call calls a value: one of the program's functions or classes, or a library's.
func (m *machine) call(callee value, args *list, site span) value {
	return m.eachWayOf(callee, func(callee value) value { return m.callOne(callee, args, site) })
}

func (m *machine) callOne(callee value, args *list, site span) value {
	switch {
	case m.skipping:
		return value{}
	case callee.kind == functionKind:
		return m.callFunction(callee.fn, args, site)
	case callee.kind == classKind:
		return m.construct(callee.list.class, args)
	case callee.kind == sdkKind:
		return m.callMethod(callee, callee.text, args, site)
	case callee.kind == rowsKind: // knex("users")
		if len(args.items) > 0 && args.items[0].kind == textKind {
			return rowsIn(callee, args.items[0].text, false)
		}
		return callee
	case callee.kind == moduleKind:
		return m.callModule(callee, args, site)
	case callee.kind == symbolKind && callee.text == "super":
		if m.family != python {
			m.callInherited("", args)
		}
		return callee
	case callee.kind != symbolKind:
		return m.perform(through(callee.client, unknownCall), "", args, site)
	}
	full := callee.text
	if m.family == javaScript {
		full = strings.TrimSuffix(full, "Sync")
	}
	dot := strings.LastIndexByte(full, '.')
	if do := m.lookup(full); do != nil {
		return m.perform(through(callee.client, do), full[dot+1:], args, site)
	}
	if dot > 0 {
		return m.callMethod(value{client: callee.client}, full[dot+1:], args, site)
	}
	return m.perform(through(callee.client, unknownCall), full, args, site)
}

func (m *machine) callFunction(fn *function, args *list, site span) value {
	// A project's own client for its database is often too deep to follow, so its name counts too.
	if fn.module != m.module && word.In(fn.name, queryMethods+" "+wipeMethods) {
		m.callByName(value{}, fn.name, args, site)
	}
	return m.invoke(fn, args)
}

// callMethod calls receiver.name(args).
func (m *machine) callMethod(receiver value, name string, args *list, site span) value {
	return m.eachWayOf(receiver, func(receiver value) value { return m.callMethodOfOne(receiver, name, args, site) })
}

func (m *machine) callMethodOfOne(receiver value, name string, args *list, site span) value {
	switch {
	case m.skipping:
		return value{}
	case name == "then":
	case receiver.kind == symbolKind && receiver.text == "super":
		return m.callInherited(name, args)
	case receiver.kind == symbolKind:
		callee := m.member(receiver, name)
		if callee.kind == rowsKind { // db.query(…) is a call, and User.query a table
			break
		}
		if callee.kind != symbolKind {
			return callee
		}
		return m.call(callee, args, site)
	case receiver.kind == moduleKind:
		if callee := m.member(receiver, name); callee.callable() {
			return m.callMember(receiver, name, callee, args, site)
		}
		receiver = value{}
	case receiver.kind == classKind && name == "new", receiver.kind == functionKind && name == "call":
		return m.call(receiver, args, site)
	}
	if field, _ := receiver.field(name); field.callable() {
		return m.callMember(receiver, name, field, args, site)
	}
	return m.callByName(receiver, name, args, site)
}

// callMember calls what a receiver holds under a name.
func (m *machine) callMember(receiver value, name string, callee value, args *list, site span) value {
	if callee.kind == functionKind {
		callee.fn.name = cmp.Or(callee.fn.name, name)
		if m.family == javaScript && (receiver.kind != moduleKind || callee.fn.self == nil) {
			callee = boundTo(receiver, callee)
		}
	}
	return m.call(callee, args, site)
}

// callByName runs one of the library's methods, whatever the type of its receiver.
func (m *machine) callByName(receiver value, name string, args *list, site span) value {
	all := listOf(receiver).list
	all.extend(args)
	do := m.lookup("." + name)
	switch {
	case name == "send" && len(args.items) > 0 && args.items[0].kind == requestKind:
		do = sendRequest
	case receiver.kind == sdkKind && !word.In(name, "then catch finally"):
		do = callSDK
	case receiver.kind == rowsKind && word.In(name, emptyingMethods+" "+keepingMethods):
		do = onRows
	case receiver.kind == rowsKind && name != "then":
		all.items[0] = value{} // it may filter them
	}
	if do == nil && m.family != python && m.family != javaScript {
		do = m.lookup(".=" + name)
	}
	if do == nil {
		do = unknownMethod
	}
	do = through(receiver.client, do)
	if receiver.kind == listKind && name != "join" { // A list holds its items with all their alternatives.
		return m.performOnce(do, name, all, site)
	}
	return m.perform(do, name, all, site)
}

// unknownCall uses its arguments without passing them on, as a client uses a token.
func unknownCall(c *call) value {
	c.mayChangeLists()
	result := value{client: cmp.Or(c.client, c.clientOfUnknownCall())}
	c.callBack(c.name, c.args, result)
	// read, read_csv or readConfig, but not reader or readlink.
	if rest, ok := strings.CutPrefix(c.name, "read"); ok && ascii.At(rest, 0) < 'a' && !strings.Contains(rest, "Dir") {
		for _, arg := range c.given {
			if arg.kind == textKind && arg.known() && !strings.ContainsAny(arg.text, "\n:") {
				return c.derived(text(c.step().Read(arg.text)))
			}
		}
	}
	return result
}

func unknownMethod(c *call) value {
	c.mayChangeLists()
	receiver := c.arg(0)
	if receiver.kind == unknownKind && receiver.text == "" {
		return unknownCall(c)
	}
	if result := c.callBack(c.name, c.args, c.derived(receiver).carrying(c.client)); c.name == "then" {
		return result
	}
	if receiver.kind == connectionKind {
		return receiver
	}
	if receiver.kind == fileKind {
		return value{}
	}
	return c.derived(receiver)
}

// mayChangeLists notes that a call which is not known may change the lists that it is given.
func (c *call) mayChangeLists() {
	for _, arg := range c.given {
		if arg.kind == listKind {
			arg.list.exact = false
		}
	}
}

func (c *call) step() trace.Process { return c.machine.step(c.written) }

// arg is the argument at a position, or else the one with one of the names.
func (c *call) arg(i int, names ...string) value {
	if i < len(c.given) {
		return c.given[i]
	}
	for _, name := range names {
		if v, ok := c.args.get(name); ok {
			return v
		}
	}
	return value{kind: noneKind}
}

func (c *call) word(i int) string { return c.arg(i).word() }

// path is an argument that names a file.
func (c *call) path(i int) string {
	names := []string{"path", "file", "filename", "name", "src", "top"}
	if i > 0 {
		names = []string{"dst", "target"}
	}
	return c.pathWord(c.arg(i, names...))
}

func (c *call) pathWord(v value) string {
	if v.kind == listKind || v.kind == numberKind {
		return word.Given
	}
	return withoutScheme(c.afterFilter(v).word())
}

// option finds a named argument, or a field of a table that is an argument.
func (c *call) option(names string) (value, bool) {
	for name := range strings.SplitSeq(names, " ") {
		if v, ok := c.args.get(name); ok {
			return v, true
		}
		for _, arg := range c.given {
			if arg.kind == listKind {
				if v, ok := arg.list.get(name); ok {
					return v, true
				}
			}
		}
	}
	return value{}, false
}

func (c *call) isOn(names string) bool {
	v, ok := c.option(names)
	return ok && v.holds() != no
}

// flat is the positional arguments with lists opened, and without options and callbacks.
func (c *call) flat() []value {
	var all []value
	for _, arg := range c.given {
		switch {
		case arg.kind == functionKind || arg.isTable():
		case arg.kind == listKind:
			all = append(all, arg.list.items...)
		default:
			all = append(all, arg)
		}
	}
	return all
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

func nothing(*call) value  { return value{} }
func same(c *call) value   { return c.arg(0) }
func opaque(c *call) value { return c.derived(c.args.items...) }

func exit(c *call) value {
	if c.arg(0).kind == textKind {
		c.step().ShowAgent(c.word(0))
	}
	c.leave(exiting)
	return value{}
}

// operands is [call.flat] without the receiver of a method.
func (c *call) operands() []value {
	rest := call{given: c.given[min(1, len(c.given)):]}
	return rest.flat()
}

package script

import (
	"cmp"
	"strings"

	"safety-net/core/support/word"
)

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
	c := &call{machine: m, name: name, args: args, given: args.positional(), written: written}
	c.followOpenSecrets()
	return do(c)
}

// apply runs an action that is not written as a call, such as a property or a constant.
func (m *machine) apply(do action, name string, given ...value) value {
	return do(&call{machine: m, name: name, args: &list{items: given}, given: given})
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
	case callee.kind == partialKind:
		return m.callPartial(callee.list, args, site)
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
	case m.emptiesModel(receiver, name, args):
		return m.perform(through(m.defaultClient, dropTable), name, listOf(receiver).list, site)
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
	case receiver.kind == processKind:
		do = callProcess
	case receiver.client != nil && receiver.client.tool == "redis-cli" && word.In(name, keyMethods):
		do = onKeys
	case receiver.kind == rowsKind && word.In(name, emptyingMethods+" "+keepingMethods):
		do = onRows
	case receiver.kind == rowsKind && name != "then":
		all.items[0] = value{} // The method may filter the rows.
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

package interpreter

import (
	"slices"
	"strings"

	"safety-net/core/word"
)

// function is one that the program defines.
type function struct {
	parameters tokens
	body       tokens
	scope      *scope
	source     string
	expression bool // the body is one expression
	block      bool // it is written after a call, as in Perl's map
	class      bool // calling it makes an instance

	calls  int
	active bool
}

const maxFunctions = 4096

func (m *machine) function(parameters, body tokens, expression bool) value {
	return value{kind: functionKind, fn: &function{parameters: parameters, body: body, scope: m.scope, source: m.source, expression: expression}}
}

// hoist defines the functions of a block, which may be called above their definitions.
func (m *machine) hoist(ts tokens) {
	for m.family != python && m.family != ruby && len(ts) > 0 {
		if t := ts.peek(); t.kind == nameToken && (t.text == "function" || t.text == "sub") && ts.rest().peek().kind == nameToken {
			m.definition(&ts)
		} else {
			ts.next()
		}
	}
}

// definition reads a function from its keyword on.
func (m *machine) definition(ts *tokens) value {
	ts.next()
	ts.accept("*")
	var name token
	for ts.peek().kind == nameToken && (name.text == "" || name.text == "self") {
		name, _ = ts.next()
		ts.accept(".")
	}
	var parameters tokens
	if m.family == ruby && ts.peek().kind != parens {
		parameters = m.header(ts)
	} else if ts.within(func(t token) bool { return t.kind == parens || isBody(t) }) && ts.peek().kind == parens {
		_, parameters = ts.next()
	}
	if !ts.within(isBody) {
		return value{}
	}
	_, body := ts.next()
	if known, _ := m.scope.find(name.text); known.fn != nil && len(body) > 0 && len(known.fn.body) > 0 && &known.fn.body[0] == &body[0] {
		return known // it was hoisted
	}
	v := m.function(parameters, body, false)
	m.declare(name.text, v)
	return v
}

func (m *machine) declare(name string, v value) {
	if name == "" || m.skipping {
		return
	}
	if len(m.functions) < maxFunctions {
		m.functions = append(m.functions, v.fn)
	}
	if m.inClass {
		m.members[name] = v.fn
	}
	if !m.inClass || m.family == ruby {
		m.define(name, v)
	}
}

// class defines a class. All instances of all classes share their fields and
// methods, which is close enough for the one or two that a script has.
func (m *machine) class(ts *tokens) value {
	ts.next()
	name := ts.peek()
	if !ts.within(isBody) {
		return value{}
	}
	_, body := ts.next()
	if m.skipping {
		return value{}
	}
	inClass := m.inClass
	m.inClass = true
	if m.family == javaScript {
		for len(body) > 0 {
			if member, v, ok := m.method(&body); ok {
				m.declare(member, v)
			} else {
				body.next()
			}
		}
	} else {
		m.block(body)
	}
	m.inClass = inClass
	constructor := function{scope: m.scope}
	for member := range strings.FieldsSeq("__init__ constructor initialize __construct") {
		if fn := m.members[member]; fn != nil {
			constructor = *fn
			delete(m.members, member)
		}
	}
	constructor.class = true
	v := value{kind: functionKind, fn: &constructor}
	m.define(name.text, v)
	return v
}

// method reads JavaScript's "name(parameters) { body }".
func (m *machine) method(ts *tokens) (string, value, bool) {
	ahead := *ts
	name, _ := ahead.next()
	group, parameters := ahead.next()
	if name.kind != nameToken || name.text == "function" || group.kind != parens || !isBody(ahead.peek()) && (!ahead.peek().is(":") || !ahead.within(isBody)) {
		return "", value{}, false
	}
	_, body := ahead.next()
	*ts = ahead
	return name.text, m.function(parameters, body, false), true
}

// lambda reads the body of a function whose parameters have been read.
func (m *machine) lambda(parameters tokens, ts *tokens) value {
	if m.family != python && isBody(ts.peek()) {
		_, body := ts.next()
		return m.function(parameters, body, false)
	}
	all := *ts
	m.branch(no, func() { m.expression(ts, 0) })
	return m.function(parameters, all[:len(all)-len(*ts)], true)
}

// blockArgument reads Ruby's "{ |x| … }" or Perl's "{ … }".
func (m *machine) blockArgument(ts *tokens) value {
	_, body := ts.next()
	var parameters tokens
	if body.accept("|") {
		parameters = body.before("|")
		body.next()
	}
	v := m.function(parameters, body, false)
	v.fn.block = true
	return v
}

// invoke runs a function. Without a list, its arguments are unknown.
func (m *machine) invoke(fn *function, args *list) (result value) {
	const blindCalls = 2 // more would only repeat the effects
	informed := args != nil && slices.ContainsFunc(args.items, value.telling)
	if fn.class {
		result = m.self
	}
	if m.skipping || fn.active || fn.calls > 0 && (!informed && fn.calls >= blindCalls && len(fn.body) > 64 || !m.mayRepeat(fn.body)) {
		return result
	}
	fn.calls++
	outer, source, pending, inClass := m.scope, m.source, m.result, m.inClass
	m.scope, m.source, m.result, m.inClass, fn.active = &scope{parent: fn.scope}, fn.source, value{}, false, true
	m.pass(fn, args)
	if fn.expression {
		m.result = m.sequence(fn.body)
	} else if last := m.block(fn.body); m.flow == running && (m.family == ruby || m.family == perl) {
		m.result = last
	}
	if !fn.class {
		result = m.result
	}
	if m.flow != exiting {
		m.flow = running
	}
	m.scope, m.source, m.result, m.inClass, fn.active = outer, source, pending, inClass, false
	return result
}

// pass gives parameters their arguments.
func (m *machine) pass(fn *function, args *list) {
	parameters := fn.parameters
	var given []value
	if args != nil {
		given = positional(args)
	}
	if m.family == perl {
		// @_ and $_ share a name here, and a block has only the latter.
		if len(given) == 1 && fn.block {
			m.define("$_", given[0])
		} else {
			m.define("$_", listOf(given...))
		}
	} else if len(parameters) == 0 && len(given) > 0 && m.family == ruby {
		m.define("_1", given[0])
		m.define("it", given[0])
	}
	for len(parameters) > 0 {
		parameter := parameters.before(",")
		parameters.next()
		for m.family == php && len(parameter) > 1 && !strings.HasPrefix(parameter.peek().text, "$") {
			parameter.next() // a type
		}
		if m.family == python && parameter.peek().is("self cls") {
			continue
		}
		gathers := parameter.accept("* ** ...")
		target, v, found := parameter, value{}, false
		if args != nil && target.peek().kind == nameToken {
			v, found = args.get(target.peek().text)
		}
		switch parameter.before("="); {
		case found || args == nil:
		case gathers:
			v, given = listOf(given...), nil
		case len(given) > 0:
			v, given = given[0], given[1:]
		case parameter.accept("="):
			v = m.sequence(parameter)
		}
		m.bind(target, v, m.define)
	}
}

func positional(args *list) []value {
	var given []value
	for i, key := range args.keys {
		if key == "" {
			given = append(given, args.items[i])
		}
	}
	return given
}

// bind gives a value to the name or the pattern that target starts with.
func (m *machine) bind(target tokens, v value, set func(string, value)) {
	t, inside := target.next()
	switch {
	case m.skipping:
	case t.kind == nameToken && t.text != "":
		set(t.text, v)
	case t.kind == parens || t.kind == brackets:
		m.deeper(func() { m.unpack(inside, v, set) })
	case t.kind == braces:
		for len(inside) > 0 {
			field := inside.before(",")
			inside.next()
			name := field
			key, _ := field.next()
			if field.accept(": as") {
				name = field
			}
			m.deeper(func() { m.bind(name, m.member(v, key.text), set) })
		}
	}
}

// bindAll is bind for targets that may be several, without brackets.
func (m *machine) bindAll(targets tokens, v value, set func(string, value)) {
	if targets.rest().peek().is(",") {
		m.unpack(targets, v, set)
	} else {
		m.bind(targets, v, set)
	}
}

func (m *machine) unpack(targets tokens, v value, set func(string, value)) {
	for i := 0; len(targets) > 0; i++ {
		target := targets.before(",")
		targets.next()
		item := m.index(v, number(i))
		switch {
		case target.accept("* ..."):
			item = m.slice(v, number(i), value{kind: noneKind})
		case v.kind != listKind && i > 0: // of a name and its value, only the second is secret
			item = m.derived(v)
		case v.kind != listKind && m.family == perl:
			item = v
		}
		m.bind(target, item, set)
	}
}

// callBack runs the functions that are handed to a call which is not known.
func (m *machine) callBack(name string, args *list, with value) (result value) {
	const prompt = "then finally setTimeout setImmediate setInterval nextTick Promise Thread Process register submit run on once " +
		"at_exit new start tap times each each_line forEach map"
	holds := unlikely
	if word.In(name, prompt) {
		holds = plain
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
		if arg.kind == symbolKind && m.lookup(arg.text) != nil || arg.kind == functionKind && !arg.fn.class {
			m.branch(holds, func() {
				m.deeper(func() { result = m.call(arg, listOf(slices.Clone(given)...).list, token{}, token{}) })
			})
		}
	}
	return result
}

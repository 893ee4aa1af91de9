package script

import (
	"cmp"
	"slices"

	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// function is one that the program defines.
type function struct {
	name       string
	parameters tokens
	body       tokens
	expression bool // the body is one expression
	property   bool // taking it from an instance calls it
	block      bool // it is written after a call, as in Perl's map

	module *module
	source string
	scope  *scope
	self   *value // what a method was last taken from

	calls  int
	active bool
}

const maxFunctions = 4096

func (m *machine) function(parameters, body tokens, expression bool) value {
	return value{kind: functionKind, fn: &function{
		parameters: parameters, body: body, expression: expression, module: m.module, source: m.source, scope: m.scope,
	}}
}

// hoist defines the functions of a block, which may be called above their definitions.
func (m *machine) hoist(ts tokens) {
	for m.family != python && m.family != ruby && m.defining == nil && len(ts) > 0 {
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
	if v.fn.name = name; m.module == m.imports.main && len(m.functions) < maxFunctions {
		m.functions = append(m.functions, v.fn)
	}
	if m.applyDecorators(v.fn); m.defining == nil {
		m.define(name, v)
	} else {
		v.fn.self, m.defining.methods[name] = &m.defining.latest, v.fn
	}
}

// lambda reads the body of a function whose parameters have been read.
func (m *machine) lambda(parameters tokens, ts *tokens) value {
	if m.family != python && isBody(ts.peek()) {
		_, body := ts.next()
		return m.function(parameters, body, false)
	}
	all := *ts
	m.under(no, func() { m.expression(ts, 0) })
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
	const blindCalls, shortBody = 2, 64 // more calls would only repeat the effects
	withoutFacts := args == nil || !slices.ContainsFunc(args.items, value.matters)
	if m.skipping || fn.active || withoutFacts && fn.calls >= blindCalls && len(fn.body) > shortBody || fn.calls > 0 && !m.mayRepeat(fn.body) {
		return result
	}
	fn.calls++
	fn.active = true
	inner := frame{module: fn.module, source: fn.source, scope: &scope{parent: fn.scope, openedIn: m.overwritten}, self: *cmp.Or(fn.self, &m.self)}
	m.enter(inner, func() {
		if m.pass(fn, args); fn.expression {
			m.result = m.sequence(fn.body)
		} else if last := m.block(fn.body); m.flow == running && (m.family == ruby || m.family == perl) {
			m.addResult(last)
		}
		result = m.result
	})
	if fn.active = false; m.flow != exiting {
		m.flow = running
	}
	return result
}

// enter runs f in another frame. Code that is stored in a file is judged as a
// script, whoever calls it.
func (m *machine) enter(inner frame, f func()) {
	outer := m.position
	if m.frame = inner; inner.module == outer.module || !inner.module.stored {
		f()
		m.frame = outer.frame
		return
	}
	m.imports.leaving(outer.module)
	end := outer // where a limit on the work of scripts leaves the machine
	outer.p.FromFile(inner.module.file, 0, func(p trace.Process) {
		m.p = p
		f()
		end = m.position
	})
	m.position = end
	if m.frame, m.p = outer.frame, outer.p; end.p.Dir() != outer.p.Dir() {
		m.p = m.p.In(end.p.Dir())
	}
}

// callBack runs the functions that are handed to a call which is not known.
func (m *machine) callBack(name string, args *list, with value) (result value) {
	const prompt = "then finally setTimeout setImmediate setInterval nextTick Promise Thread Process register submit run " +
		"at_exit new start tap times each each_line forEach map"
	// Other events wait for a user or a peer.
	const usualEvents = "data line end finish close exit beforeExit open connect connected ready listening response"
	isUsual := func(event value) bool { return event.known() && word.In(event.text, usualEvents) }
	holds := unlikely
	if word.In(name, prompt) || word.In(name, "on once") && slices.ContainsFunc(args.items, isUsual) {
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

func settled(c *call) value {
	if c.name == "then" && c.arg(1).kind == symbolKind {
		return c.call(c.arg(1), listOf(c.arg(0)).list, span{})
	}
	if c.name == "then" {
		return c.callBack(c.name, c.args, c.arg(0))
	}
	c.callBack(c.name, c.args, value{})
	return c.arg(0)
}

// partial is followed for a library's function that is given only options.
func partial(c *call) value {
	if len(c.given) == 1 && c.arg(0).kind == symbolKind {
		return c.arg(0)
	}
	return unknownCall(c)
}

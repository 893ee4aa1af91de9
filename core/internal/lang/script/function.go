package script

import (
	"cmp"
	"slices"

	"safety-net/core/internal/trace"
)

// function is one that the program defines.
type function struct {
	name       string
	parameters tokens
	body       tokens
	expression bool // The body is one expression.
	block      bool // It is written after a call, as in Perl's map.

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
	if m.family == python || m.family == ruby || m.defining != nil {
		return
	}
	for len(ts) > 0 {
		keyword := ts.peek()
		isKeyword := keyword.kind == nameToken && (keyword.text == "function" || keyword.text == "sub")
		if isKeyword && ts.rest().peek().kind == nameToken {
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
	if known, _ := m.scope.find(name.text); known.fn != nil && known.fn.body.startsAt(body) {
		return known // It was hoisted.
	}
	v := m.function(parameters, body, false)
	m.declare(name.text, v)
	return v
}

// declare gives a function its name, in the current scope or class.
func (m *machine) declare(name string, v value) {
	if name == "" || m.skipping {
		return
	}
	v.fn.name = name
	if m.module == m.imports.main && len(m.functions) < maxFunctions {
		m.functions = append(m.functions, v.fn)
	}
	m.noteCommand(v.fn)
	if m.defining == nil {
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
	if m.skipping || !m.mayInvoke(fn, args) {
		return result
	}
	fn.calls++
	fn.active = true
	locals := &scope{parent: fn.scope, openedIn: m.overwritten}
	inner := frame{module: fn.module, source: fn.source, scope: locals, self: *cmp.Or(fn.self, &m.self)}
	m.enter(inner, func() {
		m.pass(fn, args)
		if fn.expression {
			m.result = m.sequence(fn.body)
		} else {
			last := m.block(fn.body)
			if m.flow == running && (m.family == ruby || m.family == perl) { // These return their last value.
				m.addResult(last)
			}
		}
		result = m.result
	})
	fn.active = false
	if m.flow != exiting {
		m.flow = running
	}
	return result
}

// mayInvoke reports whether one more call of a function is worth tracing. A call from
// within itself, or yet another with nothing known of its arguments, would only repeat the effects.
func (m *machine) mayInvoke(fn *function, args *list) bool {
	const mostUnknownCalls, shortBody = 2, 64
	isUnknown := args == nil || !slices.ContainsFunc(args.items, value.matters)
	if fn.active || isUnknown && fn.calls >= mostUnknownCalls && len(fn.body) > shortBody {
		return false
	}
	return fn.calls == 0 || m.mayRepeat(fn.body)
}

// enter runs f in another frame. Code that is stored in a file is judged as a
// script, whoever calls it.
func (m *machine) enter(inner frame, f func()) {
	outer := m.position
	m.frame = inner
	if inner.module == outer.module || !inner.module.stored {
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
	m.frame, m.p = outer.frame, outer.p
	if end.p.Dir() != outer.p.Dir() {
		m.p = m.p.In(end.p.Dir())
	}
}

// addResult notes a value that the current function may return.
func (m *machine) addResult(v value) {
	v.uncertain = v.uncertain || m.openBranches > 0
	if m.result.uncertain {
		v = m.orElse(v, m.result)
	}
	m.result = v
}

// generate adds to what a generator gives.
func (m *machine) generate(item value) value {
	if !m.skipping && m.family != ruby { // Ruby's yield calls a block.
		if m.result.kind != listKind {
			m.result = listOf()
		}
		m.result.list.add("", m.afterFilter(item))
	}
	return value{}
}

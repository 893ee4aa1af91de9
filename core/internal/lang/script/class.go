package script

// class is one that the program defines, or a module of Ruby.
type class struct {
	base      *class
	methods   map[string]*function
	constants *scope
	latest    value // the instance for a method that no call was seen to reach
}

func newClass(base *class, constants *scope) value {
	c := &class{base: base, methods: map[string]*function{}, constants: constants}
	c.latest = value{kind: classKind, list: &list{class: c}}
	return c.latest
}

// class reads a class from its keyword on.
func (m *machine) class(ts *tokens) value {
	ts.next()
	name, header := ts.peek(), *ts
	if !ts.within(isBody) {
		return value{}
	}
	header = header[:len(header)-len(*ts)]
	_, body := ts.next()
	if m.skipping {
		return value{}
	}
	v, _ := m.scope.find(name.text)
	if v.kind != classKind || m.family != ruby { // Ruby can add to a class later.
		v = newClass(m.baseClass(header.rest()), &scope{parent: m.scope})
	}
	m.define(name.text, v)
	inside := frame{module: m.module, source: m.source, scope: v.list.class.constants, self: v, defining: v.list.class}
	m.enter(inside, func() {
		if m.family != javaScript {
			m.block(body)
			return
		}
		m.classMembers(body)
	})
	return v
}

// baseClass is the first of the program's classes that a header names.
func (m *machine) baseClass(header tokens) *class {
	for _, t := range header {
		if v, _ := m.scope.find(t.text); t.kind == nameToken && m.follow(v).kind == classKind {
			return m.follow(v).list.class
		}
	}
	return nil
}

// classMembers reads the methods and fields of a class in JavaScript.
func (m *machine) classMembers(body tokens) {
	for len(body) > 0 {
		if name, v, ok := m.method(&body); ok {
			m.declare(name, v)
			continue
		}
		field, _ := body.next()
		if field.kind == nameToken && body.accept("=") {
			m.define(field.text, m.expression(&body, 0))
		}
	}
}

// method reads JavaScript's "name(parameters) { body }".
func (m *machine) method(ts *tokens) (string, value, bool) {
	ahead := *ts
	name, _ := ahead.next()
	group, parameters := ahead.next()
	if name.kind != nameToken || name.text == "function" || group.kind != parens {
		return "", value{}, false
	}
	if ahead.peek().is(":") { // TypeScript gives the type of the result.
		ahead.within(isBody)
	}
	if !isBody(ahead.peek()) {
		return "", value{}, false
	}
	_, body := ahead.next()
	*ts = ahead
	return name.text, m.function(parameters, body, false), true
}

// classMember finds a method or a constant of an instance or a class.
func classMember(of value, name string) (value, bool) {
	const longestLine = 16 // of classes that inherit from each other
	for c, i := of.list.class, 0; c != nil && i < longestLine; c, i = c.base, i+1 {
		if fn := c.methods[name]; fn != nil {
			return boundTo(of, value{kind: functionKind, fn: fn}), true
		}
		if v, ok := c.constants.values[name]; ok {
			return v, true
		}
	}
	return value{}, false
}

// boundTo makes self the receiver of the method's next call.
func boundTo(self, method value) value {
	method.fn.self = &self
	return method
}

// construct makes an instance of a class.
func (m *machine) construct(of *class, args *list) value {
	instance := value{kind: instanceKind, list: &list{class: of}}
	of.latest = instance
	m.initialize(instance, args)
	return instance
}

// initialize runs the constructor. Without one, named arguments become fields, as in a data class.
func (m *machine) initialize(instance value, args *list) {
	if constructor, _ := classMember(instance, m.constructor); constructor.kind == functionKind {
		m.invoke(constructor.fn, args)
		return
	}
	for i, v := range args.items {
		if key := args.key(i); key != "" {
			instance.list.add(key, v)
		}
	}
}

// callInherited runs super.name(…), or super(…) if there is no name.
func (m *machine) callInherited(name string, args *list) value {
	own := m.self.list
	if own == nil || own.class == nil || own.class.base == nil {
		return value{}
	}
	// While it runs, the instance is one of the base class.
	derived := own.class
	own.class = derived.base
	defer func() { own.class = derived }()
	if name == "" {
		m.initialize(m.self, args)
	} else if method, _ := classMember(m.self, name); method.kind == functionKind {
		return m.invoke(method.fn, args)
	}
	return value{}
}

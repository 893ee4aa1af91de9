package powershell

import (
	"slices"
	"strconv"
	"strings"

	"safety-net/core/support/word"
)

// expression evaluates n for the way that is being traced.
func (s *session) expression(n *node) (v value) {
	switch n.kind {
	case literal, bareword:
		return text(n.text)
	case template:
		var pieces []string
		for _, part := range n.kids {
			pieces = append(pieces, s.expression(part).String())
		}
		return s.join(pieces, "")
	case variable:
		return s.get(n.text)
	case typeName:
		return value{{text: n.text, class: typeClass}}
	case array:
		for _, element := range n.kids {
			v = append(v, s.expression(element)...)
		}
		return v
	case hashtable:
		fields := map[string]value{}
		for i := 0; i < len(n.kids); i += 2 {
			fields[strings.ToLower(s.expression(n.kids[i]).String())] = s.inner(n.kids[i+1])
		}
		return value{object(fields)}
	case scriptBlock:
		return value{{text: n.text, block: n}}
	case unary:
		return s.unary(n)
	case cast:
		return s.cast(n.text, s.expression(n.kids[0]))
	case binary:
		v = s.expression(n.kids[0])
		for i := 1; i < len(n.kids); i += 2 {
			v = s.operate(n.kids[i].text, v, s.expression(n.kids[i+1]))
		}
		return v
	case postfix:
		return s.postfix(n.kids)
	}
	return s.inner(n)
}

// inner evaluates statements within an expression.
func (s *session) inner(n *node) value {
	source := s.source
	v := s.statement(n)
	s.source, s.ended = source, false
	if n.kind == group && len(n.kids) == 1 && n.kids[0].kind == assignment && n.kids[0].kids[0].kind == variable {
		return s.expression(n.kids[0].kids[0])
	}
	if n.kind == group && n.text == "@" {
		return listed(s.pick(n, v))
	}
	return s.pick(n, v)
}

// listed marks a value as an array, even if it has one item.
func listed(v value) value {
	if len(v) == 1 {
		v = value{v[0]}
		v[0].listed = true
	}
	return v
}

// join concatenates text, and counts its length as work.
func (s *session) join(pieces []string, separator string) value {
	size := 0
	for _, piece := range pieces {
		size += len(piece) + len(separator)
	}
	s.base.Spend(size / 64)
	return text(strings.Join(pieces, separator))
}

// derive is an unknown value computed from others.
func (s *session) derive(from ...value) value {
	return text(s.base.DerivedFrom(slices.Concat(from...).String()))
}

func (s *session) postfix(chain []*node) value {
	v := s.expression(chain[0])
	for _, n := range chain[1:] {
		s.base.Spend(1 + len(v)/4)
		first := s.expression(n.kids[0])
		switch name := strings.ToLower(first.String()); {
		case n.kind == index:
			v = s.subscript(n, v, first)
		case n.kind == method:
			var args []value
			for _, arg := range n.kids[1:] {
				args = append(args, s.expression(arg))
			}
			if owner := chain[0]; owner.kind == variable && n == chain[1] && word.In(name, "add addrange") {
				s.set(owner.text, slices.Concat(v, slices.Concat(args...)))
			}
			v = s.method(v, name, args)
		case word.In(name, "count length"):
			v = number()
		default:
			var all value
			for _, it := range v {
				all = append(all, s.property(it, name)...)
			}
			v = s.pick(n, all)
		}
	}
	return v
}

func (s *session) subscript(n *node, v, at value) value {
	position, err := strconv.Atoi(at.String())
	switch {
	case len(v) == 1 && v[0].fields != nil:
		return s.property(v[0], at.String())
	case err == nil && len(v) > 1 && position < len(v) && position >= -len(v):
		return value{v[(position+len(v))%len(v)]}
	case len(v) == 1 && !word.Known(v[0].text):
		return s.narrow(v, selection{narrows: true})
	}
	choices := make([]value, len(v))
	for i := range v {
		choices[i] = v[i : i+1]
	}
	return s.pick(n, oneOf(choices...))
}

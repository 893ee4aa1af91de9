package script

import (
	"slices"
	"strings"

	"safety-net/core/support/word"
)

// loop runs a for statement, in any of the languages' spellings.
func (m *machine) loop(ts *tokens) {
	ts.next()
	ts.accept("await my our")
	targets := tokens{{kind: nameToken, text: "$_"}}
	if m.family == perl && ts.peek().kind == nameToken {
		targets = (*ts)[:1]
		ts.next()
	}
	header := m.header(ts)
	body := m.body(ts)
	var over value
	first := header.before("in of as")
	switch {
	case header.peek().kind == separatorToken:
		m.block(first)
		for len(first) > 0 && first.peek().kind == nameToken {
			name, _ := first.next()
			m.define(name.text, value{}) // A counter does not stay at its first value.
		}
	case header.accept("as"):
		over, targets = m.sequence(first), header
		header.before("=>")
		if header.accept("=>") {
			targets = header
		}
	case header.peek().is("in") && (m.family == javaScript || m.family == awk):
		over, targets = m.keysOf(m.sequence(header.rest())), first
	case header.accept("in of"):
		over, targets = m.sequence(header), first
	default:
		over = m.sequence(first)
	}
	targets.accept("const let var")
	m.each(over, body, func(item value) {
		m.bindAll(targets, item, m.define)
		m.block(body)
	})
}

// whileLoop traces the body once, for a turn that stands for all of them.
func (m *machine) whileLoop(ts *tokens) {
	ts.next()
	header := m.header(ts)
	if m.family == perl && header.peek().is("readline") {
		m.define("$_", m.sequence(header))
	} else {
		m.block(header)
	}
	body := m.body(ts)
	m.each(value{}, body, func(value) { m.block(body) })
}

// each calls turn, which runs body, for the elements of a value.
func (m *machine) each(over value, body tokens, turn func(item value)) {
	if m.skipping {
		return
	}
	m.markLoopVariables(body)
	m.eachWayOf(over, func(over value) value {
		wasFiltered := m.filtered
		for i, item := range m.elements(over) {
			if i > 0 && !m.mayRepeat(body) {
				break
			}
			// A new listing of a folder starts out with all of its files.
			m.filtered = wasFiltered && !strings.Contains(item.text, word.Every)
			if over.kind == listKind && len(over.list.items) > 0 {
				m.under(unfiltered, func() { turn(item) })
			} else { // There may be no turn at all.
				m.branch(unfiltered, func() { turn(item) })
			}
		}
		m.filtered = wasFiltered
		return value{}
	})
}

// markLoopVariables makes the variables that a loop changes uncertain. A turn that is
// traced stands for later ones too, in which a flag or a counter has moved on.
func (m *machine) markLoopVariables(body tokens) {
	m.p.Spend(len(body) / 256)
	for i := 1; i < len(body); i++ {
		if body[i-1].kind != nameToken || !body[i].assigns() {
			continue
		}
		if v, owner := m.scope.find(body[i-1].text); owner != nil {
			v.uncertain = true
			owner.define(body[i-1].text, v)
		}
	}
}

// elements is what a loop over v sees.
func (m *machine) elements(v value) []value {
	switch {
	case v.isTable() && m.family == python:
		return texts(v.list.keys).list.items
	case v.kind == listKind && len(v.list.items) > 0 && !slices.ContainsFunc(v.list.items, value.matters):
		return []value{{}} // One turn shows all that the others would.
	case v.kind == listKind && len(v.list.items) > 0:
		return slices.Clone(v.list.items)
	case v.kind == listKind && v.list.exact:
		return nil
	case v.kind == environmentKind && m.family == python:
		return m.elements(m.variables())
	case v.kind == fileKind:
		return []value{m.linesOf(m.verbatim(m.p.HoleFor(v.text)))}
	case v.kind == textKind && (m.family == perl || listsPaths(v.text)):
		return []value{v}
	}
	return []value{m.linesOf(v)}
}

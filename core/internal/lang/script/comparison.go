package script

import (
	"slices"
	"strings"

	"safety-net/core/support/word"
)

func (m *machine) compare(left value, operator token, right value) condition {
	a, leftKnown := left.integer()
	b, rightKnown := right.integer()
	switch {
	case operator.is("== === != !== eq ne is"):
		return m.equal(left, right)
	case operator.is("in"):
		return m.contains(right, left, false)
	case leftKnown && rightKnown && !left.uncertain && !right.uncertain && operator.is("< > <= >="):
		holds := a < b && operator.is("< <=") || a > b && operator.is("> >=") || a == b && operator.is("<= >=")
		return conditionOf(holds)
	}
	return maybe
}

// equal compares two values. An unknown value is unlikely to be one particular text, unless
// something suggests it.
func (m *machine) equal(a, b value) condition {
	if !b.known() {
		a, b = b, a
	}
	switch {
	case m.testsProcess(a, b), a.uncertain || b.uncertain:
		return maybe
	case a.known() && b.known():
		return conditionOf(withoutScheme(a.text) == withoutScheme(b.text))
	case m.module != m.imports.main && b.text == m.module.file: // A module asks whether it is the program.
		return no
	case a.kind == noneKind && b.kind == noneKind:
		return yes
	case a.kind == noneKind && b.known() && b.text != "":
		return no
	case namesModule(a) && namesModule(b): // require.main === module
		return conditionOf(m.module == m.imports.main)
	case b.kind == textKind && b.known() && a.kind != textKind && !m.suggests(b.text):
		return unlikely
	}
	return maybe
}

func namesModule(v value) bool { return v.kind == symbolKind && word.In(v.text, "require.main module") }

// suggests reports whether there is reason to think that an unknown value may be this text.
func (m *machine) suggests(s string) bool {
	return slices.Contains(m.program.Args, s) || word.In(s, "linux Linux darwin Darwin posix") ||
		strings.HasPrefix(m.p.Input(), s+"\n")
}

// contains reports whether a list has a member. Unless it is complete, it may have more than was seen.
func (m *machine) contains(all, member value, complete bool) condition {
	if m.testsProcess(all, member) || m.testsProcess(member, all) {
		return maybe
	}
	if all.kind == textKind && all.known() && member.known() && !all.uncertain && !member.uncertain {
		return conditionOf(strings.Contains(all.text, member.text))
	}
	if all.kind != listKind || all.isTable() {
		return maybe
	}
	found := maybe
	if complete || all.list.exact && !all.uncertain {
		found = no
	}
	for _, item := range all.list.items {
		if holds := m.equal(item, member); holds == yes {
			return yes
		} else if holds != no && found != maybe {
			found = holds
		}
	}
	return found
}

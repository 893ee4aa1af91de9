package script

import (
	"slices"

	"safety-net/core/internal/secret"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// member is a field of a value.
func (m *machine) member(of value, name string) value {
	return m.eachWayOf(of, func(of value) value { return m.memberOfOne(of, name).carrying(of.client) })
}

func (m *machine) memberOfOne(of value, name string) value {
	switch {
	case m.skipping:
		return value{}
	case of.kind == symbolKind && word.In(name, "promises default posix"),
		of.kind == symbolKind && name == "sync" && m.lookup(of.text) != nil:
		return of // fs.promises.rm is fs.rm, and rimraf.sync is rimraf.
	case of.kind == rowsKind:
		return m.memberOfRows(of, name)
	case of.kind == processKind:
		return m.detailOfProcess(of, name)
	case of.kind == sdkKind:
		of.text = name
		return of
	case m.family == python && (name == "objects" || name == "query") && of.isModel():
		return value{kind: rowsKind}
	case of.kind == symbolKind && word.In(of.text, "globalThis global window builtins __builtins__ Kernel"):
		return m.named(name)
	case of.kind == symbolKind:
		return m.named(of.text + "." + name)
	case of.kind == environmentKind:
		return m.variable(name)
	case of.kind == moduleKind:
		return m.follow(m.imported(of, name))
	}
	if v, ok := of.field(name); ok {
		return v
	}
	if property := m.lookup(".=" + name); property != nil {
		return m.apply(property, name, of)
	}
	return m.part(of, name)
}

// field is what a table, an instance or a class holds under a name.
func (v value) field(name string) (value, bool) {
	if v.list == nil {
		return value{}, false
	}
	if found, ok := v.list.get(name); ok {
		return found, true
	}
	return classMember(v, name)
}

// index is of[key].
func (m *machine) index(of, key value) value {
	return m.eachWayOf(of, func(of value) value {
		return m.eachWayOf(key, func(key value) value { return m.indexOne(of, key).carrying(of.client) })
	})
}

// anyItem is the item of a list or a table under a key that is not known.
func (m *machine) anyItem(of value) (v value) {
	items := of.list.items
	if len(items) > 0 && !of.isTable() {
		v = items[len(items)-1]
	}
	for _, item := range items[:min(len(items), trace.MaxValues)] {
		v = m.orElse(v, item)
	}
	v.uncertain = true
	return someOf(v)
}

func (m *machine) indexOne(of, key value) value {
	i, isNumber := key.integer()
	switch {
	case of.kind == environmentKind && key.known():
		return m.variable(key.text)
	case (of.kind == symbolKind || of.kind == moduleKind || of.kind == processKind) && key.known() && !isNumber:
		return m.member(of, key.text)
	case of.kind == rowsKind && !isNumber && key.kind == textKind:
		return m.memberOfRows(of, key.text)
	case of.kind != listKind:
		return m.part(of, key.text)
	case !isNumber && key.known():
		v, found := of.list.get(key.text)
		if !found && m.holdsOpenSecret(of) { // Its keys may be names that are not known.
			return m.derived(of)
		}
		return v
	case !isNumber:
		return m.anyItem(of)
	case i < 0:
		i += len(of.list.items)
	}
	if i >= 0 && i < len(of.list.items) {
		return someOf(of.list.items[i])
	}
	if of.list.exact {
		return value{kind: noneKind}
	}
	return value{}
}

// slice is a part of a list or of text. An end that is none is left open.
func (m *machine) slice(of, from, to value) value {
	return m.eachWayOf(of, func(of value) value { return m.sliceOne(of, from, to) })
}

func (m *machine) sliceOne(of, from, to value) value {
	start, startKnown := from.integer()
	end, endKnown := to.integer()
	startKnown = startKnown || from.kind == noneKind
	size := len(of.text)
	if of.kind == listKind {
		size = len(of.list.items)
	}
	switch {
	case of.kind == listKind && slices.ContainsFunc(of.list.items, func(v value) bool { return listsPaths(v.text) }):
		return listOf(someOf(of.list.items[0]))
	case (of.kind == listKind || of.known()) && startKnown && (endKnown || to.kind == noneKind):
		if !endKnown {
			end = size
		}
		start = clampIndex(start, size)
		end = max(start, clampIndex(end, size))
		if of.kind != listKind {
			return text(word.Literal(of.text[start:end]))
		}
		part := listOf(slices.Clone(of.list.items[start:end])...)
		part.list.exact = of.list.exact
		return part
	case of.text == word.Credential && startKnown:
		// A few characters from either end tell keys apart, and give nothing away.
		if endKnown && end >= 0 && end-start <= secret.Glimpse || start < 0 && -start <= secret.Glimpse {
			return value{}
		}
	}
	return m.derived(of)
}

// clampIndex brings a position, which counts from the end if it is negative, within a size.
func clampIndex(i, size int) int {
	if i < 0 {
		i += size
	}
	return min(max(i, 0), size)
}

func attribute(c *call) value { return c.member(c.arg(0), c.word(1)) }

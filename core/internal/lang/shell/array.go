package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// keysOf lists the keys of an associative array, in the order of its items.
func (x *expander) keysOf(name string) (keys []string, associative bool) {
	v := x.settingOf(keysPrefix, name)
	return v.Items, v.Presence == trace.Set
}

// key is the text of an associative array's subscript, which the parser has
// read as arithmetic.
func (x *expander) key(index syntax.ArithmExpr) string {
	if w, ok := index.(*syntax.Word); ok {
		return x.text(w)
	}
	x.scan(index)
	return x.textOf(index)
}

// withElement is items with one of them set. Numbered elements close up, so
// one at an unknown or distant place is added at the end.
func (x *expander) withElement(name string, items []string, index syntax.ArithmExpr, text string) []string {
	at := -1
	if keys, associative := x.keysOf(name); associative {
		key := x.key(index)
		x.Spend(len(keys) / trace.BytesPerWork)
		if word.Known(key) {
			at = slices.Index(keys, key)
		}
		if at < 0 {
			x.set(keysPrefix+name, trace.List(append(slices.Clip(keys), key)))
		}
	} else if x.hasZshArrays() {
		if place, known := x.zshPlace(x.key(index), len(items)); known {
			at = place - 1
		}
	} else if number, known := x.number(index); known {
		at = number
	}
	if at < 0 || at >= len(items) {
		return append(items, text)
	}
	items[at] = text
	return items
}

// withElements is items and those in the parentheses of an assignment.
func (x *expander) withElements(name string, items []string, list *syntax.ArrayExpr) []string {
	if _, associative := x.keysOf(name); associative && len(items) == 0 {
		x.set(keysPrefix+name, emptyList)
	}
	for _, element := range list.Elems {
		if element.Index != nil {
			items = x.withElement(name, items, element.Index, x.assignedText(element.Value))
		} else {
			items = append(items, x.fieldsWith(atStart, []*syntax.Word{element.Value})...)
		}
	}
	return items
}

// subscript selects from an array. Spread is "@" or "*" when all of it is meant.
func (x *expander) subscript(v value, exp *syntax.ParamExp) (selected value, spread string) {
	index := exp.Param.Value
	if w, ok := exp.Index.(*syntax.Word); ok {
		index = w.Lit()
	}
	if index == "@" || index == "*" {
		return v, index
	}
	if exp.Index == nil || len(v.Items) == 0 {
		x.scan(exp.Index)
		return v, ""
	}
	at, known := x.position(x.referent(exp.Param.Value), exp.Index, len(v.Items))
	switch {
	case !known:
		return trace.Scalar(v.Items[x.ways.Choose(len(v.Items))]), ""
	case at >= 0 && at < len(v.Items):
		return trace.Scalar(v.Items[at]), ""
	case !word.Known(v.Items[len(v.Items)-1]):
		return trace.Scalar(word.Output), ""
	}
	return unsetValue, ""
}

// position is where a subscript points among count items.
func (x *expander) position(name string, index syntax.ArithmExpr, count int) (at int, known bool) {
	if keys, associative := x.keysOf(name); associative {
		key := x.key(index)
		x.Spend(len(keys) / trace.BytesPerWork)
		at = slices.Index(keys, key)
		mayBeAnUnknownKey := at < 0 && slices.ContainsFunc(keys, func(k string) bool { return !word.Known(k) })
		return at, len(keys) == count && word.Known(key) && !mayBeAnUnknownKey
	}
	at, known = x.number(index)
	if at < 0 {
		at += count
	}
	return at, known
}

// subscripts is ${!name[@]}.
func (x *expander) subscripts(name string) value {
	if keys, associative := x.keysOf(x.referent(name)); associative {
		return trace.List(keys)
	}
	return trace.Scalar(word.Name)
}

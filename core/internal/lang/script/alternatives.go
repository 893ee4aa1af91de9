package script

import (
	"slices"

	"safety-net/core/internal/trace"
)

// Several values.
//
// After `if a: d = "x" else: d = "y"`, d may be either. A value therefore has a main
// alternative, which is the one that was given last, and a list of the others. Most
// of the interpreter only passes values along and can ignore the list. Whatever
// computes with a value goes through [machine.eachWay], which repeats the
// computation for each alternative and joins the results.
//
// An alternative that a stored file's own branches add is marked as unlikely, and
// so is every step that uses it. The judge decides what that is worth.

// alternatives lists all that v may be, each without a list of its own.
func (v value) alternatives() []value {
	others := v.others
	v.others = nil
	if others == nil {
		return []value{v}
	}
	return append([]value{v}, *others...)
}

func sameAlternative(a, b value) bool {
	a.uncertain, b.uncertain = false, false
	return a == b
}

// A report that is built up in branches has as many long texts as it has paths. Past the
// first few alternatives, such a text is kept only as the secrets that it holds.
const longestAlternative, mostLongAlternatives = 1024, 3

// orElse is v where other is possible too.
func (m *machine) orElse(v, other value) value { return m.joinValues(v, other, m.p.File != "") }

func (m *machine) joinValues(v, other value, isUnlikely bool) value {
	if v == other {
		return v
	}
	v.uncertain = true
	kept := v.alternatives()
	var added []value
	for _, candidate := range other.alternatives() {
		// Beside a known client, even an unknown value matters: it may be another client.
		matters := candidate.matters() || v.client != nil
		if !matters || candidate.kind == noneKind || candidate.kind == booleanKind {
			continue
		}
		candidate.unlikely = candidate.unlikely || isUnlikely
		if len(candidate.text) > longestAlternative && len(kept)+len(added) > mostLongAlternatives {
			candidate = value{text: m.derived(candidate).text, unlikely: candidate.unlikely}
		}
		asLikely := candidate
		asLikely.unlikely = false
		if !slices.ContainsFunc(kept, func(k value) bool { return sameAlternative(k, asLikely) }) {
			candidate.uncertain = true
			added = append(added, candidate)
		}
	}
	if len(added) == 0 {
		return v
	}
	// What stands in for the values that no longer fit is as secret as they were.
	var overflow value
	if all := slices.Concat(kept[1:], added); len(all) > trace.MaxValues {
		overflow = m.derived(all[:len(all)-trace.MaxValues+1]...)
		overflow.unlikely = isUnlikely || all[0].unlikely
	}
	others := trace.JoinValues(kept[1:], added, sameAlternative, overflow)
	v.others = &others
	return v
}

// eachWayOf is [machine.eachWay] for one value, whose items are left as they are.
func (m *machine) eachWayOf(v value, compute func(value) value) value {
	if v.others == nil || m.skipping {
		return compute(v)
	}
	return m.tryWays(func(p *picker) func() value {
		picked := p.pick(v)
		return func() value { return compute(picked) }
	})
}

// eachWay computes a result for each combination of the alternatives of values.
// It looks one level into short lists, which may be a command's words or options.
func (m *machine) eachWay(values []value, compute func([]value) value) value {
	if m.skipping || !slices.ContainsFunc(values, hasAlternatives) {
		return compute(values)
	}
	return m.tryWays(func(p *picker) func() value {
		picked := make([]value, len(values))
		for i, v := range values {
			picked[i] = p.pickItems(p.pick(v))
		}
		return func() value { return compute(picked) }
	})
}

// longestCommand bounds the lists whose items are tried in every combination.
const longestCommand = 32

func hasAlternatives(v value) bool { return v.others != nil || itemsHaveAlternatives(v) }

func itemsHaveAlternatives(v value) bool {
	return v.kind == listKind && len(v.list.items) <= longestCommand &&
		slices.ContainsFunc(v.list.items, func(item value) bool { return item.others != nil })
}

// tryWays runs a computation for each way to pick its inputs. The function prepare
// picks them, and returns the computation. The main alternatives go last, so that
// the program carries on in the state that they leave.
func (m *machine) tryWays(prepare func(*picker) func() value) value {
	var results []value
	var areUnlikely []bool
	trace.EachWay(func(ways *trace.Ways) {
		if !m.mayTryWay() {
			return
		}
		p := picker{ways: ways}
		compute := prepare(&p)
		if !p.pickedOther {
			return
		}
		process, flow, wasUnlikely := m.p, m.flow, m.unlikely
		if p.unlikely {
			// Its output is reported as shown, and is not mixed into what a pipe carries.
			m.unlikely, m.p.Stdout = true, trace.Process.ShowAgent
		}
		results, areUnlikely = append(results, compute()), append(areUnlikely, p.unlikely)
		m.p, m.flow, m.unlikely = process, flow, wasUnlikely
	})
	result := prepare(&picker{})()
	for i, other := range results {
		result = m.joinValues(result, other, areUnlikely[i])
	}
	return result
}

// picker picks one alternative of each value. Without ways, it picks the main ones.
type picker struct {
	ways        *trace.Ways
	chosen      map[*[]value]int // A variable that is read twice has one value.
	pickedOther bool
	unlikely    bool
}

func (p *picker) pick(v value) value {
	others := v.others
	v.others = nil
	if others == nil || p.ways == nil {
		return v
	}
	at, ok := p.chosen[others]
	if !ok {
		if p.chosen == nil {
			p.chosen = map[*[]value]int{}
		}
		at = p.ways.Choose(1 + len(*others))
		p.chosen[others] = at
	}
	if at == 0 {
		return v
	}
	v = (*others)[at-1]
	p.pickedOther, p.unlikely = true, p.unlikely || v.unlikely
	v.unlikely = false
	return v
}

// pickItems picks within a copy of a list. The main way keeps the list itself,
// since the computation may change it.
func (p *picker) pickItems(v value) value {
	if p.ways == nil || !itemsHaveAlternatives(v) {
		return v
	}
	copied := list{keys: slices.Clone(v.list.keys), exact: v.list.exact}
	for _, item := range v.list.items {
		copied.items = append(copied.items, p.pick(item))
	}
	v.list = &copied
	return v
}

// withoutEmpty is v where it is known not to be empty text.
func withoutEmpty(v value) value {
	isEmpty := func(v value) bool { return v.kind == textKind && v.text == "" }
	others := slices.DeleteFunc(v.alternatives()[1:], isEmpty)
	if isEmpty(v) {
		v = value{uncertain: true}
	}
	v.others = nil
	if len(others) > 0 {
		v.others = &others
	}
	return v
}

package filter

import (
	"slices"
	"strings"

	"safety-net/core/internal/ascii"
	"safety-net/core/support/word"
)

// Query is a filter of jq or yq: paths, pipes, constructors, del, assignments to
// a path, and the common functions. Conditions are not worked out, so select keeps
// everything. What it prints has the right values, but not their layout.
type Query string

// step is a part of a query. It maps an input to its outputs. A step that is only
// a path gives the very nodes of its input, which is how del and "=" find them.
type step func(*node) []*node

type queryParser struct{ source }

// Run is the query as a [Filter].
func (q Query) Run(inputs []Text, _ *Guesses) Text {
	parser := queryParser{newSource(string(q), " \t\r\n")}
	query := parser.pipeline()
	if parser.peek() != 0 {
		giveUp()
	}
	var out Builder
	for _, input := range inputs {
		for _, document := range documentsOf(input) {
			for _, result := range query(document) {
				result.print(&out)
			}
		}
	}
	// A later filter must not count on a layout that is not the real one.
	return out.Text().blurred()
}

func identity(n *node) []*node { return []*node{n} }

// harmless is a step whose output tells nothing of any value.
func harmless(*node) []*node { return []*node{{}} }

func then(first, second step) step {
	return func(n *node) []*node {
		const maxResults = 100_000
		var results []*node
		for _, between := range first(n) {
			results = append(results, second(between)...)
			if len(results) > maxResults {
				giveUp()
			}
		}
		return results
	}
}

func both(first, second step) step {
	return func(n *node) []*node { return slices.Concat(first(n), second(n)) }
}

func collected(items step) step {
	return func(n *node) []*node { return []*node{{items: items(n)}} }
}

func (p *queryParser) pipeline() step {
	first := p.alternative()
	for p.accept(",") {
		first = both(first, p.alternative())
	}
	if p.accept("|") {
		return then(first, p.pipeline())
	}
	return first
}

func (p *queryParser) alternative() step {
	left := p.path()
	switch operator := p.acceptAny("== != <= >= < > and or // + |= ="); operator {
	case "":
		return left
	case "//", "+":
		return both(left, p.alternative())
	case "|=", "=":
		return assigning(left, p.alternative(), operator == "|=")
	}
	p.alternative()
	return harmless
}

// assigning gives each node at a path a new value, made from itself or from the whole input.
func assigning(path, value step, fromItself bool) step {
	return func(n *node) []*node {
		changed := n.clone()
		for _, target := range path(changed) {
			from := n
			if fromItself {
				from = target.clone()
			}
			*target = node{items: value(from)}
		}
		return []*node{changed}
	}
}

func (p *queryParser) path() step {
	current := p.term()
	for {
		switch {
		case p.accept("?"):
		case p.accept("["):
			current = then(current, p.index())
		case p.accept("."):
			current = then(current, p.member())
		default:
			return current
		}
	}
}

// member reads what follows a dot.
func (p *queryParser) member() step {
	var name string
	switch next := ascii.At(p.rest, 0); {
	case next == '"':
		p.take(1)
		name = p.quoted()
	case ascii.InName(next):
		name = p.name()
		for strings.HasPrefix(p.rest, "-") { // It is part of a name in yq.
			name += p.take(1) + p.name()
		}
	case next == '.':
		giveUp()
	default:
		return identity
	}
	return func(n *node) []*node { return n.member(name) }
}

// index reads what follows a square bracket. Any number is taken for all of them.
func (p *queryParser) index() step {
	chosen := (*node).children
	if p.peek() == '"' {
		chosen = p.member()
	} else if p.run("-0123456789") != "" {
		chosen = func(n *node) []*node { return n.clone().children() }
	}
	p.expect("]")
	return chosen
}

func (p *queryParser) term() step {
	switch p.acceptAny(`. ( [ { "`) {
	case ".":
		return p.member()
	case "(":
		return p.until(")")
	case "[":
		return collected(p.until("]"))
	case "{":
		return p.object()
	case `"`:
		return p.template()
	}
	return p.function(p.name())
}

func (p *queryParser) until(closing string) step {
	inner := p.pipeline()
	p.expect(closing)
	return inner
}

// template reads the rest of a string, with the values that it takes in.
func (p *queryParser) template() step {
	parts := step(harmless)
	for next := p.take(1); next != `"`; next = p.take(1) {
		if next == `\` && p.take(1) == "(" {
			parts = both(parts, p.until(")"))
		}
	}
	return parts
}

func (p *queryParser) object() step {
	var keys []string
	var values []step
	for ; !p.accept("}"); p.accept(",") {
		key := p.name()
		if key == "" {
			p.expect(`"`)
			key = p.quoted()
		}
		value := func(n *node) []*node { return n.member(key) }
		if p.accept(":") {
			value = p.alternative()
		}
		keys, values = append(keys, key), append(values, value)
	}
	return func(n *node) []*node {
		made := &node{}
		for i, value := range values {
			for _, item := range value(n) {
				made.keys, made.items = append(made.keys, keys[i]), append(made.items, item)
			}
		}
		return []*node{made}
	}
}

func (p *queryParser) function(name string) step {
	argument := step(identity)
	if p.accept("(") {
		argument = p.until(")")
	}
	switch {
	case name != "" && ascii.IsDigit(name[0]),
		word.In(name, "length type has not test contains startswith endswith any all true false null empty"):
		return harmless
	case word.In(name, "keys keys_unsorted paths leaf_paths"):
		return (*node).names
	case word.In(name, "select sort sort_by unique reverse values tostring tojson join"):
		// A copy, so that nothing is deleted on the strength of a condition.
		return func(n *node) []*node { return []*node{n.clone()} }
	case name == "fromjson":
		return func(n *node) []*node { return []*node{{text: n.text.blurred()}} }
	case name == "map":
		return collected(then((*node).children, argument))
	case name == "map_values":
		return assigning((*node).children, argument, true)
	case name == "del":
		return assigning(argument, harmless, true)
	case name == "to_entries":
		return (*node).entries
	case name == "with_entries":
		return collected(then((*node).entries, then((*node).children, argument)))
	}
	giveUp()
	return nil
}

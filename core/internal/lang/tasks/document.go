package tasks

import (
	"fmt"
	"iter"
	"maps"
	"path"
	"slices"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"safety-net/core/host/paths"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// node is a value in a TOML or YAML file: text, a list or a table. Runners accept
// several of these for most keys, so files are not decoded into structs. A nil node
// is a missing one, and every method accepts it.
type node struct {
	scalar string
	items  []*node
	keys   []string // in the file's order for YAML, and sorted for TOML
	fields map[string]*node
}

func (n *node) isTable() bool { return n != nil && n.fields != nil }
func (n *node) isList() bool  { return n != nil && n.items != nil }
func (n *node) isText() bool  { return n != nil && !n.isTable() && !n.isList() }

// get follows keys through nested tables.
func (n *node) get(keys ...string) *node {
	for _, key := range keys {
		if n == nil {
			break
		}
		n = n.fields[key]
	}
	return n
}

// orField is the table's value for key, or the node itself if it is not a table. It
// reads the short form `a = "x"` like the long one, `a = { key = "x" }`.
func (n *node) orField(key string) *node {
	if n.isTable() {
		return n.get(key)
	}
	return n
}

func (n *node) text() string {
	if n == nil {
		return ""
	}
	return n.scalar
}

// list is a list's items. Anything else counts as a list of one.
func (n *node) list() []*node {
	switch {
	case n == nil:
		return nil
	case n.isList():
		return n.items
	}
	return []*node{n}
}

func (n *node) texts() []string {
	var texts []string
	for _, item := range n.list() {
		texts = append(texts, item.text())
	}
	return texts
}

// entries yields a table's keys with their values.
func (n *node) entries() iter.Seq2[string, *node] {
	return func(yield func(string, *node) bool) {
		if n == nil {
			return
		}
		for _, key := range n.keys {
			if !yield(key, n.fields[key]) {
				return
			}
		}
	}
}

func (n *node) set(key string, value *node) {
	if _, exists := n.fields[key]; !exists {
		n.keys = append(n.keys, key)
	}
	n.fields[key] = value
}

// document is a file that has been parsed.
type document struct {
	*node
	path string
}

func (d document) dir() string { return paths.Dir(d.path) }

// at is the part of the document under some keys.
func (d document) at(keys ...string) document { return document{d.get(keys...), d.path} }

// parsedFiles keeps each document by its text, since tasks often call their runner again.
type parsedFiles struct{ byText map[string]*node }

// load reads a TOML file, or a YAML or JSON one. The node is nil if it is missing or
// broken. A runner refuses a broken file too, but its parser may accept more than ours.
func load(p trace.Process, name string) document {
	text, exists := p.Peek(name)
	if !exists {
		return document{}
	}
	parsed := trace.Memory[parsedFiles](p)
	root, known := parsed.byText[text]
	if !known {
		root = parse(p, name, text)
		if parsed.byText == nil {
			parsed.byText = map[string]*node{}
		}
		parsed.byText[text] = root
	}
	if root == nil {
		p.Perform(effect.RunUnknownCode)
	}
	return document{root, paths.Child(p.Resolve(paths.Dir(paths.Abs(p.Dir(), name))), path.Base(name))}
}

// nearest loads the first of the named files in the working folder, or else above it.
func nearest(p trace.Process, names ...string) document {
	for dir := range p.FoldersUpwards() {
		if found := firstIn(p, dir, names...); found.path != "" {
			return found
		}
	}
	return document{}
}

func firstIn(p trace.Process, dir string, names ...string) document {
	for _, name := range names {
		if found := load(p, paths.Child(dir, name)); found.path != "" {
			return found
		}
	}
	return document{}
}

func parse(p trace.Process, name, text string) *node {
	p.Grant(len(text))
	c := converter{p: p, hasHoles: !word.Known(text), anchors: map[*yaml.Node]*node{}}
	if word.In(path.Ext(name), ".yml .yaml .json") {
		var root yaml.Node
		if yaml.Unmarshal([]byte(text), &root) != nil {
			return nil
		}
		return c.fromYAML(&root)
	}
	var root map[string]any
	if toml.Unmarshal([]byte(text), &root) != nil {
		return nil
	}
	return c.fromTOML(root)
}

// converter makes nodes of what a parser returns.
type converter struct {
	p        trace.Process
	hasHoles bool
	// anchors shares what YAML refers to again, so that a small file cannot become a huge tree.
	anchors map[*yaml.Node]*node
}

func (c converter) scalar(text string) *node {
	if !c.hasHoles {
		text = word.Literal(text) // An escape must not be able to spell a hole.
	}
	return &node{scalar: text}
}

func (c converter) fromTOML(value any) *node {
	switch value := value.(type) {
	case string:
		return c.scalar(value)
	case []any:
		list := &node{items: []*node{}}
		for _, item := range value {
			list.items = append(list.items, c.fromTOML(item))
		}
		return list
	case map[string]any:
		table := &node{fields: map[string]*node{}}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			table.set(key, c.fromTOML(value[key]))
		}
		return table
	}
	return &node{scalar: fmt.Sprint(value)}
}

func (c converter) fromYAML(value *yaml.Node) *node {
	var made *node
	switch value.Kind {
	case yaml.DocumentNode:
		return c.fromYAML(value.Content[0])
	case yaml.AliasNode:
		return c.anchors[value.Alias] // It is nil within the anchor's own value.
	case yaml.SequenceNode:
		made = &node{items: []*node{}}
		for _, item := range value.Content {
			made.items = append(made.items, c.fromYAML(item))
		}
	case yaml.MappingNode:
		made = c.fromMapping(value.Content)
	default:
		made = c.scalar(value.Value)
	}
	if value.Anchor != "" {
		c.anchors[value] = made
	}
	return made
}

// fromMapping reads keys and values in turn. The key "<<" merges other tables in.
func (c converter) fromMapping(content []*yaml.Node) *node {
	table := &node{fields: map[string]*node{}}
	for pair := range slices.Chunk(content, 2) {
		value := c.fromYAML(pair[1])
		if pair[0].Value != "<<" {
			table.set(pair[0].Value, value)
			continue
		}
		for _, merged := range value.list() {
			for key, inherited := range merged.entries() {
				c.p.Spend(1)
				if table.get(key) == nil {
					table.set(key, inherited)
				}
			}
		}
	}
	return table
}

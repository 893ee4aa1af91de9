package filter

import (
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"safety-net/core/internal/secret"
)

// node is a value of JSON or YAML. An unseen one stands for a value of any type.
type node struct {
	text  Text
	keys  []string // of an object's items
	items []*node
}

// slot is what a credential is replaced by, with its number, while a document is parsed.
const slot = "credential0slot"

// documentsOf parses JSON or YAML.
func documentsOf(input Text) []*node {
	var source strings.Builder
	var credentials []Text
	for mark, text := range input.Runs() {
		if mark&Unseen != 0 {
			return []*node{{text: Marked(StandIn, mark)}}
		}
		if mark != Plain {
			credentials = append(credentials, Marked(text, mark))
			text = slot + strconv.Itoa(len(credentials)-1) + "_"
		}
		source.WriteString(text)
	}
	var documents []*node
	for decoder := yaml.NewDecoder(strings.NewReader(source.String())); ; {
		var parsed yaml.Node
		err := decoder.Decode(&parsed)
		if errors.Is(err, io.EOF) {
			return documents
		}
		if err != nil || len(parsed.Content) != 1 {
			giveUp()
		}
		documents = append(documents, nodeOf(parsed.Content[0], credentials))
	}
}

func nodeOf(parsed *yaml.Node, credentials []Text) *node {
	if parsed.Kind == yaml.AliasNode {
		giveUp()
	}
	n := &node{}
	for _, after := range strings.Split(parsed.Value, slot)[1:] {
		digits, _, _ := strings.Cut(after, "_")
		index := number(digits, -1)
		if index < 0 || index >= len(credentials) {
			giveUp()
		}
		n.text = join([]Text{n.text, credentials[index]}, " ")
	}
	for i, child := range parsed.Content {
		switch {
		case parsed.Kind != yaml.MappingNode || i%2 == 1:
			n.items = append(n.items, nodeOf(child, credentials))
		case strings.Contains(child.Value, slot):
			giveUp()
		default:
			n.keys = append(n.keys, child.Value)
		}
	}
	return n
}

func (n *node) clone() *node {
	copied := &node{text: n.text, keys: n.keys}
	for _, item := range n.items {
		copied.items = append(copied.items, item.clone())
	}
	return copied
}

// member finds what an object has under a key. Of an unseen one it is a new node,
// so that deleting it proves nothing of the rest.
func (n *node) member(key string) []*node {
	if n.text.isUnseen() && !secret.IsPlainName(key, false) {
		return []*node{n.clone()}
	}
	var found []*node
	for i, item := range n.items {
		if n.keys == nil {
			found = append(found, item.member(key)...) // It is a list of what a step has made.
		} else if n.keys[i] == key {
			found = append(found, item)
		}
	}
	if len(found) == 0 {
		return harmless(n)
	}
	return found
}

func (n *node) children() []*node {
	if len(n.items) == 0 {
		return identity(n)
	}
	return slices.Clone(n.items)
}

func (n *node) names() []*node { return []*node{{text: plain(strings.Join(n.keys, "\n"))}} }

func (n *node) entries() []*node {
	list := &node{}
	for _, child := range n.children() {
		list.items = append(list.items, &node{keys: []string{"key", "value"}, items: []*node{{}, child}})
	}
	return []*node{list}
}

func (n *node) print(out *Builder) {
	if n.text.Len() > 0 {
		out.line(n.text)
	}
	for _, item := range n.items {
		item.print(out)
	}
}

// blurred is the text as lines that cannot be seen.
func (t Text) blurred() Text {
	marks := slices.Clone(t.marks)
	for i := range marks {
		if marks[i] != Plain {
			marks[i] |= Unseen
		}
	}
	return Text{t.bytes, marks}
}

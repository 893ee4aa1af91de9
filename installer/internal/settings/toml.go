package settings

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"safety-net/core/agent"
)

// tomlFile edits top-level lists of flat tables, whether written as [[name]]
// blocks or as an inline array.
type tomlFile struct {
	mark, text string
	value      map[string]any
}

func parseTOML(data []byte) (*tomlFile, error) {
	text := strings.TrimPrefix(string(data), "\uFEFF")
	t := &tomlFile{mark: string(data[:len(data)-len(text)]), text: text}
	var err error
	t.value, err = decodeTOML(text)
	return t, err
}

func decodeTOML(text string) (map[string]any, error) {
	value := map[string]any{}
	if err := toml.Unmarshal([]byte(text), &value); err != nil {
		return nil, describeTOML(err)
	}
	plain, _ := Plain(representable(value)).(map[string]any)
	return plain, nil
}

func (t *tomlFile) Value() map[string]any { return t.value }

func (t *tomlFile) Bytes() []byte { return []byte(t.mark + t.text) }

type span struct{ start, end int }

// layout finds the tables of a list. opening is the offset after the "[" of an
// inline array, and 0 if the list is not one.
func (t *tomlFile) layout(name string) (tables []span, opening int) {
	var parser unstable.Parser
	parser.Reset([]byte(t.text))
	topLevel, inBlock := true, false
	for parser.NextExpression() {
		node := parser.Expression()
		keys := node.Key()
		keys.Next()
		key := keys.Node()
		named := string(key.Data) == name && keys.IsLast()
		switch {
		case node.Kind != unstable.KeyValue:
			topLevel, inBlock = false, named && node.Kind == unstable.ArrayTable
			if inBlock {
				start := strings.LastIndexByte(t.text[:key.Raw.Offset], '\n') + 1
				tables = append(tables, span{start, t.after(end(key), "]]")})
			}
		case inBlock:
			tables[len(tables)-1].end = end(node)
		case topLevel && named && node.Value().Kind == unstable.Array:
			opening = t.after(end(key), "[")
			for items := node.Value().Children(); items.Next(); {
				tables = append(tables, t.inlineTable(items.Node()))
			}
		}
	}
	return tables, opening
}

func end(node *unstable.Node) int { return int(node.Raw.Offset + node.Raw.Length) }

func (t *tomlFile) after(offset int, token string) int {
	return offset + strings.Index(t.text[offset:], token) + len(token)
}

func (t *tomlFile) inlineTable(node *unstable.Node) span {
	last := end(node)
	for members := node.Children(); members.Next(); {
		last = end(members.Node())
	}
	return span{int(node.Raw.Offset), t.after(last, "}")}
}

func (t *tomlFile) lineEnd() string {
	if strings.Contains(t.text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

func (t *tomlFile) Append(path []string, value agent.Object) error {
	name, nl := path[0], t.lineEnd()
	list, isList := t.value[name].([]any)
	if len(path) > 1 || t.value[name] != nil && !isList {
		return fmt.Errorf("%s is not a list", strings.Join(path, "."))
	}
	var members []string
	for key, member := range value.Members { // JSON's strings and numbers are TOML's too
		members = append(members, key+" = "+agent.JSON(member))
	}
	if _, opening := t.layout(name); opening > 0 {
		// At the front, no comma of the user's has to be added or moved.
		item := "{ " + strings.Join(members, ", ") + " },"
		if strings.HasPrefix(t.text[opening:], nl) {
			item = nl + "  " + item
		}
		return t.commit(t.text[:opening]+item+t.text[opening:], name, slices.Concat([]any{Plain(value)}, list))
	}
	block := "[[" + name + "]]" + nl + strings.Join(members, nl)
	switch {
	case t.text == "":
		block += nl
	case strings.HasSuffix(t.text, "\n"):
		block = nl + block + nl
	default:
		block = nl + nl + block
	}
	return t.commit(t.text+block, name, slices.Concat(list, []any{Plain(value)}))
}

func (t *tomlFile) Replace(path []string, value agent.Object) error {
	if err := t.Remove(path); err != nil {
		return err
	}
	return t.Append(path[:1], value)
}

var errLayout = errors.New("its hooks are laid out in a way that cannot be edited without loss")

func (t *tomlFile) Remove(path []string) error {
	list, _ := t.value[path[0]].([]any)
	tables, opening := t.layout(path[0])
	index, err := strconv.Atoi(path[len(path)-1])
	if err != nil || len(path) != 2 || len(tables) != len(list) || index < 0 || index >= len(list) {
		return errLayout
	}
	head, tail, nl := t.text[:tables[index].start], t.text[tables[index].end:], t.lineEnd()
	if opening > 0 {
		if rest, found := strings.CutPrefix(strings.TrimLeft(tail, " \t\r\n"), ","); found {
			tail = rest
		}
		if line := strings.TrimRight(head, " \t"); strings.HasSuffix(line, nl) && strings.HasPrefix(tail, nl) {
			head = strings.TrimSuffix(line, nl)
		}
	} else {
		if head == nl || strings.HasSuffix(head, "\n"+nl) {
			head = strings.TrimSuffix(head, nl)
		}
		if tail == "" {
			head = strings.TrimSuffix(head, nl)
		}
		tail = strings.TrimPrefix(tail, nl)
	}
	return t.commit(head+tail, path[0], slices.Concat(list[:index], list[index+1:]))
}

// commit accepts a text only if it means what the old one did, but for one list.
func (t *tomlFile) commit(text, name string, list []any) error {
	value, err := decodeTOML(text)
	if err != nil {
		return errLayout
	}
	got, _ := value[name].([]any)
	same := len(got) == len(list) && (len(got) == 0 || reflect.DeepEqual(got, list))
	for key, before := range t.value {
		same = same && (key == name || reflect.DeepEqual(value[key], before))
	}
	if !same {
		return errLayout
	}
	t.text, t.value = text, value
	return nil
}

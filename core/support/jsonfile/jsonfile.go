// Package jsonfile edits JSON that people maintain by hand. Comments, order,
// indentation, line ends and a byte-order mark all stay, because an edit only
// splices the text at positions that hujson reports.
package jsonfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
)

const byteOrderMark = "\uFEFF"

// Document is the text of one file. A path into it is a list of keys, with
// array positions written as numbers.
type Document struct {
	mark, text string
	root       hujson.Value
}

// Parse reads JSON with comments and trailing commas. Blank text is an empty object.
func Parse(data []byte) (*Document, error) {
	d := &Document{}
	text, marked := strings.CutPrefix(string(data), byteOrderMark)
	if marked {
		d.mark = byteOrderMark
	}
	if strings.TrimSpace(text) == "" {
		text = "{}\n"
	}
	if NestsTooDeep(text) {
		return d, errors.New("invalid JSON: it nests more than 1,000 levels deep")
	}
	return d, d.reset(text)
}

func (d *Document) reset(text string) error {
	root, err := hujson.Parse(withLineEnd(text))
	if err != nil {
		return fmt.Errorf("invalid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	d.text, d.root = text, root
	return nil
}

// withLineEnd suits hujson, which wants one after a last comment. Editors do not.
func withLineEnd(text string) []byte { return []byte(strings.TrimSuffix(text, "\n") + "\n") }

// Bytes is the file as edited.
func (d *Document) Bytes() []byte { return []byte(d.mark + d.text) }

// Standard is the document as plain JSON, with everything at the same offset.
func (d *Document) Standard() []byte {
	// A clone of the tree would lose its trailing commas, and so shift what follows.
	plain, _ := hujson.Standardize(withLineEnd(d.text)) // reset has parsed this text
	return plain
}

// Line is the line that holds a byte offset of [Document.Standard].
func (d *Document) Line(offset int) int {
	return 1 + strings.Count(d.text[:min(offset, len(d.text))], "\n")
}

// entry is a member or an element, by its place in the text.
type entry struct {
	key   string
	start int
	value *hujson.Value
}

func entriesOf(container *hujson.Value) []entry {
	var entries []entry
	switch v := container.Value.(type) {
	case *hujson.Object:
		for i := range v.Members {
			member := &v.Members[i]
			key, _ := member.Name.Value.(hujson.Literal)
			entries = append(entries, entry{key.String(), member.Name.StartOffset, &member.Value})
		}
	case *hujson.Array:
		for i := range v.Elements {
			entries = append(entries, entry{strconv.Itoa(i), v.Elements[i].StartOffset, &v.Elements[i]})
		}
	}
	return entries
}

// indexOf takes the last of repeated keys, as JavaScript does.
func indexOf(entries []entry, key string) int {
	for i, e := range slices.Backward(entries) {
		if e.key == key {
			return i
		}
	}
	return -1
}

// descend follows path as far as it exists, and returns what is left of it.
func (d *Document) descend(path []string) (*hujson.Value, []string) {
	at := &d.root
	for ; len(path) > 0; path = path[1:] {
		entries := entriesOf(at)
		index := indexOf(entries, path[0])
		if index < 0 {
			break
		}
		at = entries[index].value
	}
	return at, path
}

// Set stores a value, and creates the objects that lead to it.
func (d *Document) Set(path []string, value any) error {
	at, missing := d.descend(path)
	if len(missing) == 0 {
		text, err := d.render(value, d.indentAt(at.StartOffset), d.spansLines())
		if err != nil {
			return err
		}
		return d.reset(d.text[:at.StartOffset] + text + d.text[at.EndOffset:])
	}
	if at.Value.Kind() != '{' {
		return d.wrongKind(at, path[:len(path)-len(missing)], "an object")
	}
	for _, key := range slices.Backward(missing[1:]) {
		value = map[string]any{key: value}
	}
	return d.insert(at, string(hujson.String(missing[0]))+": ", value)
}

// SetFirst adds a key that the document lacks, ahead of all others.
func (d *Document) SetFirst(key, value string) error {
	entries := entriesOf(&d.root)
	if len(entries) == 0 || d.root.Value.Kind() != '{' {
		return d.Set([]string{key}, value)
	}
	inside := d.root.StartOffset + len("{")
	gap := d.text[inside:entries[0].start]
	// A comment on a line of its own belongs to the key below it.
	at, separator := entries[0].start, " "
	if lineEnd := strings.IndexByte(gap, '\n'); lineEnd >= 0 && !strings.Contains(gap[:lineEnd], "/*") {
		at = entries[0].start - len(strings.TrimLeft(gap[lineEnd:], " \t\r\n"))
		separator = d.lineEnd() + d.indentAt(at)
	}
	member := string(hujson.String(key)) + ": " + string(hujson.String(value))
	return d.reset(d.text[:at] + member + "," + separator + d.text[at:])
}

// Text is the value at path as it is written, or "" if there is none.
func (d *Document) Text(path []string) string {
	at, missing := d.descend(path)
	if len(missing) > 0 {
		return ""
	}
	return d.text[at.StartOffset:at.EndOffset]
}

// SetText rewrites the value at path, if there is one, exactly as given.
func (d *Document) SetText(path []string, text string) error {
	at, missing := d.descend(path)
	if len(missing) > 0 {
		return nil
	}
	return d.reset(d.text[:at.StartOffset] + text + d.text[at.EndOffset:])
}

// Append adds a value to an array, which it creates if need be.
func (d *Document) Append(path []string, value any) error {
	at, missing := d.descend(path)
	if len(missing) > 0 {
		return d.Set(path, []any{value})
	}
	if at.Value.Kind() != '[' {
		return d.wrongKind(at, path, "a list")
	}
	return d.insert(at, "", value)
}

func (d *Document) wrongKind(at *hujson.Value, path []string, wanted string) error {
	name := strings.Join(path, ".")
	if name == "" {
		name = "the file"
	}
	return fmt.Errorf("line %d: %s is not %s", d.Line(at.StartOffset), name, wanted)
}

// insert adds a last entry to an object or a list, laid out like the one before it.
// For an object, key is the member's name and colon.
func (d *Document) insert(container *hujson.Value, key string, value any) error {
	entries, outer := entriesOf(container), d.indentAt(container.StartOffset)
	from, closing := container.StartOffset+1, container.EndOffset-1
	indent, ownLine, before, after := outer+d.indentUnit(), d.spansLines(), "", ""
	if len(entries) > 0 {
		last := entries[len(entries)-1]
		from, indent = last.value.EndOffset, d.indentAt(last.start)
		ownLine = strings.Contains(d.text[container.StartOffset:closing], "\n")
		if last.value.AfterExtra != nil { // The file has a trailing comma, so the new entry gets one too.
			after = ","
		} else {
			before = ","
		}
	}
	text, err := d.render(value, indent, ownLine)
	if err != nil {
		return err
	}
	comments := strings.TrimRight(d.text[from:closing], " \t\r\n")
	blank, separator := d.text[from+len(comments):closing], ""
	if ownLine {
		separator = d.lineEnd() + indent
		if len(entries) == 0 && blank == "" {
			blank = d.lineEnd() + outer
		}
	} else if len(entries) > 0 {
		separator = " "
	}
	return d.reset(d.text[:from] + before + comments + separator + key + text + after + blank + d.text[closing:])
}

// Remove deletes a member or an element, if it is there. It undoes an insertion exactly.
func (d *Document) Remove(path []string) error {
	container, missing := d.descend(path[:len(path)-1])
	entries := entriesOf(container)
	index := indexOf(entries, path[len(path)-1])
	if len(missing) > 0 || index < 0 {
		return nil
	}
	removed := entries[index].value
	head, end := strings.TrimRight(d.text[:entries[index].start], " \t\r\n"), removed.EndOffset
	if index < len(entries)-1 || removed.AfterExtra != nil {
		end += len(removed.AfterExtra) + len(",")
	} else if index > 0 {
		comma := entries[index-1].value.EndOffset + len(entries[index-1].value.AfterExtra)
		head = head[:comma] + head[comma+1:]
	}
	tail, gap := d.text[end:], head[container.StartOffset:] // gap holds no string, so "//" in it is a comment
	if index > 0 {
		gap = head[entries[index-1].value.EndOffset:]
	}
	blank := d.text[len(head):entries[index].start]
	beganLine := strings.Contains(blank, "\n")
	restOfLine := strings.TrimLeft(tail, " \t\r")
	inside := d.text[end : container.EndOffset-1]
	isOnlyContent := len(entries) == 1 && len(head) == container.StartOffset+1
	followsComment := strings.Contains(gap[strings.LastIndexByte(gap, '\n')+1:], "//")
	switch {
	case isOnlyContent && inside == d.lineEnd()+d.indentAt(container.StartOffset):
		tail = tail[len(inside):]
	case beganLine && strings.HasPrefix(restOfLine, "/"):
		// The entry's comment keeps its line, or it would seem to speak of the entry before.
		head, tail = head+blank, restOfLine
	case beganLine && followsComment && !strings.HasPrefix(restOfLine, "\n"):
		head += d.lineEnd() // Otherwise the comment would swallow what follows.
	}
	return d.reset(head + tail)
}

func (d *Document) render(value any, indent string, lines bool) (string, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if lines {
		encoder.SetIndent(indent, d.indentUnit())
	}
	err := encoder.Encode(value)
	return strings.ReplaceAll(strings.TrimSuffix(out.String(), "\n"), "\n", d.lineEnd()), err
}

// spansLines reports whether the document is, or may become, laid out in lines.
func (d *Document) spansLines() bool {
	return len(entriesOf(&d.root)) == 0 || strings.Contains(d.text[d.root.StartOffset:d.root.EndOffset], "\n")
}

func (d *Document) lineEnd() string {
	if strings.Contains(d.text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

func (d *Document) indentAt(offset int) string {
	line := d.text[strings.LastIndexByte(d.text[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func (d *Document) indentUnit() string {
	if entries := entriesOf(&d.root); len(entries) > 0 && d.indentAt(entries[0].start) != "" {
		return d.indentAt(entries[0].start)
	}
	return "  "
}

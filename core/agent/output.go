package agent

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/core/support/word"
)

// ToolOutput is what a tool gave back, in the shape that its agent uses: a
// string, a list of parts, or a record that may hold the same text several times.
// An agent takes a replacement only in that shape, so the output stays JSON, and
// [ToolOutput.Map] changes the texts inside it.
type ToolOutput struct {
	JSON string
	// Printed names, with spaces between, the fields that hold what the tool
	// printed, for a record that holds other things too.
	Printed string
	// Bytes names the members that spell a text as a list of numbers.
	Bytes string
}

// Exists reports whether there is an output.
func (o ToolOutput) Exists() bool { return o.JSON != "" }

// Value is the output as a member of an [Object], which leaves out one that does not exist.
func (o ToolOutput) Value() any {
	if !o.Exists() {
		return nil
	}
	return json.RawMessage(o.JSON)
}

// Text is what the tool printed, with a line end between its parts.
func (o ToolOutput) Text() string {
	var texts []string
	collect := mapper{bytes: o.Bytes, change: func(text string) string {
		texts = append(texts, text)
		return text
	}}
	whole, found := gjson.Parse(o.JSON), false
	for field := range strings.FieldsSeq(o.Printed) {
		// Get would also look inside a string.
		if part := whole.Get(field); part.Exists() && whole.Type == gjson.JSON {
			collect.value("", part)
			found = true
		}
	}
	if !found {
		collect.value("", whole)
	}
	return strings.Join(texts, "\n")
}

// Map passes every text of the output through change, and reports whether any
// came back different. All else stays as it is: the names of members, numbers,
// the "type" of a part, and the data of images and sounds.
func (o ToolOutput) Map(change func(text string) string) (mapped ToolOutput, changed bool) {
	m := mapper{bytes: o.Bytes, change: change}
	o.JSON, changed = m.value("", gjson.Parse(o.JSON))
	return o, changed
}

type mapper struct {
	change func(string) string
	bytes  string
}

// value maps a value that is the member called name, and returns it as JSON.
func (m mapper) value(name string, value gjson.Result) (string, bool) {
	switch {
	case value.Type == gjson.String && value.Str != "" && !isTag(name, value.Str):
		if text := m.change(value.Str); text != value.Str {
			return JSON(text), true
		}
	case value.IsArray() && word.In(name, m.bytes) && value.Get("0").Type == gjson.Number:
		return m.byteList(value)
	case value.IsArray() || value.IsObject():
		return m.container(name, value)
	}
	return value.Raw, false
}

// isTag reports whether a member only says what kind of part it is in.
func isTag(name, text string) bool {
	return name == "type" && word.In(text, "text image audio resource")
}

func (m mapper) container(name string, container gjson.Result) (string, bool) {
	var items []string
	var names []gjson.Result
	anyChanged := false
	for key, item := range container.ForEach {
		mapped, changed := item.Raw, false
		if !isMediaData(name, container, key.Str) {
			mapped, changed = m.value(key.Str, item)
		}
		items, names = append(items, mapped), append(names, key)
		anyChanged = anyChanged || changed
	}
	switch {
	case !anyChanged:
		return container.Raw, false
	case container.IsArray():
		return "[" + strings.Join(items, ",") + "]", true
	}
	for i, key := range names {
		items[i] = key.Raw + ":" + items[i]
	}
	return "{" + strings.Join(items, ",") + "}", true
}

// isMediaData reports whether a member of the object called name is an encoded
// image, sound or document. Changing that would only corrupt it.
func isMediaData(name string, object gjson.Result, member string) bool {
	switch member {
	case "base64":
		return name == "file" // Claude Code's Read
	case "data":
		return name == "inlineData" || word.In(object.Get("type").Str, "image audio base64")
	}
	return false
}

func (m mapper) byteList(list gjson.Result) (string, bool) {
	var original []byte
	for _, number := range list.ForEach {
		original = append(original, byte(number.Num))
	}
	text := m.change(string(original))
	if text == string(original) {
		return list.Raw, false
	}
	numbers := make([]string, len(text))
	for i := range len(text) {
		numbers[i] = strconv.Itoa(int(text[i]))
	}
	return "[" + strings.Join(numbers, ",") + "]", true
}

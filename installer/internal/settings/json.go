package settings

import (
	"encoding/json"
	"errors"
	"strings"

	"safety-net/core/agent"
	"safety-net/core/jsonfile"
)

// JSON is a JSON file, with comments or without.
type JSON struct{ *jsonfile.Document }

// ParseJSON reads a file whose top level is an object.
func ParseJSON(data []byte) (JSON, error) {
	document, err := jsonfile.Parse(data)
	if err != nil {
		return JSON{}, err
	}
	if !strings.HasPrefix(document.Text(nil), "{") {
		return JSON{}, errors.New("its top level is not a JSON object")
	}
	var value any
	return JSON{document}, json.Unmarshal(document.Standard(), &value)
}

// Value implements [Document].
func (j JSON) Value() map[string]any {
	var value map[string]any
	_ = json.Unmarshal(j.Standard(), &value) // ParseJSON has done this once
	return value
}

// Append implements [Document].
func (j JSON) Append(list []string, value agent.Object) error { return j.Document.Append(list, value) }

// Replace implements [Document].
func (j JSON) Replace(path []string, value agent.Object) error { return j.Set(path, value) }

// Hollow reports whether the value at path is a list or an object that holds
// nothing, not even a comment.
func (j JSON) Hollow(path []string) bool {
	text := j.Text(path)
	return len(text) >= 2 && strings.ContainsAny(text[:1], "[{") && strings.TrimSpace(text[1:len(text)-1]) == ""
}

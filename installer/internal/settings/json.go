package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"safety-net/core/agent"
	"safety-net/core/support/jsonfile"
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

// IsEmpty reports whether the value at path is a list or an object that holds
// nothing, not even a comment.
func (j JSON) IsEmpty(path []string) bool {
	text := j.Text(path)
	return len(text) >= 2 && strings.ContainsAny(text[:1], "[{") && strings.TrimSpace(text[1:len(text)-1]) == ""
}

// Departure names one of some departures from plain JSON that a file makes, or is "".
func Departure(data []byte, among agent.Leniency) string {
	text, marked := bytes.CutPrefix(data, []byte("\uFEFF"))
	if marked && among&agent.ByteOrderMark != 0 {
		return "a byte-order mark"
	}
	standard, err := hujson.Standardize(slices.Concat(text, []byte("\n")))
	if err != nil {
		return ""
	}
	// Both comments and trailing commas have become spaces, in place.
	inComment := ""
	for at := 0; at < len(text); at++ {
		switch {
		case inComment != "":
			if bytes.HasPrefix(text[at:], []byte(inComment)) {
				at, inComment = at+len(inComment)-1, ""
			}
		case text[at] == standard[at]:
		case text[at] == ',' && among&agent.TrailingCommas != 0:
			return "a trailing comma"
		case text[at] == '/' && among&agent.Comments != 0:
			return "a comment"
		case text[at] == '/':
			at++
			inComment = map[byte]string{'/': "\n", '*': "*/"}[text[at]]
		}
	}
	return ""
}

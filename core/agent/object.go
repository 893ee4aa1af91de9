package agent

import (
	"bytes"
	"encoding/json"
)

// Object is a JSON object whose order is kept: a key, its value, a key, and so
// on. A member whose value is nil or "" is left out.
type Object []any

// Members iterates over the members that are not left out.
func (o Object) Members(yield func(key string, value any) bool) {
	for i := 0; i+1 < len(o); i += 2 {
		key, _ := o[i].(string)
		if value := o[i+1]; value != nil && value != "" && !yield(key, value) {
			return
		}
	}
}

// MarshalJSON implements [json.Marshaler].
func (o Object) MarshalJSON() ([]byte, error) { return []byte(o.String()), nil }

// String is the object on one line.
func (o Object) String() string {
	out := []byte{'{'}
	for key, value := range o.Members {
		if len(out) > 1 {
			out = append(out, ',')
		}
		out = append(out, JSON(key)+":"+JSON(value)...)
	}
	return string(append(out, '}'))
}

// JSON is a value as JSON on one line. It panics for one that JSON cannot hold.
func JSON(value any) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return string(bytes.TrimSuffix(out.Bytes(), []byte("\n")))
}

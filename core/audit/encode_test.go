package audit

import (
	"bytes"
	"encoding/json"
	"reflect"
	"testing"
)

func TestEncodeAgreesWithTheFieldTags(t *testing.T) {
	var full Record
	for _, field := range reflect.ValueOf(&full).Elem().Fields() {
		switch field.Kind() {
		case reflect.String:
			field.SetString("a && \"b\"\n\x1b é")
		case reflect.Bool:
			field.SetBool(true)
		case reflect.Slice:
			full.Files = []File{{Action: "edit", Path: "a & b"}, {Action: "move", Path: "c", To: "\"d\""}}
		default:
			field.SetInt(1)
		}
	}
	for _, r := range []Record{{}, full} {
		var want bytes.Buffer
		encoder := json.NewEncoder(&want)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(r); err != nil || want.String() != string(r.encode()) {
			t.Errorf("got %s, want %s (%v)", r.encode(), &want, err)
		}
	}
}

package jsonfile_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"safety-net/core/support/jsonfile"
)

func parse(t *testing.T, text string) *jsonfile.Document {
	t.Helper()
	d, err := jsonfile.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestEditsFollowTheFilesLayout(t *testing.T) {
	set := func(d *jsonfile.Document) error { return d.Set([]string{"b", "c"}, "<x>") }
	add := func(d *jsonfile.Document) error { return d.Append([]string{"a"}, 2) }
	remove := func(d *jsonfile.Document) error { return d.Remove([]string{"a"}) }
	first := func(d *jsonfile.Document) error { return d.SetFirst("z", "x") }
	for _, test := range []struct {
		edit          func(*jsonfile.Document) error
		before, after string
	}{
		{set, "", "{\n  \"b\": {\n    \"c\": \"<x>\"\n  }\n}\n"},
		{set, `{"a":1}`, `{"a":1, "b": {"c":"<x>"}}`},
		{
			set, "\uFEFF{\r\n\t\"a\": 1 // one\r\n}",
			"\uFEFF{\r\n\t\"a\": 1, // one\r\n\t\"b\": {\r\n\t\t\"c\": \"<x>\"\r\n\t}\r\n}",
		},
		{set, `{"b": 1, "b": {"c": /* old */ 0}}`, `{"b": 1, "b": {"c": /* old */ "<x>"}}`},
		{add, `{"a": [1,]}`, `{"a": [1, 2,]}`},
		{add, "{\n  \"a\": [ // none\n  ]\n}", "{\n  \"a\": [ // none\n    2\n  ]\n}"},
		{remove, "{\n  \"a\": 1,\n  \"b\": 2\n}", "{\n  \"b\": 2\n}"},
		{remove, "{\"b\": 2, // two\n\"a\": 1}", "{\"b\": 2 // two\n}"},
		{remove, `{"b": 2}`, `{"b": 2}`},
		{first, `{"a": 1}`, `{"z": "x", "a": 1}`},
		{
			first, "{ // all\r\n\t// one\r\n\t\"a\": 1\r\n}",
			"{ // all\r\n\t\"z\": \"x\",\r\n\t// one\r\n\t\"a\": 1\r\n}",
		},
		{first, "{ /* a\nb */ \"a\": 1}", "{ /* a\nb */ \"z\": \"x\", \"a\": 1}"},
	} {
		d := parse(t, test.before)
		if err := test.edit(d); err != nil || string(d.Bytes()) != test.after {
			t.Errorf("%q became %q (%v), want %q", test.before, d.Bytes(), err, test.after)
		}
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	_, syntax := jsonfile.Parse([]byte("{\n\"a\" 1}"))
	for _, err := range []error{
		syntax, parse(t, "{\n\"a\": 1}").Append([]string{"a"}, 1),
		parse(t, "{\n\"a\": []}").Set([]string{"a", "b"}, 1),
	} {
		if err == nil || !strings.Contains(err.Error(), "line 2") {
			t.Errorf("got %v", err)
		}
	}
}

func TestStandardKeepsOffsets(t *testing.T) {
	const text = "{\"a\": [1,], // one\n\"b\": {\"c\": 2,},\n\"d\": 3}"
	d := parse(t, text)
	if at := strings.Index(
		string(d.Standard()),
		`"d"`,
	); at != strings.Index(text, `"d"`) || d.Line(at) != 3 ||
		!json.Valid(d.Standard()) {
		t.Errorf("got %q", d.Standard())
	}
}

func FuzzEdits(f *testing.F) {
	for _, seed := range []string{
		`{"a":1}`, "{\n\t\"a\": [1, // x\n],\n}\n", "\uFEFF{ /* c */ }", "{\"a\":1 // c\n,\"b\":2}",
		"{\r\n \"a\": {} // c\r\n}",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		meaning := func(d *jsonfile.Document) (value map[string]any) {
			if json.Unmarshal(d.Standard(), &value) != nil {
				t.Skip()
			}
			return value
		}
		d, err := jsonfile.Parse([]byte(text))
		if err != nil || len(meaning(d)) == 0 || strings.Contains(text, "added") {
			return
		}
		want := meaning(d)
		want["added"] = []any{"x"}
		if err := d.Append([]string{"added"}, "x"); err != nil || !reflect.DeepEqual(meaning(d), want) {
			t.Fatalf("adding gave %q (%v)", d.Bytes(), err)
		}
		if err := d.Remove([]string{"added"}); err != nil || string(d.Bytes()) != text {
			t.Fatalf("removing gave %q (%v)", d.Bytes(), err)
		}
		for key := range want {
			if err := d.Remove([]string{key}); err != nil {
				t.Fatalf("removing %q from %q: %v", key, d.Bytes(), err)
			}
		}
	})
}

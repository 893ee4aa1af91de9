package settings

import (
	"reflect"
	"slices"
	"strconv"
	"testing"

	"safety-net/core/agent"
)

func TestDeparture(t *testing.T) {
	for _, test := range []struct {
		text  string
		among agent.Leniency
		want  string
	}{
		{`{"a": "// ,}"}`, agent.AnyLeniency, ""},
		{"\uFEFF{}", agent.ByteOrderMark, "a byte-order mark"},
		{"\uFEFF{} // end", agent.Comments, "a comment"},
		{"{/*/ a, b */ // c, d\n}", agent.TrailingCommas, ""},
		{`{/* a */"b": [1,]}`, agent.TrailingCommas, "a trailing comma"},
		{`{"b": [1,]}`, agent.Comments, ""},
	} {
		if got := Departure([]byte(test.text), test.among); got != test.want {
			t.Errorf("%q: got %q", test.text, got)
		}
	}
}

// Adding an entry either fails or changes only the list, and removing it gives back the bytes.
func FuzzEditors(f *testing.F) {
	for _, seed := range []string{
		"", "a = 1", "hooks = []", "hooks = [\r\n {a = '}'}, # ]\r\n]\r\n",
		"[[hooks]]\na = 1 # c\n[hooks.b]\n\n[c]\n", "\uFEFF[[ 'hooks' ]] # c",
		`{"hooks": [1]}`, "{\n\t\"hooks\": [\n\t\t{}, // c\n\t],\n}",
	} {
		f.Add(seed)
	}
	entry := agent.Object{"command", `'a "b"' \ é`, "timeout", 30}
	f.Fuzz(func(t *testing.T, text string) {
		Departure([]byte(text), agent.TrailingCommas)
		for _, name := range []string{"a.toml", "a.json"} {
			d, err := Parse(name, []byte(text))
			if err != nil {
				continue
			}
			before, _ := d.Value()["hooks"].([]any)
			if len(before) == 0 && name == "a.json" ||
				d.Append([]string{"hooks"}, entry) != nil { // the installer restores empty lists
				continue
			}
			after, _ := d.Value()["hooks"].([]any)
			at := slices.IndexFunc(after, func(item any) bool { return reflect.DeepEqual(item, Plain(entry)) })
			if at < 0 || len(after) != len(before)+1 {
				t.Fatalf("adding gave %q", d.Bytes())
			}
			if err := d.Remove([]string{"hooks", strconv.Itoa(at)}); err != nil || string(d.Bytes()) != text {
				t.Fatalf("removing gave %q (%v)", d.Bytes(), err)
			}
		}
	})
}

package call_test

import (
	"slices"
	"strings"
	"testing"

	"safety-net/core/agent/call"
)

var patches = map[string][]call.File{
	"*** Begin Patch\n*** Add File: a b.txt\n+one\n+*** Delete File: text\n*** End Patch\n": {
		{Action: call.Write, Path: "a b.txt", New: "one\n*** Delete File: text\n"},
	},
	"*** Update File: a\r\n*** Move to: b\r\n@@ f()\r\n same\r\n-old\r\n+new\r\n*** End of File\r\n*** Delete File: c": {
		{Action: call.Edit, Path: "a", Old: "same\r\nold\r\n", New: "same\r\nnew\r\n"},
		{Action: call.Move, Path: "a", To: "b"},
		{Action: call.Delete, Path: "c"},
	},
	"  ***Delete  File:  C:\\x \n*** Move File: a -> b": {
		{Action: call.Delete, Path: `C:\x`},
		{Action: call.Move, Path: "a", To: "b"},
	},
	"*** Move to: b\n*** Add File:\n+x\n*** bold ***": nil,
}

func TestReadPatch(t *testing.T) {
	for text, want := range patches {
		if got := call.ReadPatch(text); !slices.Equal(got, want) {
			t.Errorf("%q gives %+v", text, got)
		}
	}
}

func FuzzReadPatch(f *testing.F) {
	for text := range patches {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		// Nothing that comes before a header can hide it.
		files := call.ReadPatch(text + "\n*** Delete File: last")
		if last := files[len(files)-1]; last != (call.File{Action: call.Delete, Path: "last"}) {
			t.Errorf("the last file is %+v", last)
		}
		for _, file := range files {
			if !strings.Contains(text+"last", file.Path) {
				t.Errorf("made up %+v", file)
			}
		}
	})
}

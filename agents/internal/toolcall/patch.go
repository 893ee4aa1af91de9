package toolcall

import (
	"github.com/tidwall/gjson"

	"safety-net/core/agent/call"
)

// patchesIn reads a patch from every text in a tool's input, since agents do
// not agree on the field.
func patchesIn(input gjson.Result) []call.File {
	if input.Type != gjson.JSON {
		return call.ReadPatch(input.Str)
	}
	var files []call.File
	input.ForEach(func(_, value gjson.Result) bool {
		files = append(files, call.ReadPatch(value.Str)...)
		return true
	})
	return files
}

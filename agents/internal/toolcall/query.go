package toolcall

import (
	"github.com/tidwall/gjson"

	"safety-net/core/agent/call"
	"safety-net/core/support/word"
)

// QueryOf reads what a search tool looks for, under any agent's names for that. It
// is nil if the input has no pattern, or an option that changes what one matches.
func QueryOf(input gjson.Result, listsByDefault bool) *call.Query {
	mode := input.Get("output_mode").Str
	namesOnly := word.In(mode, "files_with_matches files_only file_paths count count_matches") ||
		mode == "" && listsByDefault || input.Get("names_only").Bool()
	pattern := First(input, "pattern Query query")
	if !namesOnly && (pattern.Type != gjson.String || input.Get("multiline").Bool()) {
		return nil
	}
	around := First(input, "-C context").Int()
	return &call.Query{
		Pattern: pattern.Str, NamesOnly: namesOnly,
		Literal: First(input, "literal fixed_strings fixed_string").Bool() || input.Get("IsRegex").Type == gjson.False,
		Before:  int(max(0, around, First(input, "-B before context_before").Int())),
		After:   int(max(0, around, First(input, "-A after context_after").Int())),
	}
}

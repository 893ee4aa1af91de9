package rulebook

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/core/policy/configfile"
	"safety-net/core/support/word"
)

// Test is an example that a rulebook gives of itself.
type Test struct {
	Command string
	Blocked bool
	Rule    string
	// Field and At locate the example in its file.
	Field string
	At    gjson.Result
}

// Tests reads the examples, and notes the malformed ones. Loading passes them
// over, since they decide no verdict.
func (b *Book) Tests() []Test {
	var tests []Test
	b.File.Items(b.File.Root.Get("tests"), "tests", func(index int, value gjson.Result) {
		expect := value.Get("expect").Str
		t := Test{
			Command: value.Get("command").Str, Blocked: expect == "blocked", Rule: value.Get("rule").Str,
			Field: configfile.Item("tests", index), At: value,
		}
		switch {
		case index >= maxTests:
			b.File.Reject(value, t.Field, "a rulebook has at most 2,048 tests")
		case strings.TrimSpace(t.Command) == "" || len(t.Command) > 128<<10:
			b.File.Reject(value, t.Field+".command", "must be a command of at most 128 KiB")
		case !word.In(expect, "blocked allowed"):
			b.File.Reject(value, t.Field+".expect", `must be "blocked" or "allowed"`)
		case t.Blocked && !slices.ContainsFunc(b.Rules, func(r Rule) bool { return r.Name == t.Rule }):
			b.File.Reject(value, t.Field+".rule", "must name a rule of this rulebook")
		default:
			tests = append(tests, t)
		}
	})
	return tests
}

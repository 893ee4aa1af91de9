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
	// A test has a Command, a Tool with its Input as JSON, or a Path with an Effect.
	Command, Tool, Input, Path, Effect string
	// Blocked is set for any stop, and Asked if that must be a question.
	Blocked, Asked bool
	Rule           string
	// Field and At locate the example in its file.
	Field string
	At    gjson.Result
}

// Subject is what the test tries.
func (t Test) Subject() string {
	switch {
	case t.Tool != "":
		return strings.TrimSpace(t.Tool + " " + t.Input)
	case t.Path != "":
		return t.Effect + " " + t.Path
	}
	return t.Command
}

// Tests reads the examples, and notes the malformed ones. Loading passes them
// over, since they decide no verdict.
func (b *Book) Tests() []Test {
	var tests []Test
	b.File.Items(b.File.Root.Get("tests"), "tests", func(index int, value gjson.Result) {
		expect := value.Get("expect").Str
		t := Test{
			Command: value.Get("command").Str, Tool: value.Get("tool").Str, Input: value.Get("input").Raw,
			Path: value.Get("path").Str, Effect: value.Get("effect").Str,
			Blocked: expect != "allowed", Asked: expect == "asked", Rule: value.Get("rule").Str,
			Field: configfile.Item("tests", index), At: value,
		}
		switch {
		case index >= maxTests:
			b.File.Reject(value, t.Field, "a rulebook has at most 2,048 tests")
		case t.Command != "" && t.Tool+t.Path != "", t.Tool != "" && t.Path != "":
			b.File.Reject(value, t.Field, "takes only one of command, tool and path")
		case t.Path != "" && !word.In(t.Effect, effectNames):
			b.File.Reject(value, t.Field+".effect", `must be "read", "write" or "delete"`)
		case strings.TrimSpace(t.Subject()) == "" || len(t.Command) > 128<<10:
			b.File.Reject(value, t.Field+".command", "must be a command of at most 128 KiB")
		case !word.In(expect, "blocked asked allowed"):
			b.File.Reject(value, t.Field+".expect", `must be "blocked", "asked" or "allowed"`)
		case t.Blocked && !slices.ContainsFunc(b.Rules, func(r Rule) bool { return r.Name == t.Rule }):
			b.File.Reject(value, t.Field+".rule", "must name a rule of this rulebook")
		default:
			tests = append(tests, t)
		}
	})
	return tests
}

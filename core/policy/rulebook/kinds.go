package rulebook

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/glob"
	"safety-net/core/support/word"
)

// A rule is about one of three things: a command, a tool, or paths. This file has the
// last two, and the conditions that a rule can put on a tool's inputs or a command's target.

// The effects that a rule on paths can mind.
const (
	Reads   = "read"
	Writes  = "write"
	Deletes = "delete"
)

const (
	effectNames = Reads + " " + Writes + " " + Deletes
	targetParts = "host context namespace database branch remote name"
)

// Condition holds when the named value matches one of the patterns, in any case.
type Condition struct {
	Name     string
	Patterns []string
}

func (c Condition) String() string { return c.Name + "=" + strings.Join(c.Patterns, "|") }

func matchesAny(patterns []string, text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(patterns, func(p string) bool { return glob.Command(strings.ToLower(p)).Match(text) })
}

// patterns reads one pattern or a list of them. It is nil for anything else.
func patterns(value gjson.Result) []string {
	var list []string
	for _, item := range value.Array() {
		text := strings.TrimSpace(item.String())
		if item.Type == gjson.JSON || text == "" || len(glob.Choices(text)) == 0 || len(list) == maxTokens {
			return nil
		}
		list = append(list, text)
	}
	return list
}

const patternsFault = "must be a pattern, or a list of 1 to 1,024 of them"

// readConditions reads an object of conditions. Names, unless empty, lists the keys that it may have.
func (b *Book) readConditions(object gjson.Result, at, names string) (conditions []Condition, field, cause string) {
	if !object.IsObject() {
		return nil, at, "must be an object"
	}
	b.File.Members(object, "rules"+at, func(name string, value gjson.Result) {
		c := Condition{name, patterns(value)}
		switch {
		case names != "" && !word.In(name, names):
			field, cause = at+"."+name, "is no part of a target; those are: "+strings.ReplaceAll(names, " ", ", ")
		case c.Patterns == nil:
			field, cause = at+"."+name, patternsFault
		}
		conditions = append(conditions, c)
	})
	return conditions, field, cause
}

func (r *Rule) readTool(tool, inputs gjson.Result) (field, cause string) {
	r.Tools = patterns(tool)
	if r.Tools == nil {
		return ".tool", patternsFault
	}
	if inputs.Exists() {
		r.Inputs, field, cause = r.Book.readConditions(inputs, ".inputs", "")
	}
	return field, cause
}

func (r *Rule) readPaths(paths, effects gjson.Result) (field, cause string) {
	r.Paths, r.Effects = patterns(paths), strings.Fields(effectNames)
	if r.Paths == nil {
		return ".paths", patternsFault
	}
	if !effects.Exists() {
		return "", ""
	}
	r.Effects = patterns(effects)
	if r.Effects == nil || slices.ContainsFunc(r.Effects, func(name string) bool { return !word.In(name, effectNames) }) {
		return ".effects", `must list some of "read", "write" and "delete"`
	}
	return "", ""
}

// MatchesTool reports whether the rule stops a call of a tool, whose input is JSON.
func (r *Rule) MatchesTool(name, input string) bool {
	if !matchesAny(r.Tools, name) {
		return false
	}
	fails := func(c Condition) bool { return !c.holdsIn(gjson.Parse(input), c.Name) }
	return !slices.ContainsFunc(r.Inputs, fails)
}

// holdsIn follows a name with dots into an input. Any item of a list may meet the
// condition, and so may any value of a key that is given twice.
func (c Condition) holdsIn(value gjson.Result, name string) bool {
	if value.Type != gjson.JSON {
		return name == "" && value.Type != gjson.Null && matchesAny(c.Patterns, value.String())
	}
	for key, member := range value.ForEach {
		rest, isBelow := strings.CutPrefix(name+".", key.Str+".")
		if value.IsArray() && c.holdsIn(member, name) || value.IsObject() && isBelow &&
			c.holdsIn(member, strings.TrimSuffix(rest, ".")) {
			return true
		}
	}
	return false
}

// Minds reports whether a rule on paths is about this kind of effect.
func (r *Rule) Minds(kind effect.Kind) bool {
	switch kind {
	case effect.Read, effect.Disclose:
		return slices.Contains(r.Effects, Reads)
	case effect.Write, effect.Overwrite, effect.Chmod:
		return slices.Contains(r.Effects, Writes)
	case effect.Delete, effect.Move:
		return slices.Contains(r.Effects, Deletes)
	}
	return false
}

// MatchesTarget reports whether a target meets all of the rule's conditions. A part that
// cannot be worked out meets its condition only when the caller wants to be sure.
func (r *Rule) MatchesTarget(t effect.Target, unknownMatches bool) bool {
	parts := map[string]string{
		"host": t.Host, "context": t.Context, "namespace": t.Namespace, "database": t.Database,
		"branch": t.Branch, "remote": t.Remote, "name": t.Name,
	}
	fails := func(c Condition) bool {
		value := parts[c.Name]
		switch port := strings.LastIndexByte(value, ':'); {
		case value == "":
			return true
		case !word.Known(value) && unknownMatches, c.Name == "branch" && value == "*":
			return false
		case c.Name == "host" && port > 0 && matchesAny(c.Patterns, value[:port]):
			return false
		}
		return !matchesAny(c.Patterns, value)
	}
	return !slices.ContainsFunc(r.Target, fails)
}

// Subject describes what the rule is about, as in "tool mcp__db__* with table=users".
func (r *Rule) Subject() string {
	words := slices.Concat([]string{r.Command}, strings.Fields(r.Subcommand), r.Path)
	switch {
	case r.Tools != nil:
		words = []string{"tool", strings.Join(r.Tools, ", ")}
	case r.Paths != nil:
		words = []string{strings.Join(r.Effects, ", "), "of", strings.Join(r.Paths, ", ")}
	}
	for i, c := range slices.Concat(r.Inputs, r.Target) {
		if i == 0 {
			words = append(words, "with")
		}
		words = append(words, c.String())
	}
	return strings.Join(words, " ")
}

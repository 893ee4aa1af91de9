package rulebook

import (
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/tidwall/gjson"

	"safety-net/core/internal/ascii"
	"safety-net/core/rule"
	"safety-net/core/support/word"
)

// Rule is one custom rule. It has a Command, Tools or Paths. For a command, version 1
// has Subcommand and BlockArgs; version 2 has Path, AnyArgs, ExcludeArgs and Target.
type Rule struct {
	Book    *Book
	Name    string
	Command string
	Reason  string
	Intent  rule.Intent
	Verdict rule.Verdict

	Subcommand  string
	BlockArgs   []string
	Path        []string
	AnyArgs     []string
	ExcludeArgs []string
	Target      []Condition

	Tools  []string
	Inputs []Condition

	Paths, Effects []string

	// Off and Reworded record what rule.json's overrides did.
	Off, Reworded bool
	// JSON is the rule as written.
	JSON string

	hasUnknownVerdict bool
}

// Key names the rule in overrides.
func (r *Rule) Key() string { return r.Book.Name + "/" + r.Name }

// IsCommand reports whether text can be the name of a program in a rule.
func IsCommand(text string) bool {
	for i := range len(text) {
		if c := text[i]; !ascii.IsLetter(c) && (i == 0 || !ascii.IsDigit(c) && c != '_' && c != '-') {
			return false
		}
	}
	return text != ""
}

// IsName reports whether text can be the name of a rulebook or a rule.
func IsName(text string) bool { return len(text) <= 64 && IsCommand(text) }

func isReason(text string) bool {
	return text != "" && (len(text) <= maxReason || len(utf16.Encode([]rune(text))) <= maxReason)
}

func isIntent(text string) bool {
	return word.In(text, "hard_stop use_alternative scope_down manual_only stop_and_explain")
}

// readRule reads one rule. If it cannot be matched, cause says why, and field says where.
func (b *Book) readRule(value gjson.Result) (r Rule, field, cause string) {
	r = Rule{Book: b, Intent: rule.ManualOnly, Verdict: rule.Deny, JSON: value.Raw}
	if !value.IsObject() {
		return r, "", "must be an object"
	}
	var command, subcommand, blockArgs, match, tool, inputs, paths, effects gjson.Result
	b.File.Members(value, "rules", func(key string, value gjson.Result) {
		switch key {
		case "name":
			r.Name = value.Str
		case "command":
			command, r.Command = value, value.Str
		case "verdict":
			r.readVerdict(value)
		case "tool":
			tool = value
		case "inputs":
			inputs = value
		case "paths":
			paths = value
		case "effects":
			effects = value
		case "reason":
			r.Reason = value.Str
		case "intent":
			r.Intent = rule.Intent(value.Str)
		case "subcommand":
			subcommand = value
		case "block_args":
			blockArgs = value
		case "match":
			match = value
		}
	})
	switch {
	case !IsName(r.Name):
		return r, ".name", nameFault
	case command.Exists() && (tool.Exists() || paths.Exists()), tool.Exists() && paths.Exists():
		return r, "", "takes only one of command, tool and paths"
	case tool.Exists():
		field, cause = r.readTool(tool, inputs)
		return r, field, cause
	case paths.Exists():
		field, cause = r.readPaths(paths, effects)
		return r, field, cause
	case !IsCommand(r.Command):
		return r, ".command", commandFault
	case b.Format == 2 && (subcommand.Exists() || blockArgs.Exists()):
		return r, "", "version 2 takes match, not subcommand or block_args"
	case b.Format == 2:
		field, cause = r.readMatch(match)
		return r, field, cause
	case subcommand.Exists() && !IsCommand(subcommand.Str):
		return r, ".subcommand", commandFault
	}
	r.Subcommand, r.BlockArgs = subcommand.Str, tokens(blockArgs)
	if r.BlockArgs == nil {
		return r, ".block_args", tokensFault
	}
	return r, "", ""
}

// readVerdict leaves the rule denying if the value is not understood.
func (r *Rule) readVerdict(value gjson.Result) {
	r.Verdict, r.hasUnknownVerdict = rule.Deny, !word.In(value.Str, "ask deny")
	if value.Str == "ask" {
		r.Verdict = rule.Ask
	}
}

const tokensFault = "must list 1 to 1,024 strings that are not empty"

func (r *Rule) readMatch(match gjson.Result) (field, cause string) {
	if !match.IsObject() {
		return ".match.command_path", tokensFault
	}
	var target gjson.Result
	hasPath := false
	r.Book.File.Members(match, "rules.match", func(key string, value gjson.Result) {
		var list []string
		switch key {
		case "command_path":
			r.Path, hasPath = tokens(value), true
			return
		case "target":
			target = value
			return
		case "any_args":
			list = tokens(value)
			r.AnyArgs = list
		case "exclude_args":
			list = tokens(value)
			r.ExcludeArgs = list
		default:
			return
		}
		if list == nil || hasRepeat(list) {
			field, cause = ".match."+key, tokensFault+", without repeats"
		}
	})
	if target.Exists() && cause == "" {
		r.Target, field, cause = r.Book.readConditions(target, ".match.target", targetParts)
		if !hasPath && (r.Target != nil || cause != "") { // The rule is about all that the program does there.
			r.Path = []string{}
		}
	}
	if r.Path == nil {
		return ".match.command_path", tokensFault
	}
	return field, cause
}

func hasRepeat(list []string) bool {
	sorted := append(make([]string, 0, 8), list...) // A usual list stays on the stack.
	slices.Sort(sorted)
	return len(slices.Compact(sorted)) < len(list)
}

// tokens is a list of words, or nil if the value is anything else.
func tokens(list gjson.Result) []string {
	if !list.IsArray() {
		return nil
	}
	words := make([]string, 0, min(strings.Count(list.Raw, ",")+1, maxTokens))
	list.ForEach(func(_, item gjson.Result) bool {
		words = append(words, item.Str)
		return len(words) <= maxTokens
	})
	if len(words) == 0 || len(words) > maxTokens || slices.Contains(words, "") {
		return nil
	}
	return words
}

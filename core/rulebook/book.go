// Package rulebook reads custom rules and matches commands against them.
//
// A [Scope], the user's or a project's, has a rule.json that lists sources. Each
// source is a [Book] in a folder beside it. Package manage edits those files.
package rulebook

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/tidwall/gjson"

	"safety-net/core/configfile"
	"safety-net/core/rule"
	"safety-net/core/word"
)

// The limits of one rulebook.
const (
	maxRules  = 1024
	maxTests  = 2048
	maxTokens = 1024
	maxReason = 256
)

const (
	nameFault    = "must be a letter followed by at most 63 letters, digits, - or _"
	commandFault = "must be a letter followed by letters, digits, - or _"
	reasonFault  = "must be 1 to 256 characters long"
	intentFault  = "must be hard_stop, use_alternative, scope_down, manual_only or stop_and_explain"
)

// Book is one rulebook.json, without its invalid rules.
type Book struct {
	Format       int // rulebook_version
	Name         string
	Version      string
	MigratedFrom string
	Rules        []Rule

	Source string // as rule.json lists it
	Scope  string // "user" or "project"
	File   *configfile.File
}

// Rule is one custom rule. Version 1 has Subcommand and BlockArgs; version 2
// has Path, AnyArgs and ExcludeArgs.
type Rule struct {
	Book    *Book
	Name    string
	Command string
	Reason  string
	Intent  rule.Intent

	Subcommand  string
	BlockArgs   []string
	Path        []string
	AnyArgs     []string
	ExcludeArgs []string

	// Off and Reworded record what rule.json's overrides did.
	Off, Reworded bool
	// JSON is the rule as written.
	JSON string
}

// Key names the rule in overrides.
func (r *Rule) Key() string { return r.Book.Name + "/" + r.Name }

// IsCommand reports whether text can be the name of a program in a rule.
func IsCommand(text string) bool {
	for i := range len(text) {
		if c := text[i]; (c|0x20 < 'a' || c|0x20 > 'z') && (i == 0 || (c < '0' || c > '9') && c != '_' && c != '-') {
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

// ReadBook reads the rulebook that must have the given name. What is wrong with
// it is noted in f.
func ReadBook(f *configfile.File, name string) *Book {
	b := &Book{Name: name, File: f}
	if !f.Root.Exists() {
		return b
	}
	var format, named, version, commands, rules gjson.Result
	f.Members(f.Root, "", func(key string, value gjson.Result) {
		switch key {
		case "rulebook_version":
			format = value
		case "name":
			named = value
		case "version":
			version = value
		case "allowed_commands":
			commands = value
		case "rules":
			rules = value
		case "migrated_from":
			b.MigratedFrom = value.Str
		}
	})
	if format.Num != 1 && format.Num != 2 {
		f.Reject(format, "rulebook_version", "must be 1 or 2")
		return b
	}
	if named.Str != name {
		f.Reject(named, "name", `must be "`+name+`", like its folder`)
	}
	if b.Format, b.Version = int(format.Num), version.Str; b.Version == "" {
		f.Reject(version, "version", "must be a string that is not empty")
	}
	if !commands.Exists() || !rules.Exists() {
		f.Reject(f.Root, "", "allowed_commands and rules are required")
	}
	listed := map[string]bool{}
	f.Strings(commands, "allowed_commands", func(command string) string {
		if !IsCommand(command) {
			return commandFault
		} else if listed[command] {
			return "is listed twice"
		}
		listed[command] = true
		return ""
	})
	b.readRules(rules, listed)
	return b
}

// readRules keeps each rule that can be matched. Listed may be nil.
func (b *Book) readRules(rules gjson.Result, listed map[string]bool) {
	expected := min(strings.Count(rules.Raw, "{")/b.Format, maxRules) // a version 2 rule is two objects
	names := make(map[string]bool, expected)
	b.Rules = make([]Rule, 0, expected)
	b.File.Items(rules, "rules", func(index int, value gjson.Result) {
		if index >= maxRules {
			if index == maxRules {
				b.File.Reject(value, "rules", "only the first 1,024 rules are used")
			}
			return
		}
		r, field, cause := b.readRule(value)
		name := strings.ToLower(r.Name)
		if cause == "" { // what else may be wrong is reported, but leaves the rule on
			switch {
			case !isIntent(string(r.Intent)):
				field, cause, r.Intent = ".intent", intentFault, rule.ManualOnly
			case !isReason(r.Reason):
				field, cause, r.Reason = ".reason", reasonFault, fmt.Sprintf("%.256s", r.Reason)
			case names[name]:
				field, cause = ".name", "is used by an earlier rule"
			case listed != nil && !listed[r.Command]:
				field, cause = ".command", "must be listed in allowed_commands"
			}
			b.Rules = append(b.Rules, r)
		}
		if names[name] = true; cause != "" {
			b.File.Reject(value, configfile.Item("rules", index)+field, cause)
		}
	})
}

func (b *Book) readRule(value gjson.Result) (r Rule, field, cause string) {
	r = Rule{Book: b, Intent: rule.ManualOnly, JSON: value.Raw}
	if !value.IsObject() {
		return r, "", "must be an object"
	}
	var subcommand, blockArgs, match gjson.Result
	value.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "name":
			r.Name = value.Str
		case "command":
			r.Command = value.Str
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
		return true
	})
	switch {
	case !IsName(r.Name):
		return r, ".name", nameFault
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
	if r.Subcommand, r.BlockArgs = subcommand.Str, tokens(blockArgs); r.BlockArgs == nil {
		return r, ".block_args", tokensFault
	}
	return r, "", ""
}

const tokensFault = "must list 1 to 1,024 strings that are not empty"

func (r *Rule) readMatch(match gjson.Result) (field, cause string) {
	match.ForEach(func(key, value gjson.Result) bool {
		var list []string
		switch key.Str {
		case "command_path":
			r.Path = tokens(value)
			return true
		case "any_args":
			list = tokens(value)
			r.AnyArgs = list
		case "exclude_args":
			list = tokens(value)
			r.ExcludeArgs = list
		default:
			return true
		}
		if list == nil || hasRepeat(list) {
			field, cause = ".match."+key.Str, tokensFault+", without repeats"
		}
		return true
	})
	if r.Path == nil {
		return ".match.command_path", tokensFault
	}
	return field, cause
}

func hasRepeat(list []string) bool {
	sorted := append(make([]string, 0, 8), list...) // a usual list stays on the stack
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

// Test is an example that a rulebook gives of itself.
type Test struct {
	Command string
	Blocked bool
	Rule    string
	Field   string
	At      gjson.Result
}

// Tests reads the examples, and notes the malformed ones. Loading passes them
// over, since they decide no verdict.
func (b *Book) Tests() []Test {
	var tests []Test
	b.File.Items(b.File.Root.Get("tests"), "tests", func(index int, value gjson.Result) {
		expect := value.Get("expect").Str
		t := Test{value.Get("command").Str, expect == "blocked", value.Get("rule").Str, configfile.Item("tests", index), value}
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

// Package rulebook reads custom rules and matches commands against them.
//
// A [Scope], an administrator's, the user's or a project's, has a rule.json that lists sources. Each
// source is a [Book] in a folder beside it. Package manage edits those files.
package rulebook

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/core/policy/configfile"
	"safety-net/core/rule"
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

// ReadBook reads the rulebook that must have the given name. What is wrong with
// it is noted in f.
func ReadBook(f *configfile.File, name string) *Book {
	b := &Book{Name: name, File: f}
	if !f.Root.Exists() {
		return b
	}
	members := f.Top()
	format, named, version := members["rulebook_version"], members["name"], members["version"]
	commands, rules := members["allowed_commands"], members["rules"]
	b.MigratedFrom = members["migrated_from"].Str
	if format.Num != 1 && format.Num != 2 {
		f.Reject(format, "rulebook_version", "must be 1 or 2")
		return b
	}
	if named.Str != name {
		f.Reject(named, "name", `must be "`+name+`", like its folder`)
	}
	b.Format, b.Version = int(format.Num), version.Str
	if b.Version == "" {
		f.Reject(version, "version", "must be a string that is not empty")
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
	if !commands.Exists() {
		listed = nil
	}
	b.readRules(rules, listed)
	hasCommands := slices.ContainsFunc(b.Rules, func(r Rule) bool { return r.Command != "" })
	if !rules.Exists() || hasCommands && !commands.Exists() {
		f.Reject(f.Root, "", "allowed_commands and rules are required")
	}
	return b
}

// readRules keeps each rule that can be matched. Listed holds the programs that the
// rulebook declares, and is nil for legacy rules, which declare none.
func (b *Book) readRules(rules gjson.Result, listed map[string]bool) {
	expected := min(strings.Count(rules.Raw, "{")/b.Format, maxRules) // A version 2 rule is two objects.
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
		if cause == "" { // What else may be wrong is reported, but leaves the rule on.
			switch {
			case !isIntent(string(r.Intent)):
				field, cause, r.Intent = ".intent", intentFault, rule.ManualOnly
			case r.hasUnknownVerdict:
				field, cause = ".verdict", `must be "ask" or "deny"; the rule denies`
			case !isReason(r.Reason):
				field, cause, r.Reason = ".reason", reasonFault, fmt.Sprintf("%.256s", r.Reason)
			case names[name]:
				field, cause = ".name", "is used by an earlier rule"
			case listed != nil && r.Command != "" && !listed[r.Command]:
				field, cause = ".command", "must be listed in allowed_commands"
			}
			b.Rules = append(b.Rules, r)
		}
		names[name] = true
		if cause != "" {
			b.File.Reject(value, configfile.Item("rules", index)+field, cause)
		}
	})
}

package policy

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"safety-net/core/rule"
)

// Exception lets one rule pass for one target. In a policy it is a line of text: the
// rule's id, and then all that is known of the target, as in
//
//	database.wipe host=localhost database=app_dev
//
// It covers a finding only if both have the same keys with the same values, so one
// that was saved for a database here does not cover its namesake on a server. A value
// with a space is written in double quotes.
type Exception struct {
	Rule   string
	Target map[string]string
}

// exceptionKeys are the keys of a target, in the order that they are written.
var exceptionKeys = []string{"host", "context", "database", "branch", "name", "path", "command", "machine", "project"}

func (e Exception) String() string {
	text := e.Rule
	for _, key := range exceptionKeys {
		value := e.Target[key]
		if quoted := strconv.Quote(value); strings.Contains(value, " ") || quoted != `"`+value+`"` {
			value = quoted
		}
		if value != "" {
			text += " " + key + "=" + value
		}
	}
	return text
}

func parseException(text string) (Exception, error) {
	id, rest, _ := strings.Cut(strings.TrimSpace(text), " ")
	e := Exception{Rule: id, Target: map[string]string{}}
	for rest = strings.TrimSpace(rest); rest != ""; rest = strings.TrimSpace(rest) {
		key, after, hasValue := strings.Cut(rest, "=")
		if !hasValue || !slices.Contains(exceptionKeys, key) {
			return e, errors.New("must be a rule's id and then KEY=VALUE, with keys among " + strings.Join(exceptionKeys, ", "))
		}
		if quoted, err := strconv.QuotedPrefix(after); err == nil {
			e.Target[key], _ = strconv.Unquote(quoted) // It has just been checked.
			rest = after[len(quoted):]
		} else {
			e.Target[key], rest, _ = strings.Cut(after, " ")
		}
	}
	known := rule.Find(id)
	isUsersRule := strings.HasPrefix(id, rule.CustomPrefix) || strings.Contains(id, "guardrails") || id == DenyPath
	switch {
	case known == nil && !isUsersRule:
		return e, errors.New("unknown rule id")
	case known != nil && known.Is(rule.Catastrophic):
		return e, errors.New("names a catastrophic rule, which has no exceptions")
	case len(e.Target) == 0:
		return e, errors.New("needs a target; to switch the rule off everywhere, use an override")
	}
	return e, nil
}

// Excepts reports whether the user has saved this exception.
func (p *Policy) Excepts(wanted Exception) bool {
	text := wanted.String()
	return slices.ContainsFunc(p.Settings.List(Exceptions), func(entry string) bool {
		saved, err := parseException(entry)
		return err == nil && saved.String() == text
	})
}

// Insists reports whether a setting switches a rule on by its id, so that no proof lifts it.
func (p *Policy) Insists(r *rule.Rule) bool { return p.overrides[r.ID] == "on" }

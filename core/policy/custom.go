package policy

import (
	"slices"
	"strings"

	"safety-net/core/host"
	"safety-net/core/host/place"
	"safety-net/core/policy/rulebook"
	"safety-net/core/rule"
)

// PathRule is a custom rule on paths, with its entries compiled.
type PathRule struct {
	*rulebook.Rule
	List PathList
}

// Custom is a rulebook's rule as the judge knows rules.
func Custom(r *rulebook.Rule) *rule.Rule {
	made := usersRule(rule.CustomPrefix+r.Key(), r.Intent, "["+r.Key()+"] "+r.Reason)
	made.Verdict = r.Verdict
	return made
}

// compilePathRules reads each entry as one of protected_paths in its scope is read.
func (p *Policy) compilePathRules(places *place.Map) {
	for r := range p.CustomRules {
		if r.Paths == nil {
			continue
		}
		var entries Policy
		for _, path := range r.Paths {
			entry := Setting{Field: ProtectedPaths, Value: path, Scope: r.Book.Scope, root: p.Files.Root}
			entries.Settings = append(entries.Settings, entry)
		}
		p.PathRules = append(p.PathRules, PathRule{r, entries.pathList(places, ProtectedPaths)})
	}
}

// MatchTool lists the custom rules that stop a call of a tool, whose input is JSON.
func (p *Policy) MatchTool(name, input string) []*rule.Rule {
	var matched []*rule.Rule
	for r := range p.CustomRules {
		if r.Tools != nil && name != "" && r.MatchesTool(name, input) {
			matched = append(matched, Custom(r))
		}
	}
	return matched
}

// MindsTarget reports whether a custom rule has a condition on a program's target.
func (p *Policy) MindsTarget(program string) bool {
	for r := range p.CustomRules {
		if r.Target != nil && strings.EqualFold(r.Command, program) {
			return true
		}
	}
	return false
}

// OfRulebook is a policy in which nothing but one rulebook, and what cannot be switched
// off, stops a call. A rulebook's tests are judged under it.
func OfRulebook(places *place.Map, b *rulebook.Book) *Policy {
	p := &Policy{Files: Files{Root: places.Project}, Scopes: []*rulebook.Scope{{Books: []*rulebook.Book{b}}}}
	for _, field := range []string{DestructiveEnabled, SecretsEnabled, CheckpointsEnabled} {
		p.Settings = append(p.Settings, Setting{Field: field, Value: "false"})
	}
	p.compile(&host.Host{})
	p.compileLists(places)
	return p
}

// strictest is the first rule that denies, or else the first that asks, or nil.
func strictest(rules []*rulebook.Rule, matches func(*rulebook.Rule) bool) *rulebook.Rule {
	for _, verdict := range []rule.Verdict{rule.Deny, rule.Ask} {
		if at := slices.IndexFunc(rules, func(r *rulebook.Rule) bool { return r.Verdict == verdict && matches(r) }); at >= 0 {
			return rules[at]
		}
	}
	return nil
}

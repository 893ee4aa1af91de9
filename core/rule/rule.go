// Package rule is the catalog of built-in rules, as data. Refusals, the rule
// reference, the dashboard and a test of every example all come from it.
package rule

import (
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/secret"
)

// Verdict is the answer to a call. A greater one is stricter.
type Verdict uint8

// The verdicts. Allow is silence: the agent's own permissions still apply.
const (
	Allow Verdict = iota
	Ask
	Deny
)

func (v Verdict) String() string { return [...]string{"allow", "ask", "deny"}[v] }

// Intent is what a refused agent should do next.
type Intent string

// The intents.
const (
	HardStop       Intent = "hard_stop"
	UseAlternative Intent = "use_alternative"
	ScopeDown      Intent = "scope_down"
	ManualOnly     Intent = "manual_only"
	StopAndExplain Intent = "stop_and_explain"
)

// Gate is the capability that switches a rule on. The zero value is always on.
type Gate string

// The gates.
const (
	FailClosed           Gate = "fail_closed"
	ParanoidRm           Gate = "paranoid_rm"
	ParanoidInterpreters Gate = "paranoid_interpreters"
	OptIn                Gate = "opt_in" // only an override turns it on
)

// Trait is a property of a rule that the judge acts on.
type Trait uint16

// The traits.
const (
	// Catastrophic rules cannot be switched off or excused.
	Catastrophic Trait = 1 << iota
	// Irreversible rules apply inside scripts and build files too.
	Irreversible
	// LocalDiscard rules lose only one work tree's changes, which worktree mode allows.
	LocalDiscard
	// Review rules guard what a checkpoint can restore, so they pass when nobody can be asked.
	Review
	// Explicit rules are the user's own orders, which no other setting excuses.
	Explicit
	// ApprovedOnce rules ask only once in a session for the same tool and target.
	ApprovedOnce
	// InProduction rules apply only to an operation whose target is production.
	InProduction
)

// Rule is one reason to stop a call.
type Rule struct {
	ID string
	// Verb is the operation that the rule stops. The judge finds the rules that have
	// none from what happens to files.
	Verb    effect.Verb
	Verdict Verdict
	Intent  Intent
	Gate    Gate
	Traits  Trait
	Reason  string // what is at stake
	Safer   string // a way that the guard allows
	// Harmful is a shell command that the rule stops; Harmless is a look-alike that passes.
	Harmful, Harmless string
}

// Is reports whether the rule has a trait.
func (r *Rule) Is(trait Trait) bool { return r.Traits&trait != 0 }

// Secret reports whether the rule protects a secret file.
func (r *Rule) Secret() bool { return strings.HasPrefix(r.ID, "secret.") }

// ProtectsGuard reports whether the rule protects the guard itself, or stands for its failure.
func (r *Rule) ProtectsGuard() bool {
	return strings.HasPrefix(r.ID, "guard.") || r.ID == PolicyProtection || r.ID == PolicyApplyProtection
}

// Group is rules on one subject.
type Group struct {
	Title string
	Rules []Rule
}

// Groups lists every rule but those for secret files.
func Groups() []Group {
	return []Group{
		{"Deleting", deleting}, {"Deleting on Windows", deletingOnWindows}, {"Writing", writing}, {"Git", git},
		{"Other version control", otherVersionControl}, {"Publishing and sending", sharing},
		{"Processes, devices and access", machines},
		{"Code that cannot be checked", execution}, {"Disks and the system", system},
		{"Data and services", services}, {"Production and infrastructure", production},
		{"The guard itself", guarding},
	}
}

// All lists every rule.
func All() []*Rule {
	var all []*Rule
	for _, group := range Groups() {
		for i := range group.Rules {
			all = append(all, &group.Rules[i])
		}
	}
	all = append(all, ForContents()...)
	for _, pattern := range secret.Patterns() {
		r := ForSecret(pattern.ID)
		r.Harmful, r.Harmless = "cat "+pattern.Example, "cat .env.example"
		all = append(all, r)
	}
	return all
}

// Get is the rule whose id is one of this package's constants.
func Get(id string) *Rule {
	if r := Find(id); r != nil {
		return r
	}
	panic("no rule has the id " + id)
}

// Find is the rule with this id, or nil.
func Find(id string) *Rule {
	if secret.IsOtherID(id) {
		return ForSecret(id)
	}
	if strings.HasPrefix(id, "secret.") {
		for _, pattern := range secret.Patterns() {
			if pattern.ID == id {
				return ForSecret(id)
			}
		}
	}
	for _, group := range Groups() {
		for i := range group.Rules {
			if group.Rules[i].ID == id {
				return &group.Rules[i]
			}
		}
	}
	return nil
}

// ForVerb is the rule that stops an operation, or nil.
func ForVerb(verb effect.Verb) *Rule {
	for _, group := range Groups() {
		for i := range group.Rules {
			if group.Rules[i].Verb == verb {
				return &group.Rules[i]
			}
		}
	}
	return nil
}

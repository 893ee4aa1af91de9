// Package policy compiles an administrator's, the user's and the project's settings into one value.
//
// [Load] reads policy.json, guardrails.json and the rulebooks of each scope,
// and the environment. A broken file never fails it: what is valid applies, and
// the rest is listed in [Policy.Problems]. A project tightens at once, and
// loosens only what the user has trusted. Neither goes below what an administrator
// has set (managed.go).
package policy

import (
	"slices"
	"strings"

	"safety-net/core/internal/glob"
	"safety-net/core/policy/configfile"
	"safety-net/core/policy/rulebook"
	"safety-net/core/rule"
)

// The scopes.
const (
	Managed = rulebook.Managed
	User    = rulebook.User
	Project = rulebook.Project
)

// Policy is what is enforced. It does not change once loaded.
type Policy struct {
	// Observing is set in trial mode, where most stops are only logged.
	Observing bool

	FailClosed           bool
	ParanoidRm           bool
	ParanoidInterpreters bool
	WorktreeMode         bool
	FeatureForcePush     bool
	SecretReads          bool
	DestructiveOff       bool
	SecretsOff           bool

	// LogAllowed is set when allowed commands are logged as well as stopped ones.
	LogAllowed    bool
	RetentionDays int
	// RetentionUnsure is set when a fault in the user's file may hide a longer
	// retention. Nothing is pruned then.
	RetentionUnsure bool
	Checkpoints     Checkpoints

	// The lists of policy.json, and those of guardrails.json.
	DeleteAllowed, Denied, SecretsAllowed   PathList
	Protected, Asked, SecretGlobs, Exempted PathList
	AllowCommands, BlockCommands            []*glob.Glob

	// Scopes hold the custom rules: the administrator's, the user's, then the project's.
	Scopes    []*rulebook.Scope
	PathRules []PathRule

	// Files are where the settings come from, and Settings those in force.
	Files    Files
	Settings Settings
	// Loosenings are what the project's files relax, whether in force or not.
	Loosenings []Loosening
	// TightenOnly is set when the environment rules out all loosenings.
	TightenOnly bool
	// TrustedFolder is the entry of trusted_folders that puts the loosenings in force, if one does.
	TrustedFolder string
	Problems      configfile.Problems

	// Floor is the managed policy by itself, or nil. Overruled are the settings below it.
	Floor     *Policy
	Overruled []Overruled

	isFloor      bool
	overrides    map[string]string
	capabilities [3]Capability
}

// Files names the configuration of one project. A path is empty where there is
// no home or no project.
type Files struct {
	// ManagedFolder and ManagedPolicy are empty on a machine that has no such folder.
	ManagedFolder, ManagedPolicy string
	UserFolder                   string
	// Root is the folder that holds the project's files.
	Root                      string
	UserPolicy, ProjectPolicy string
	// Read lists the policy.json and guardrails.json files that exist.
	Read []string
}

// Exists reports whether one of the files was there to be read.
func (f Files) Exists(path string) bool { return slices.Contains(f.Read, path) }

// Checkpoints are the settings of the checkpoint store.
type Checkpoints struct {
	Enabled bool
	// The limits are in bytes: for one file, for the known targets of one call,
	// for one project's store and for all stores together.
	MaxFile, MaxTargets, MaxProject, MaxTotal int64
}

// Level names the capabilities that are on.
func (p *Policy) Level() string {
	switch [3]bool{p.FailClosed, p.ParanoidRm, p.ParanoidInterpreters} {
	case [3]bool{}:
		return "standard"
	case [3]bool{true}:
		return "strict"
	case [3]bool{true, true, true}:
		return "paranoid"
	}
	return "custom"
}

// Has reports whether a capability is on.
func (p *Policy) Has(gate rule.Gate) bool {
	return gate == "" || gate == rule.FailClosed && p.FailClosed || gate == rule.ParanoidRm && p.ParanoidRm ||
		gate == rule.ParanoidInterpreters && p.ParanoidInterpreters
}

// Verdict is what a rule gives when it matches.
func (p *Policy) Verdict(r *rule.Rule) rule.Verdict {
	switch state := p.overrides[r.ID]; {
	case r.Is(rule.Catastrophic):
		return r.Verdict
	case p.switchedOff(r):
		return rule.Allow
	case state != "":
		return verdictOf(state)
	}
	return p.inherited(r)
}

// inherited is the verdict that the level alone gives a rule.
func (p *Policy) inherited(r *rule.Rule) rule.Verdict {
	if !p.Has(r.Gate) {
		return rule.Allow
	}
	return r.Verdict
}

func verdictOf(state string) rule.Verdict {
	return rule.Verdict(slices.Index([]string{"off", "ask", "on"}, state))
}

func isError(p configfile.Problem) bool { return !p.Warning }

// DenyPath is the id of a stop by deny_paths.
const DenyPath = "secret.deny-path"

// switchedOff reports whether a master switch covers r. None covers the user's
// own rules, or those that protect the guard and git's metadata.
func (p *Policy) switchedOff(r *rule.Rule) bool {
	family, _, _ := strings.Cut(r.ID, ".")
	switch family {
	case "custom", "guardrails", "guard", rule.GitMetadataProtection:
		return false
	case "secret", "credentials":
		return p.SecretsOff && r.ID != DenyPath
	}
	return p.DestructiveOff
}

// IsWrapper reports whether the user has declared a program to be a wrapper.
func (p *Policy) IsWrapper(name string) bool {
	for _, scope := range p.Scopes {
		if slices.ContainsFunc(scope.Wrappers, func(wrapper string) bool { return strings.EqualFold(wrapper, name) }) {
			return true
		}
	}
	return false
}

// Enforces reports whether path is a listed rulebook or its folder.
func (p *Policy) Enforces(path string) bool {
	for _, scope := range p.Scopes {
		for _, source := range scope.Sources {
			folder := strings.ToLower(scope.Rules() + "/" + source.Name)
			if rest, ok := strings.CutPrefix(strings.ToLower(path), folder); ok && (rest == "" || rest[0] == '/') {
				return true
			}
		}
	}
	return false
}

// Books lists the rulebooks in force, in the order that they are tried.
func (p *Policy) Books() []*rulebook.Book {
	var books []*rulebook.Book
	for _, scope := range p.Scopes {
		books = append(books, scope.Books...)
	}
	return books
}

// CustomRules visits the custom rules in force, in order.
func (p *Policy) CustomRules(yield func(*rulebook.Rule) bool) {
	for _, scope := range p.Scopes {
		for _, book := range scope.Books {
			for i := range book.Rules {
				if !book.Rules[i].Off && !yield(&book.Rules[i]) {
					return
				}
			}
		}
	}
}

// Degraded reports whether some of the configuration is at fault.
func (p *Policy) Degraded() bool { return len(p.Problems) > 0 }

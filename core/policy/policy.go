// Package policy compiles the user's and the project's settings into one value.
package policy

import (
	"strings"

	"safety-net/core/place"
	"safety-net/core/rule"
)

// Policy is what is enforced. It does not change once loaded.
type Policy struct {
	FailClosed           bool
	ParanoidRm           bool
	ParanoidInterpreters bool
	WorktreeMode         bool

	// LogAllowed is set when allowed commands are logged as well as stopped ones.
	LogAllowed  bool
	Checkpoints Checkpoints
}

// Checkpoints are the settings of the checkpoint store.
type Checkpoints struct {
	Enabled bool
	// The limits are in bytes: for one file, for the known targets of one call,
	// for one project's store and for all stores together.
	MaxFile, MaxTargets, MaxProject, MaxTotal int64
}

// Load reads the settings that apply to a project.
func Load(places *place.Map) *Policy {
	h := places.Host
	on := func(name string) bool {
		value, ok := h.LookupEnv("CC_SAFETY_NET_" + name)
		if !ok {
			value = h.Getenv("SAFETY_NET_" + name)
		}
		return value == "1" || strings.EqualFold(value, "true")
	}
	level, scope := h.Getenv("CC_SAFETY_NET_LEVEL"), h.Getenv("CC_SAFETY_NET_AUDIT_SCOPE")
	paranoid := level == "paranoid" || on("PARANOID")
	return &Policy{
		FailClosed:           level == "strict" || level == "paranoid" || on("STRICT"),
		ParanoidRm:           paranoid || on("PARANOID_RM"),
		ParanoidInterpreters: paranoid || on("PARANOID_INTERPRETERS"),
		WorktreeMode:         on("WORKTREE"),
		LogAllowed:           scope == "" || scope == "all",
		Checkpoints:          Checkpoints{true, 32 << 20, 256 << 20, 1 << 30, 4 << 30},
	}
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
	if !p.Has(r.Gate) {
		return rule.Allow
	}
	return r.Verdict
}

// IsWrapper reports whether the user has declared a program to be a wrapper.
func (p *Policy) IsWrapper(string) bool { return false }

// Enforces reports whether path is an active rulebook or its folder.
func (p *Policy) Enforces(string) bool { return false }

package proposal

import (
	"strings"

	"safety-net/core/policy"
	"safety-net/core/rule"
)

// Weakens reports whether one of the [Proposal.Changes] gives less protection. A change
// to the user's file reaches every project, so it counts even where this one overrides it.
func (p *Proposal) Weakens(c Change) bool {
	return weakens(p.own.before, p.own.after, c.Field) || p.Scope == policy.User && weakens(p.Before, p.After, c.Field)
}

func weakens(before, after *policy.Policy, name string) bool {
	for _, overrides := range []string{policy.DestructiveOverrides, policy.SecretOverrides} {
		if id, ok := strings.CutPrefix(name, overrides+"."); ok {
			return after.Verdict(rule.Get(id)) < before.Verdict(rule.Get(id))
		}
	}
	switch gate, isGate := strings.CutPrefix(name, policy.CapabilityOverrides); {
	case isGate:
		return before.Has(rule.Gate(gate)) && !after.Has(rule.Gate(gate))
	case name == policy.SecretDeny:
		return len(without(before.Settings.List(name), after.Settings.List(name))) > 0
	case policy.FieldNamed(name).Kind == policy.List:
		return len(without(after.Settings.List(name), before.Settings.List(name))) > 0
	}
	return before.Relaxes(policy.Setting{Field: name, Value: after.Settings.Value(name)})
}

package proposal

import (
	"slices"
	"strings"

	"safety-net/core/policy"
	"safety-net/core/rule"
)

// Weakens reports whether one of the [Proposal.Changes] gives less protection than is in force.
func (p *Proposal) Weakens(c Change) bool {
	for _, field := range policy.Fields {
		if id, ok := strings.CutPrefix(c.Field, field.Name+"."); ok && field.Kind == policy.Overrides {
			return p.After.Verdict(rule.Get(id)) < p.Before.Verdict(rule.Get(id))
		} else if c.Field != field.Name {
			continue
		}
		switch gate, isGate := strings.CutPrefix(c.Field, policy.CapabilityOverrides); {
		case isGate:
			return p.Before.Has(rule.Gate(gate)) && !p.After.Has(rule.Gate(gate))
		case c.Field == policy.SecretDeny:
			return hasMore(p.Before.Settings.List(c.Field), p.After.Settings.List(c.Field))
		case field.Kind == policy.List:
			return hasMore(p.After.Settings.List(c.Field), p.Before.Settings.List(c.Field))
		}
		return p.Before.Relaxes(policy.Setting{Field: c.Field, Value: p.After.Settings.Value(c.Field)})
	}
	return false
}

func hasMore(items, than []string) bool {
	return slices.ContainsFunc(items, func(item string) bool { return !slices.Contains(than, item) })
}

package policy

import (
	"slices"
	"strconv"
	"strings"

	"safety-net/core/rule"
)

// Loosening is one way in which a project's files relax the user's policy.
type Loosening struct {
	Consent
	Text string `json:"text"`
	File string `json:"file"`
	// Trusted is set when it is in force.
	Trusted bool `json:"trusted"`
	// Trustable is set when consent is all that it needs.
	Trustable bool `json:"trustable"`
}

// Relaxes reports whether adding a setting would loosen p.
func (p *Policy) Relaxes(s Setting) bool { return p.loosening(s) != "" }

// loosening describes what a project's setting relaxes in p, or returns "".
func (p *Policy) loosening(s Setting) string {
	field, subject := FieldNamed(s.Field), "project policy "
	if field == nil {
		field, subject = fieldNamed(GuardrailsFields, s.Field), "project guardrails.json "
	}
	switch field.Kind {
	case Choice:
		current := p.Settings.Value(s.Field)
		if slices.Index(field.Choices, s.Value) < slices.Index(field.Choices, current) {
			return subject + "lowers " + strings.TrimPrefix(s.Field, "safety.") + ": " + current + " -> " + s.Value
		}
	case Switch:
		current := p.Settings.Value(s.Field)
		if gate, ok := strings.CutPrefix(s.Field, CapabilityOverrides); ok {
			current = strconv.FormatBool(p.Has(rule.Gate(gate)))
		}
		if s.Value == field.loose && current != s.Value {
			return subject + field.loosening
		}
	case Number:
		if (Settings{s}).number(s.Field) < p.Settings.number(s.Field) {
			return subject + "lowers " + s.Field + ": " + p.Settings.Value(s.Field) + " -> " + s.Value
		}
	case List:
		isSame := func(o Setting) bool { return o.Field == s.Field && o.Value == s.Value && o.root == s.root }
		if field.loosening != "" && !slices.ContainsFunc(p.Settings, isSame) {
			return subject + field.loosening + s.Value
		}
	case Overrides:
		r := ruleOf(s)
		if verdictOf(s.Value) >= p.Verdict(r) || r.Is(rule.Catastrophic) {
			return ""
		}
		if s.Value == "ask" {
			return subject + "only asks for rule " + s.Rule
		}
		return subject + "disables rule " + s.Rule
	}
	return ""
}

func ruleOf(override Setting) *rule.Rule {
	if override.Field == SecretOverrides {
		return rule.ForSecret(override.Rule)
	}
	return rule.Get(override.Rule)
}

// Pending lists the loosenings that wait for the user's consent.
func (p *Policy) Pending() []Loosening {
	return slices.DeleteFunc(slices.Clone(p.Loosenings), func(l Loosening) bool { return l.Trusted || !l.Trustable })
}

// Trustable lists the consents that the project's loosenings need, given or not.
func (p *Policy) Trustable() (consents []Consent) {
	for _, l := range p.Loosenings {
		if l.Trustable {
			consents = append(consents, l.Consent)
		}
	}
	return consents
}

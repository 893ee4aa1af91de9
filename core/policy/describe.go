package policy

import (
	"maps"
	"slices"
	"strings"

	"safety-net/core/policy/rulebook"
	"safety-net/core/rule"
)

// The types here describe a policy in the JSON that cc-safety-net prints.

// State is "ready", or "degraded" with the reason.
type State struct {
	State  string `json:"state"`
	Reason string `json:"reason,omitempty"`
}

// State tells whether all of the configuration is in force.
func (p *Policy) State() State {
	if !p.Degraded() {
		return State{State: "ready"}
	}
	return State{"degraded", strings.Join(p.Problems.Strings(), "; ")}
}

// TrialNote says what trial mode leaves in force, and which file asks for it. It is for
// a policy that is [Policy.Observing].
func (p *Policy) TrialNote() string {
	stops := "catastrophic rules and self-protection"
	if p.Floor != nil && !p.Floor.Observing {
		stops = "catastrophic rules, self-protection and the managed policy"
	}
	return p.Settings.Find(Mode).File + ` loosens the guard with "mode": "observe": only ` + stops + " stop a call"
}

// Safety describes the level and the overrides of destructive rules.
type Safety struct {
	SelectedPreset string                   `json:"selectedPreset"`
	Level          string                   `json:"level"`
	Capabilities   map[rule.Gate]Capability `json:"capabilities"`
	RuleOverrides  map[string]string        `json:"ruleOverrides"`
	Weakened       []string                 `json:"weakenedRuleOverrides"`
	RuleCounts     struct {
		Stored    int `json:"stored"`
		Effective int `json:"effective"` // overrides that change a verdict
	} `json:"ruleCounts"`
	Scopes  *Scopes     `json:"policyScopes,omitempty"`
	Mode    string      `json:"mode"`
	Managed *Management `json:"managed,omitempty"`
}

// Scopes describes what a project's files change.
type Scopes struct {
	LevelScope string `json:"levelScope"` // "user", "project" or "default"
	// Weakenings are in force; Ignored are not.
	Weakenings []string `json:"weakenings"`
	Ignored    []string `json:"weakeningsIgnored,omitempty"`
}

// Safety describes the level in force.
func (p *Policy) Safety() Safety {
	s := Safety{
		SelectedPreset: p.Settings.Value(Level), Level: p.Level(), Capabilities: map[rule.Gate]Capability{},
		RuleOverrides: p.Settings.Overrides(DestructiveOverrides), Weakened: []string{},
		Mode: p.Settings.Value(Mode), Managed: p.Management(),
	}
	for i, gate := range gates {
		s.Capabilities[gate] = p.capabilities[i]
	}
	s.RuleCounts.Stored = len(s.RuleOverrides)
	for _, id := range slices.Sorted(maps.Keys(s.RuleOverrides)) {
		r := rule.Get(id)
		verdict, inherited := p.Verdict(r), p.inherited(r)
		if verdict == inherited || p.switchedOff(r) {
			continue
		}
		s.RuleCounts.Effective++
		if verdict < inherited {
			s.Weakened = append(s.Weakened, id)
		}
	}
	if p.Files.Exists(p.Files.ProjectPolicy) || len(p.Loosenings) > 0 {
		s.Scopes = p.describeScopes()
	}
	return s
}

func (p *Policy) describeScopes() *Scopes {
	s := &Scopes{LevelScope: "default", Weakenings: []string{}}
	if level := p.Settings.Find(Level); level != nil {
		s.LevelScope = level.Scope
	}
	for _, l := range p.Loosenings {
		if l.Trusted {
			s.Weakenings = append(s.Weakenings, l.Text)
		} else {
			s.Ignored = append(s.Ignored, l.Text)
		}
	}
	return s
}

// Activation says why a rule is on or off.
type Activation struct {
	ID               string    `json:"id"`
	Enabled          bool      `json:"enabled"`
	InheritedEnabled bool      `json:"inheritedEnabled"`
	ChangesInherited bool      `json:"changesInherited"`
	Source           string    `json:"source"`
	Capability       rule.Gate `json:"activationCapability,omitempty"`
	Override         string    `json:"override,omitempty"`
}

// Activation explains the state of a built-in rule.
func (p *Policy) Activation(r *rule.Rule) Activation {
	a := Activation{
		ID: r.ID, Enabled: p.Verdict(r) != rule.Allow, InheritedEnabled: p.inherited(r) != rule.Allow,
		ChangesInherited: p.Verdict(r) != p.inherited(r),
		Source:           "preset", Capability: r.Gate, Override: p.overrides[r.ID],
	}
	switch gate := slices.Index(gates[:], r.Gate); {
	case r.Is(rule.Catastrophic):
	case p.switchedOff(r):
		a.Source = "master_disabled"
	case a.Override != "":
		a.Source = "rule_override"
	case gate >= 0:
		a.Source = p.capabilities[gate].Source
	}
	return a
}

// RuleConfig describes one scope's rule.json.
type RuleConfig struct {
	Path      string   `json:"path"`
	Exists    bool     `json:"exists"`
	Valid     bool     `json:"valid"`
	RuleCount int      `json:"ruleCount"` // of sources
	Errors    []string `json:"errors,omitempty"`
}

// RuleConfig describes the rule.json of one scope.
func (p *Policy) RuleConfig(scope string) RuleConfig {
	for _, s := range p.Scopes {
		if s.Name == scope {
			errs, _ := s.Problems.Split()
			return RuleConfig{
				Path: s.Config.Path, Exists: s.Config.Exists, Valid: s.Config.Exists && len(errs) == 0,
				RuleCount: len(s.Sources), Errors: errs.Strings(),
			}
		}
	}
	return RuleConfig{}
}

// EffectiveRule describes a custom rule in force.
type EffectiveRule struct {
	Source      string   `json:"source"` // its scope
	Name        string   `json:"name"`
	Command     string   `json:"command"`
	Subcommand  string   `json:"subcommand,omitempty"`
	BlockArgs   []string `json:"blockArgs"`
	Reason      string   `json:"reason"`
	CommandPath []string `json:"commandPath,omitempty"`
	AnyArgs     []string `json:"anyArgs,omitempty"`
	ExcludeArgs []string `json:"excludeArgs,omitempty"`
	Verdict     string   `json:"verdict"`
	// Subject describes what a rule of any kind is about.
	Subject string `json:"subject"`
}

// EffectiveRules describes the custom rules in force.
func (p *Policy) EffectiveRules() []EffectiveRule {
	rules := []EffectiveRule{}
	for r := range p.CustomRules {
		rules = append(rules, EffectiveRule{
			Source: r.Book.Scope, Name: r.Key(), Reason: r.Reason,
			Command: r.Command, Subcommand: r.Subcommand, BlockArgs: append([]string{}, r.BlockArgs...),
			CommandPath: r.Path, AnyArgs: r.AnyArgs, ExcludeArgs: r.ExcludeArgs,
			Verdict: r.Verdict.String(), Subject: r.Subject(),
		})
	}
	return rules
}

// Location is where a scope keeps its rules. It is false when there is no home,
// or no project.
func (p *Policy) Location(scope string) (rulebook.Location, bool) {
	if scope == Managed {
		return rulebook.ManagedLocation(p.Files.ManagedFolder), p.Floor != nil
	}
	if scope == User {
		return rulebook.UserLocation(p.Files.UserFolder), p.Files.UserFolder != ""
	}
	return rulebook.ProjectLocation(p.Files.Root), p.Files.Root != ""
}

// Customised reports whether an override changes what the level gives a destructive rule.
func (p *Policy) Customised() bool { return p.Safety().RuleCounts.Effective > 0 }

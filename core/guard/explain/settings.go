package explain

import (
	"safety-net/core/guard"
	"safety-net/core/policy"
	"safety-net/core/rule"
)

// Settings is the configuration that a verdict rests on.
type Settings struct {
	CustomRule     *CustomRule                     `json:"customRule,omitempty"`
	ConfigSource   *string                         `json:"configSource"`
	ConfigValid    bool                            `json:"configValid"`
	EffectiveLevel string                          `json:"effectiveLevel"`
	SelectedPreset string                          `json:"selectedPreset"`
	PresetScope    string                          `json:"safetyPresetScope,omitempty"`
	Capabilities   map[rule.Gate]policy.Capability `json:"effectiveCapabilities"`
	RuleOverrides  map[string]string               `json:"destructiveCommandRuleOverrides"`
	RuleActivation *policy.Activation              `json:"ruleActivation,omitempty"`
	// Notes tell of faults in the configuration, and of loosenings that wait for trust.
	Notes []string `json:"notes,omitempty"`
}

// CustomRule says where the custom rule that decided a call comes from.
type CustomRule struct {
	ID       string            `json:"id"`
	Rulebook map[string]string `json:"rulebook"`
	Source   string            `json:"source,omitempty"`
	Override map[string]string `json:"override,omitempty"`
}

func settingsOf(d *guard.Decision) Settings {
	safety := d.Policy.Safety()
	s := Settings{
		CustomRule: customRuleOf(d), ConfigValid: true, EffectiveLevel: safety.Level, SelectedPreset: safety.SelectedPreset,
		Capabilities: safety.Capabilities, RuleOverrides: safety.RuleOverrides, Notes: d.Notes(),
	}
	if safety.Scopes != nil {
		s.PresetScope = safety.Scopes.LevelScope
	}
	for _, scope := range d.Policy.Scopes {
		if scope.Config.Exists {
			s.ConfigSource, s.ConfigValid = &scope.Config.Path, scope.Config.Problems.Err() == nil
		}
	}
	for i, f := range d.Findings {
		if f.Rule.Gate != "" && (s.RuleActivation == nil || d.Finding == &d.Findings[i]) {
			activation := d.Policy.Activation(f.Rule)
			s.RuleActivation = &activation
		}
	}
	return s
}

func customRuleOf(d *guard.Decision) *CustomRule {
	for r := range d.Policy.CustomRules {
		if d.Finding == nil || d.Finding.Rule.ID != "custom."+r.Key() {
			continue
		}
		book := map[string]string{"name": r.Book.Name, "version": r.Book.Version}
		found := &CustomRule{ID: r.Key(), Rulebook: book, Source: r.Book.Source}
		if r.Reworded {
			found.Override = map[string]string{"type": "reason", "reason": r.Reason}
		}
		return found
	}
	return nil
}

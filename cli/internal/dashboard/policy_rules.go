package dashboard

import (
	"cmp"
	"slices"
	"strings"

	"safety-net/core/policy"
	"safety-net/core/policy/proposal"
	"safety-net/core/rule"
)

// ruleGroup is one fold of the list. Active counts its rules that are on, and Edited those that this file sets.
type ruleGroup struct {
	Title          string
	Rows           []ruleRow
	Active, Edited int
}

type ruleRow struct {
	*rule.Rule
	Control control
	// Tier is the lowest level that has the rule, or "locked" or "opt-in".
	Tier string
}

// ruleGroups lays out the catalog, with each rule as the draft leaves it.
func (v *policyView) ruleGroups() (destructive, secrets []ruleGroup) {
	overrides := map[string]*policy.Setting{}
	for i, setting := range v.Drafted.Settings {
		overrides[setting.Rule] = &v.Drafted.Settings[i]
	}
	add := func(groups []ruleGroup, title string, r *rule.Rule) []ruleGroup {
		at := slices.IndexFunc(groups, func(g ruleGroup) bool { return g.Title == title })
		if at < 0 {
			at, groups = len(groups), append(groups, ruleGroup{Title: title})
		}
		group, row := &groups[at], v.ruleRow(r, overrides[r.ID])
		group.Rows = append(group.Rows, row)
		if v.Drafted.Verdict(r) != rule.Allow {
			group.Active++
		}
		if row.Control.Value != "" {
			group.Edited++
		}
		return groups
	}
	for _, group := range rule.Groups() {
		for i := range group.Rules {
			destructive = add(destructive, group.Title, &group.Rules[i])
		}
	}
	for _, r := range rule.All() {
		if strings.HasPrefix(r.ID, "secret.") && r.ID != policy.DenyPath {
			secrets = add(secrets, secretGroup(r), r)
		}
	}
	return destructive, secrets
}

func secretGroup(r *rule.Rule) string {
	if r.Gate == rule.OptIn {
		return "Coding agents' settings"
	}
	return cmp.Or(map[string]string{
		"basename": "Well-known names", "pattern": "Well-known names",
		"contents": "By content", "output": "By content", "mask-written": "By content",
		"home": "In the home folder", "variant": "Copies of keys",
		"ext": "Key and vault formats", "ext-pattern": "Key and vault formats", "cli": "Coding agents' sign-ins",
	}[strings.Split(r.ID, ".")[1]], "In the project and the system")
}

func (v *policyView) ruleRow(r *rule.Rule, override *policy.Setting) ruleRow {
	row := ruleRow{Rule: r, Control: v.control(proposal.OverrideKey(r.ID))}
	switch {
	case r.Is(rule.Catastrophic):
		row.Tier = "locked"
	case r.Gate == rule.OptIn:
		row.Tier = "opt-in"
	case r.Gate == rule.FailClosed:
		row.Tier = "strict"
	case r.Gate != "":
		row.Tier = "paranoid"
	default:
		row.Tier = "standard"
	}
	c := &row.Control
	c.Label, c.InForce = r.ID, strings.Replace(v.Drafted.Verdict(r).String(), "allow", "off", 1)
	c.Options = []choice{
		{Label: "Inherit"}, {Value: "on", Label: "Deny"}, {Value: "ask", Label: "Ask"}, {Value: "off", Label: "Off"},
	}
	field, _, _ := strings.Cut(c.Key, "/")
	v.lock(c, field, r.ID)
	c.Source = map[string]string{
		"master_disabled": "the main switch", "rule_override": sourceOf(override),
		"environment": "the environment", "capability_override": "a level setting",
	}[v.Drafted.Activation(r).Source]
	return row
}

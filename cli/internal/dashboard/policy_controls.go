package dashboard

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"safety-net/core/policy"
	"safety-net/core/rule"
)

// control is one setting in the form.
type control struct {
	Key, Label, Help string
	// Kind is "switch", "options", "number" or "list".
	Kind    string
	Options []choice
	// Value is the draft's, and Stored the file's.
	Value, Stored string
	// InForce is the value under the draft, and Source says where that comes from.
	InForce, Source string
	// Others are the items of a list that come from other files.
	Others []policy.Setting
	// LockedBy is the managed file that keeps the setting from being loosened, and
	// Forbidden has the options that it rules out.
	LockedBy  string
	Forbidden map[string]bool
}

// lock notes what the managed policy has to say about a control's setting.
func (v *policyView) lock(c *control, field, ruleID string) {
	c.LockedBy, c.Forbidden = v.Drafted.LockedBy(field, ruleID), map[string]bool{}
	for _, option := range c.Options {
		setting := policy.Setting{Field: field, Rule: ruleID, Value: option.Value}
		c.Forbidden[option.Value] = option.Value != "" && v.Drafted.Forbids(setting)
	}
}

func (v *policyView) control(key string) control {
	c := control{Key: key, Kind: "options", Stored: v.Values[key]}
	c.Value = c.Stored
	if value, edited := v.Edits[key]; edited {
		c.Value = value
	}
	return c
}

// Field is the control of a field of policy.json. A project may leave any to the user's policy.
func (v *policyView) Field(name, label, help string) control {
	field := policy.FieldNamed(name)
	c := v.control(name)
	c.Label, c.Help, c.LockedBy = label, help, v.Drafted.LockedBy(name, "")
	inherits := v.Scope == policy.Project || field.Default == "" || c.LockedBy != ""
	if field.Kind == policy.List {
		c.Kind = "list"
		c.Others = slices.DeleteFunc(slices.Clone(v.Drafted.Settings), func(s policy.Setting) bool {
			return s.Field != name || s.Scope == v.Scope
		})
		return c
	}
	c.InForce, c.Source = v.Drafted.Settings.Value(name), sourceOf(v.Drafted.Settings.Find(name))
	if inherits {
		c.Options = []choice{{Label: "Inherit"}}
	} else {
		c.Value, c.Stored = cmp.Or(c.Value, field.Default), cmp.Or(c.Stored, field.Default)
	}
	switch {
	case field.Kind == policy.Number:
		c.Kind = "number"
	case field.Kind == policy.Choice:
		for _, value := range field.Choices {
			c.Options = append(c.Options, choice{Value: value, Label: strings.ToUpper(value[:1]) + value[1:]})
		}
	case inherits:
		c.Options = append(c.Options, choice{Value: "true", Label: "On"}, choice{Value: "false", Label: "Off"})
	default:
		c.Kind = "switch"
	}
	v.lock(&c, name, "")
	v.addEnvironment(&c)
	c.InForce = cmp.Or(map[string]string{"true": "on", "false": "off"}[c.InForce], c.InForce)
	return c
}

// addEnvironment corrects what is in force for the fields that more than the files decide.
func (v *policyView) addEnvironment(c *control) {
	const environment = "the environment"
	capabilities := v.Drafted.Safety().Capabilities
	if gate, ok := strings.CutPrefix(c.Key, policy.CapabilityOverrides); ok {
		capability := capabilities[rule.Gate(gate)]
		c.InForce = strconv.FormatBool(capability.Enabled)
		sources := map[string]string{"preset": "the level", "environment": environment}
		c.Source = cmp.Or(sources[capability.Source], c.Source)
	} else if c.Key == policy.WorktreeMode && v.Drafted.WorktreeMode && c.InForce != "true" {
		c.InForce, c.Source = "true", environment
	} else if level := v.Drafted.Level(); c.Key == policy.Level && level != c.InForce {
		c.InForce, c.Source = level, "the settings below"
		for _, capability := range capabilities {
			if capability.Source == "environment" {
				c.Source = environment
			}
		}
	}
}

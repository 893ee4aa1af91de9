package policy

import (
	"slices"
	"strings"

	"safety-net/core/host"
	"safety-net/core/policy/configfile"
	"safety-net/core/rule"
)

const prefix = "CC_SAFETY_NET_"

// gates are the capabilities that make up a level.
var gates = [3]rule.Gate{rule.FailClosed, rule.ParanoidRm, rule.ParanoidInterpreters}

// gateVariables are the switches in the environment that open each of the gates.
var gateVariables = [3]string{"STRICT", "PARANOID PARANOID_RM", "PARANOID PARANOID_INTERPRETERS"}

// Capability says whether a gate is open, and why.
type Capability struct {
	Enabled bool     `json:"enabled"`
	Source  string   `json:"source"` // "preset", "capability_override" or "environment"
	Sources []string `json:"sources"`
}

// variableOn is the name under which a boolean variable is switched on, or "".
func variableOn(h *host.Host, name string) string {
	name = prefix + name
	value, set := h.LookupEnv(name)
	if !set {
		name = strings.TrimPrefix(name, "CC_")
		value = h.Getenv(name)
	}
	if value == "1" || strings.EqualFold(value, "true") {
		return name
	}
	return ""
}

// Debugging reports whether the user has asked for details of failures.
func Debugging(h *host.Host) bool { return variableOn(h, "DEBUG") != "" }

func capabilities(h *host.Host, s Settings) (all [3]Capability) {
	preset, raised := s.Value(Level), h.Getenv(prefix+"LEVEL")
	for i, gate := range gates {
		c, from := &all[i], min(i+1, 2) // the rank of the first level that has it
		decide := func(enabled bool, source, detail string) {
			c.Enabled, c.Source, c.Sources = enabled, source, append(c.Sources, detail)
		}
		decide(rank(preset) >= from, "preset", "policy safety.level="+preset)
		byEnvironment := rank(raised) >= from
		if byEnvironment && !c.Enabled {
			decide(true, "environment", "env "+prefix+"LEVEL="+raised)
		}
		// A project cannot take back what the environment's level gives.
		if o := s.Find(CapabilityOverrides + string(gate)); o != nil && (o.Value == "true" || o.Scope == User || !byEnvironment) {
			decide(o.Value == "true", "capability_override", "policy "+o.Field)
		}
		for variable := range strings.FieldsSeq(gateVariables[i]) {
			if name := variableOn(h, variable); name != "" {
				decide(true, "environment", "env "+name)
			}
		}
	}
	return all
}

func environmentProblems(h *host.Host) configfile.Problems {
	if level := h.Getenv(prefix + "LEVEL"); level != "" && rank(level) < 0 {
		return configfile.Problems{{Field: prefix + "LEVEL", Cause: "must be standard, strict or paranoid, and is ignored", Warning: true}}
	}
	return nil
}

// rank orders the levels. It is negative for anything else.
func rank(level string) int { return slices.Index([]string{"standard", "strict", "paranoid"}, level) }

package policy

import (
	"slices"
	"strings"

	"safety-net/core/host"
	"safety-net/core/policy/configfile"
	"safety-net/core/rule"
)

// variablePrefix starts the name of each of our variables.
const variablePrefix = "CC_SAFETY_NET_"

var levels = []string{"standard", "strict", "paranoid"}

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
	name = variablePrefix + name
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

// capabilities works out each gate. Four things have a say, and a later one wins: the
// level in the files, the level in the environment, the gate's own override, and
// its switches in the environment. Each one that speaks is kept in Sources.
func capabilities(h *host.Host, s Settings) (all [3]Capability) {
	preset, raised := s.Value(Level), h.Getenv(variablePrefix+"LEVEL")
	for i, gate := range gates {
		c := &all[i]
		from := min(i+1, 2) // This is the rank of the lowest level that opens the gate.
		decide := func(enabled bool, source, detail string) {
			c.Enabled, c.Source, c.Sources = enabled, source, append(c.Sources, detail)
		}
		decide(rank(preset) >= from, "preset", "policy safety.level="+preset)
		byEnvironment := rank(raised) >= from
		if byEnvironment && !c.Enabled {
			decide(true, "environment", "env "+variablePrefix+"LEVEL="+raised)
		}
		// A project cannot take back what the environment's level gives.
		override := s.Find(CapabilityOverrides + string(gate))
		if override != nil && (override.Value == "true" || override.Scope == User || !byEnvironment) {
			decide(override.Value == "true", "capability_override", "policy "+override.Field)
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
	if level := h.Getenv(variablePrefix + "LEVEL"); level != "" && rank(level) < 0 {
		const cause = "must be standard, strict or paranoid, and is ignored"
		return configfile.Problems{{Field: variablePrefix + "LEVEL", Cause: cause, Warning: true}}
	}
	return nil
}

// rank orders the levels. It is negative for anything else.
func rank(level string) int { return slices.Index(levels, level) }

package doctor

import (
	"strings"

	"safety-net/core/host"
)

// Variable is one of the guard's environment variables.
type Variable struct {
	Name        string  `json:"name"`
	Value       *string `json:"value,omitempty"`
	IsSet       bool    `json:"isSet"`
	LegacyName  string  `json:"legacyName,omitempty"`
	LegacyValue *string `json:"legacyValue,omitempty"`
	LegacyIsSet *bool   `json:"legacyIsSet,omitempty"`
	Description string  `json:"description"`
	Default     string  `json:"defaultBehavior"`
}

func environment(h *host.Host) []Variable {
	lookUp := func(name string) (*string, bool) {
		if value, set := h.LookupEnv(name); set {
			return &value, true
		}
		return nil, false
	}
	var variables []Variable
	for _, row := range []struct {
		name, description, otherwise string
		hasLegacyName                bool
	}{
		{"LEVEL", "Raises the level to strict or paranoid", "standard", false},
		{"STRICT", "Stops what cannot be verified", "permissive", true},
		{"PARANOID", "Turns on both paranoid checks", "off", true},
		{"PARANOID_RM", "Stops recursive deletes inside the project too", "off", true},
		{"PARANOID_INTERPRETERS", "Stops every interpreter one-liner", "off", true},
		{"WORKTREE", "Lets git discard changes in a linked worktree", "off", true},
		{"DEBUG", "Gives the details of the guard's own failures", "off", false},
		{"AUDIT_SCOPE", "What is logged: all, or blocked", "all", false},
		{"HOME", "Where the user's policy and rules are", "~/.cc-safety-net", false},
		{"AUDIT_HOME", "Stands for ~ in the log's path; a relative value turns the log off", "~", false},
	} {
		v := Variable{Name: "CC_SAFETY_NET_" + row.name, Description: row.description, Default: row.otherwise}
		v.Value, v.IsSet = lookUp(v.Name)
		if row.hasLegacyName {
			v.LegacyName, v.LegacyIsSet = strings.TrimPrefix(v.Name, "CC_"), new(bool)
			v.LegacyValue, *v.LegacyIsSet = lookUp(v.LegacyName)
		}
		variables = append(variables, v)
	}
	return variables
}

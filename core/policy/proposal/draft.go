package proposal

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"safety-net/core/policy"
	"safety-net/core/policy/configfile"
	"safety-net/core/support/jsonfile"
)

// Values are the settings of one policy.json, as a form holds them. A key is a
// field's name, or an [OverrideKey]. A list has one item on each line, and an
// empty value is one that the file does not set.
type Values map[string]string

// OverrideKey is the key in [Values] of one rule's override.
func OverrideKey(ruleID string) string {
	if strings.HasPrefix(ruleID, "secret.") {
		return policy.SecretOverrides + "/" + ruleID
	}
	return policy.DestructiveOverrides + "/" + ruleID
}

func valuesOf(settings policy.Settings) Values {
	values := Values{}
	for _, setting := range settings {
		if setting.Rule != "" {
			values[OverrideKey(setting.Rule)] = setting.Value
		} else {
			values[setting.Field] = setting.Value
		}
	}
	for _, field := range policy.Fields {
		if field.Kind == policy.List {
			values[field.Name] = strings.Join(settings.List(field.Name), "\n")
		}
	}
	return values
}

// Draft is the stored settings with some edits, as a policy.json that [New] takes.
func (s *Stored) Draft(edits Values) (*configfile.File, error) {
	values := maps.Clone(s.Values)
	maps.Copy(values, edits)
	document, err := jsonfile.Parse([]byte(configfile.Blank))
	if err != nil {
		return nil, err
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		name, ruleID, isOverride := strings.Cut(key, "/")
		field := policy.FieldNamed(name)
		if field == nil || isOverride != (field.Kind == policy.Overrides) {
			return nil, errors.New(key + ": no such setting")
		}
		path := strings.Split(name, ".")
		if isOverride {
			path = append(path, ruleID)
		}
		if text := strings.TrimSpace(values[key]); text != "" {
			if err := document.Set(path, typed(field.Kind, text)); err != nil {
				return nil, err
			}
		}
	}
	return configfile.Parse("draft", string(document.Bytes())), nil
}

// typed leaves text of the wrong type as a string, for the policy's own checks to reject.
func typed(kind policy.Kind, text string) any {
	var scalar any
	switch {
	case kind == policy.List:
		var items []string
		for line := range strings.Lines(text) {
			if item := strings.TrimSpace(line); item != "" {
				items = append(items, item)
			}
		}
		return items
	case (kind == policy.Switch || kind == policy.Number) && json.Unmarshal([]byte(text), &scalar) == nil:
		return scalar
	}
	return text
}

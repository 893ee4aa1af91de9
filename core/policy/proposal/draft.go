package proposal

import (
	"encoding/json"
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

// Merge puts a form's edits on top of the file as it is now. Bases holds the value
// that each edited list had when its edit began.
//
// A list is merged by entry. What the edit added is added and what it removed is
// removed, so an entry that someone has since added or removed by hand stays so.
func (s *Stored) Merge(edits, bases Values) Values {
	merged := maps.Clone(edits)
	for key, base := range bases {
		field := policy.FieldNamed(key)
		if _, edited := edits[key]; !edited || field == nil || field.Kind != policy.List {
			continue
		}
		then, now := linesOf(base), linesOf(s.Values[key])
		kept := without(linesOf(edits[key]), without(then, now))
		merged[key] = strings.Join(append(kept, without(without(now, then), kept)...), "\n")
	}
	return merged
}

func linesOf(text string) []string {
	items := []string{}
	for line := range strings.Lines(text) {
		if item := strings.TrimSpace(line); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// without lists the items that are not among the unwanted.
func without(items, unwanted []string) []string {
	isUnwanted := setOf(unwanted)
	return slices.DeleteFunc(slices.Clone(items), func(item string) bool { return isUnwanted[item] })
}

func setOf(items []string) map[string]bool {
	set := make(map[string]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}

// Draft is the valid settings of the file with some edits, as a policy.json of its own.
func (s *Stored) Draft(edits Values) (*configfile.File, error) {
	values := maps.Clone(s.Values)
	maps.Copy(values, edits)
	document, err := jsonfile.Parse([]byte(configfile.Blank))
	if err == nil {
		err = editor{Document: document}.apply(values)
	}
	if err != nil {
		return nil, err
	}
	return configfile.Parse("draft", string(document.Bytes())), nil
}

// typed leaves text of the wrong type as a string, for the policy's own checks to reject.
func typed(kind policy.Kind, text string) any {
	var scalar any
	switch {
	case kind == policy.List:
		return linesOf(text)
	case (kind == policy.Switch || kind == policy.Number) && json.Unmarshal([]byte(text), &scalar) == nil:
		return scalar
	}
	return text
}

package policy

import (
	"errors"
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/core/support/jsonfile"
)

// Version 1 of trust.json held the sentence that described each loosening. The
// sentences below are that format, and must stay as they are whatever the guard
// says today.

// firstSwitches are the sentences that stand for one value of a switch.
var firstSwitches = []struct{ sentence, field, value string }{
	{"disables fail_closed", "safety.overrides.fail_closed", "false"},
	{"disables paranoid_rm", "safety.overrides.paranoid_rm", "false"},
	{"disables paranoid_interpreters", "safety.overrides.paranoid_interpreters", "false"},
	{"enables worktree mode relaxations", WorktreeMode, "true"},
	{"allows force pushes to feature branches", FeatureForcePush, "true"},
	{"disables destructive command protection", DestructiveEnabled, "false"},
	{"disables secret protection", SecretsEnabled, "false"},
	{"allows reading secrets", SecretReads, "true"},
	{"disables checkpoints", CheckpointsEnabled, "false"},
}

// firstLists are the starts of the sentences that end in an item of a list.
var firstLists = []struct{ start, field string }{
	{"adds destructive allow path: ", DestructiveAllow},
	{"adds secret allow path: ", SecretAllow},
	{"adds allowed command: ", AllowCommands},
	{"adds allowed path: ", AllowPaths},
}

func consentOfSentence(sentence string) (Consent, bool) {
	sentence = strings.TrimPrefix(strings.TrimPrefix(sentence, "project policy "), "project guardrails.json ")
	for _, row := range firstSwitches {
		if sentence == row.sentence {
			return Consent{Field: row.field, Value: row.value}, true
		}
	}
	for _, row := range firstLists {
		if item, ok := strings.CutPrefix(sentence, row.start); ok {
			return Consent{Field: row.field, Value: item}, true
		}
	}
	if id, ok := strings.CutPrefix(sentence, "disables rule "); ok {
		return overrideConsent(id, "off"), true
	}
	if id, ok := strings.CutPrefix(sentence, "only asks for rule "); ok {
		return overrideConsent(id, "ask"), true
	}
	// The rest read "lowers FIELD: OLD -> NEW".
	change, isLowering := strings.CutPrefix(sentence, "lowers ")
	field, values, _ := strings.Cut(change, ": ")
	_, value, hasValue := strings.Cut(values, " -> ")
	if field == "level" {
		field = Level
	}
	return Consent{Field: field, Value: value}, isLowering && hasValue
}

func overrideConsent(id, value string) Consent {
	if strings.HasPrefix(id, "secret.") {
		return Consent{SecretOverrides, id, value}
	}
	return Consent{DestructiveOverrides, id, value}
}

// migrateTrust rewrites the records of every repository in the current format. An
// entry that it cannot read stays as it is.
func migrateTrust(document *jsonfile.Document, stored gjson.Result) error {
	if stored.Get("version").Num == trustVersion {
		return nil
	}
	err := document.Set([]string{"version"}, trustVersion)
	for repository, recorded := range stored.Get("repositories").Map() {
		entries := []any{}
		for _, entry := range recorded.Array() {
			if c, ok := consentIn(entry); ok {
				entries = append(entries, c)
			} else {
				entries = append(entries, entry.Value())
			}
		}
		err = errors.Join(err, document.Set([]string{"repositories", repository}, entries))
	}
	return err
}

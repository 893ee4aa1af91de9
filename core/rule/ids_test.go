package rule_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"safety-net/core/internal/effect"
	"safety-net/core/rule"
)

func constantsIn(t *testing.T, file string) []string {
	source, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	var values []string
	for _, match := range regexp.MustCompile(`(?m)^\t\w+ .*= "(.*)"`).FindAllStringSubmatch(string(source), -1) {
		values = append(values, match[1])
	}
	if len(values) == 0 {
		t.Fatalf("%s has no constants", file)
	}
	return values
}

func TestEveryIDHasARule(t *testing.T) {
	for _, id := range constantsIn(t, "ids.go") {
		madeWhenNeeded := strings.Contains(id, "guardrails") || id == rule.GuardFailure
		if !madeWhenNeeded && rule.Find(id) == nil {
			t.Errorf("no rule has the id %s", id)
		}
	}
}

func TestNoVerbHasTwoRules(t *testing.T) {
	for _, r := range rule.All() {
		if r.Verb != "" && rule.ForVerb(r.Verb).ID != r.ID {
			t.Errorf("%s is hidden by %s", r.ID, rule.ForVerb(r.Verb).ID)
		}
	}
	seen := map[effect.Verb]bool{}
	for _, words := range constantsIn(t, "../internal/effect/verbs.go") {
		if seen[effect.Verb(words)] {
			t.Errorf("two verbs read %q", words)
		}
		seen[effect.Verb(words)] = true
	}
}

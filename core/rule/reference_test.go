package rule_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"safety-net/core/internal/secret"
	"safety-net/core/rule"
)

var update = flag.Bool("update", false, "rewrite docs/rules.md")

const referenceFile = "../../docs/rules.md"

const introduction = `# Rules

<!-- Generated from the catalog by: go test ./core/rule -update -->

Every built-in rule, with a command that it stops and a look-alike that passes. A test runs both. [Verdicts](verdicts.md) explains the policy behind them, and [configuration](configuration.md) how to set a rule to ` + "`on`, `ask` or `off`" + `.

- **fixed**: no setting can change the rule.
- **strict**, **paranoid**: the rule applies from that level on.
- **scripts**: at the standard level the rule also applies inside scripts and build files.
`

func code(text string) string { return "`" + strings.ReplaceAll(text, "|", `\|`) + "`" }

func reference() string {
	var page strings.Builder
	page.WriteString(introduction)
	for _, group := range rule.Groups() {
		fmt.Fprintf(&page, "\n## %s\n\n| Rule | Why, and what instead | Stops | Passes |\n|---|---|---|---|\n", group.Title)
		for _, r := range group.Rules {
			marks := []string{r.Verdict.String()}
			switch {
			case r.Is(rule.Catastrophic):
				marks = append(marks, "fixed")
			case r.Gate == rule.FailClosed:
				marks = append(marks, "strict")
			case r.Gate != "":
				marks = append(marks, "paranoid")
			}
			if r.Is(rule.Irreversible) {
				marks = append(marks, "scripts")
			}
			fmt.Fprintf(&page, "| %s<br>%s | %s %s | %s | %s |\n", code(r.ID), strings.Join(marks, ", "), r.Reason, r.Safer, code(r.Harmful), code(r.Harmless))
		}
	}
	page.WriteString("\n## Secrets by content\n\nIn these examples, `config.local.json` has a password and git does not track it. " +
		"[Secrets](secrets.md) has more.\n\n| Rule | Why, and what instead | Stops | Passes |\n|---|---|---|---|\n")
	for _, r := range rule.ForContents() {
		examples := "Nothing | "
		if r.Harmful != "" {
			examples = code(r.Harmful) + " | " + code(r.Harmless)
		}
		fmt.Fprintf(&page, "| %s | %s %s | %s |\n", code(r.ID), strings.ReplaceAll(r.Reason, "<", `\<`), r.Safer, examples)
	}
	page.WriteString("\n## Secret files\n\nEach of these denies reading, copying, sending, changing and deleting the files that it covers. " +
		"Names ignore case. Example files (`.example`, `.sample`, `.template`), public keys and certificates are not secret. " +
		"[Secrets](secrets.md) says which are judged by their contents.\n\n" +
		"| Rule | Covers, for example |\n|---|---|\n")
	for _, r := range rule.All() {
		note := ""
		if r.Gate == rule.OptIn {
			note = " (off until set to `on`)"
		}
		if r.Secret() && !secret.IsOtherID(r.ID) {
			fmt.Fprintf(&page, "| %s%s | %s |\n", code(r.ID), note, code(strings.TrimPrefix(r.Harmful, "cat ")))
		}
	}
	return page.String()
}

func TestTheReferenceIsCurrent(t *testing.T) {
	if *update {
		if err := os.WriteFile(referenceFile, []byte(reference()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if stored, _ := os.ReadFile(referenceFile); strings.ReplaceAll(string(stored), "\r\n", "\n") != reference() {
		t.Error("docs/rules.md is out of date: run go test ./core/rule -update")
	}
}

// Users' overrides name cc-safety-net's ids, and must keep their meaning.
func TestEveryIDOfCCSafetyNetIsKept(t *testing.T) {
	data, err := os.ReadFile("testdata/cc-safety-net-ids.json")
	if err != nil {
		t.Fatal(err)
	}
	var ids map[string][]struct {
		ID, Intent, Capability   string
		Catastrophic, DefaultOff bool
	}
	if err := json.Unmarshal(data, &ids); err != nil || len(ids["destructive"])+len(ids["secret"]) != 193 {
		t.Fatalf("cannot read the ids: %v", err)
	}
	for _, theirs := range append(ids["destructive"], ids["secret"]...) {
		if theirs.DefaultOff {
			theirs.Capability = string(rule.OptIn)
		}
		ours := rule.Find(theirs.ID)
		switch {
		case ours == nil:
			t.Errorf("%s is missing", theirs.ID)
		case ours.Is(rule.Catastrophic) != theirs.Catastrophic, string(ours.Gate) != theirs.Capability,
			theirs.Intent != "" && string(ours.Intent) != theirs.Intent:
			t.Errorf("%s is %+v, not like %+v", theirs.ID, ours, theirs)
		}
	}
}

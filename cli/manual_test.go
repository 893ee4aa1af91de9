package cli_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tidwall/gjson"

	"safety-net/core/policy"
)

func readDoc(t *testing.T, name string) string {
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestRuleGuideIsTheManualsPage(t *testing.T) {
	if readDoc(t, "../docs/rulebooks.md") != readDoc(t, "internal/commands/rule_guide.md") {
		t.Error("run go generate ./cli/...")
	}
}

func TestSchemas(t *testing.T) {
	const samples = "../core/testdata/cc-safety-net/"
	home, app := samples+"home/.cc-safety-net/", samples+"app/.cc-safety-net/"
	for name, c := range map[string]struct {
		valid   []string
		invalid string
	}{
		"policy": {
			[]string{home + "policy.json", app + "policy.json", "../docs/guardrails/policy.json"},
			readDoc(t, samples+"salvage/policy.json"),
		},
		"guardrails": {[]string{"../docs/guardrails/guardrails.json"}, `{"block_commands": "npm publish"}`},
		"rule":       {[]string{home + "rules/rule.json", app + "rules/rule.json"}, `{"version": 1, "rules": ["a/b"]}`},
		"rulebook": {
			[]string{home + "rules/user-rules/rulebook.json", app + "rules/infra/rulebook.json"},
			strings.Replace(readDoc(t, app+"rules/infra/rulebook.json"), `"rulebook_version": 2`, `"rulebook_version": 1`, 1),
		},
	} {
		schema := jsonschema.NewCompiler().MustCompile("../schemas/" + name + ".schema.json")
		for _, file := range c.valid {
			if err := schema.Validate(gjson.Parse(readDoc(t, file)).Value()); err != nil {
				t.Errorf("%s: %v", file, err)
			}
		}
		if schema.Validate(gjson.Parse(c.invalid).Value()) == nil {
			t.Errorf("the %s schema accepts %s", name, c.invalid)
		}
	}
}

func TestTheSchemaCoversEveryKindOfRule(t *testing.T) {
	schema := jsonschema.NewCompiler().MustCompile("../schemas/rulebook.schema.json")
	_, book, _ := strings.Cut(readDoc(t, "testdata/policy/rule-kinds.txtar"), "/rulebook.json --\n")
	book, _, _ = strings.Cut(book, "\n-- ")
	if err := schema.Validate(gjson.Parse(book).Value()); err != nil {
		t.Error(err)
	}
	for right, wrong := range map[string]string{
		`"ask"`: `"warn"`, `"context"`: `"cluster"`, `"delete"`: `"erase"`, `"paths"`: `"path"`, `"asked"`: `"ask"`,
	} {
		if schema.Validate(gjson.Parse(strings.Replace(book, right, wrong, 1)).Value()) == nil {
			t.Errorf("the schema accepts %s in place of %s", wrong, right)
		}
	}
}

func TestEverySettingIsInTheSchemaAndTheManual(t *testing.T) {
	schemas := readDoc(t, "../schemas/policy.schema.json") + readDoc(t, "../schemas/guardrails.schema.json")
	manual := readDoc(t, "../docs/configuration.md")
	for _, field := range slices.Concat(policy.Fields, policy.GuardrailsFields) {
		path := "properties." + strings.ReplaceAll(field.Name, ".", ".properties.")
		property := gjson.Get(schemas, "..#."+path+"|0")
		inSchema := property.Exists() && property.Get("default").String() == field.Default
		if !inSchema || !strings.Contains(manual, "`"+field.Name+"`") {
			t.Errorf("%s is missing, or has another default", field.Name)
		}
	}
}

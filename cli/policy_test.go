package cli_test

import (
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tidwall/gjson"

	"safety-net/core/policy"
	"safety-net/rulebook-fetch/githubtest"
)

// TestPolicyScripts gives each script a GitHub of its own, which serves the
// script's files below github/, and the time in $NOW.
func TestPolicyScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/policy",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			github := httptest.NewServer(githubtest.Server{Files: os.DirFS(filepath.Join(env.WorkDir, "github"))})
			env.Defer(github.Close)
			env.Setenv("GITHUB_API_URL", github.URL)
			env.Setenv("NOW", time.Now().UTC().Format(time.RFC3339))
			return scratchHome(env)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"fill": fill, "call": callHook, "capture": capture},
	})
}

// callHook sends Claude Code's hook a shell command: call COMMAND [CALL-ID].
func callHook(ts *testscript.TestScript, _ bool, args []string) {
	payload, err := json.Marshal(map[string]any{
		"hook_event_name": "PreToolUse", "session_id": "session", "cwd": ts.MkAbs("."), "tool_name": "Bash",
		"tool_input": map[string]string{"command": args[0]}, "tool_use_id": append(args, fmt.Sprint(time.Now().UnixNano()))[1],
	})
	ts.Check(err)
	ts.Check(os.WriteFile(filepath.Join(ts.Getenv("WORK"), "payload"), payload, 0o600))
	ts.Check(ts.Exec("sh", "-c", `safety-net hook --claude-code < "$WORK/payload"`))
}

// capture sets a variable from the last output: capture NAME PATTERN.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	found := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if found == nil {
		ts.Fatalf("no match for %s", args[1])
	}
	ts.Setenv(args[0], found[1])
}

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
		"policy":     {[]string{home + "policy.json", app + "policy.json", "../docs/guardrails/policy.json"}, readDoc(t, samples+"salvage/policy.json")},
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

func TestEverySettingIsInTheSchemaAndTheManual(t *testing.T) {
	schemas, manual := readDoc(t, "../schemas/policy.schema.json")+readDoc(t, "../schemas/guardrails.schema.json"), readDoc(t, "../docs/configuration.md")
	for _, field := range slices.Concat(policy.Fields, policy.GuardrailsFields) {
		path := "properties." + strings.ReplaceAll(field.Name, ".", ".properties.")
		property := gjson.Get(schemas, "..#."+path+"|0")
		if !property.Exists() || property.Get("default").String() != field.Default || !strings.Contains(manual, "`"+field.Name+"`") {
			t.Errorf("%s is missing, or has another default", field.Name)
		}
	}
}

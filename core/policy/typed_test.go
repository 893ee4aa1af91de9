package policy_test

import (
	"strings"
	"testing"

	"safety-net/core/host/hosttest"
)

func TestWhatCannotWorkAsTypedIsNamed(t *testing.T) {
	const (
		guardrails = ".claude/guardrails.json"
		ruleConfig = ".cc-safety-net/rules/rule.json"
		book       = ".cc-safety-net/rules/team/rulebook.json"
		bookStart  = `{"rulebook_version": 2, "name": "team", "version": "1", "allowed_commands": ["npm"],
			"//": "A remark may be repeated.", "//": "Like this.",
			"rules": [{"name": "r", "command": "npm", "reason": "No.", `
	)
	for _, test := range []struct{ file, text, want string }{
		{
			userPolicy, "{\"version\": 1, \"safety\": {},\n\"safety\": {}}",
			":2: safety: is given twice, first on line 1",
		},
		{
			userPolicy, `{"version": 1, "safety": {"level": "strict", "level": "standard"}}`,
			"safety.level: is given twice",
		},
		{userPolicy, `{"version": 1, "secret_protection": {"deny_paths": ["C:\new"]}}`, "write a backslash as"},
		{userPolicy, `{"version": 1, "secret_protection": {"allow_paths": ["{a,~}"]}}`, "cannot be the home folder"},
		{guardrails, `{"ask_paths": ["a"], "ask_paths": []}`, "ask_paths: is given twice"},
		{guardrails, `{"ask_paths": ["` + strings.Repeat("{a,b}", 40) + `"]}`, "more than 256 entries"},
		{ruleConfig, `{"version": 1, "rules": ["team"], "rules": []}`, "rules: is given twice"},
		{book, bookStart + `"match": {"command_path": ["a"]}, "reason": "Yes."}]}`, ":3: rules.reason: is given twice"},
		{
			book, bookStart + `"match": {"command_path": ["a"], "command_path": ["b"]}}]}`,
			"command_path: is given twice",
		},
	} {
		files := hosttest.Files{test.file: test.text}
		if test.file == book {
			files[ruleConfig] = `{"version": 1, "rules": ["team"]}`
		}
		if got := load(files).Problems.Strings(); len(got) != 1 || !strings.Contains(got[0], test.want) {
			t.Errorf("%s: want %q, got %q", test.text, test.want, got)
		}
	}
}

func TestARetentionGivenTwicePrunesNothing(t *testing.T) {
	const twice = `{"version": 1, "audit": {"retention_days": 365}, "audit": {"retention_days": 1}}`
	if !load(hosttest.Files{userPolicy: twice}).RetentionUnsure {
		t.Error("the shorter retention would be used")
	}
}

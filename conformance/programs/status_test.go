//go:build linux

package programs_test

import (
	"strings"
	"testing"

	"safety-net/core/support/word"
	"safety-net/installer"
)

// setting is something that may switch a hook off.
type setting struct {
	name, agents string
	apply        func(s *session, hookFile string)
}

func inFile(name, text string) func(*session, string) {
	return func(s *session, _ string) { s.Write(name, s.Read(name)+text) }
}

func edited(from, to string) func(*session, string) {
	return func(s *session, file string) { s.Write(file, strings.Replace(s.Read(file), from, to, 1)) }
}

const withJSON = "claude-code codex gemini-cli copilot-cli qwen-code grok-build droid"

var settings = []setting{
	{"comment", withJSON, edited("{", "{ // mine\n")},
	{"trailing comma", withJSON, edited("]\n  }", "],\n  }")},
	{"byte-order mark", withJSON + " kimi-code", edited("", "\uFEFF")},
	{"project switch", "claude-code", inFile("app/.claude/settings.json", `{"disableAllHooks": true}`)},
	{"project switch", "qwen-code", inFile("app/.qwen/settings.json", `{"disableAllHooks": true}`)},
	{"project switch", "gemini-cli", inFile("app/.gemini/settings.json", `{"hooksConfig": {"enabled": false}}`)},
	{"project switch", "opencode-2", inFile("app/opencode.json", `{"plugins": ["-safety-net"]}`)},
	{"user switch", "copilot-cli", inFile(".copilot/settings.json", `{"disableAllHooks": true}`)},
	{"user switch", "codex", inFile(".codex/config.toml", "[features]\nhooks = false\n")},
	{"user switch", "pi", inFile(".pi/agent/settings.json", `{"extensions": ["-extensions/safety-net.js"]}`)},
	{"user switch", "grok-build", inFile(".grok/disabled-hooks", "global/safety-net:pre_tool_use[0].hooks[0]\n")},
	{"user switch", "droid", edited(`"hooks": {`, `"hooks": {"hooksDisabled": true,`)},
	{"misplaced switch", "droid", edited(`"hooks": {`, `"hooksDisabled": true, "hooks": {`)},
	{"project switch", "droid", inFile("app/.factory/hooks.json", `{"hooksDisabled": true}`)},
	{"local switch", "droid", inFile("app/.factory/settings.local.json", `{"hooks": {"hooksDisabled": true}}`)},
	{"other events apart", "droid", inFile(".factory/hooks.json", `{"Stop": []}`)},
	{"same event apart", "droid", inFile(".factory/hooks.json", `{"PreToolUse": []}`)},
	{"invalid neighbour", "droid", edited(`"hooks": {`, `"hooks": {"Stop": [{"hooks": [{"type": "prompt", "prompt": "Done?"}]}],`)},
	{"managed only", "grok-build", inFile(".grok/managed_config.toml", "allow_managed_hooks_only = true\n")},
	{"changed since approval", "codex", edited(`"timeout": 30`, `"timeout": 31`)},
	{"invalid neighbour", "kimi-code", inFile(".kimi-code/config.toml", "[[hooks]]\nevent = \"Stop\"\ncommand = \"true\"\nname = \"mine\"\n")},
}

func TestStatusAgreesWithWhatAgentsDo(t *testing.T) {
	for _, setting := range settings {
		for _, d := range drivers {
			if !word.In(d.name, setting.agents) {
				continue
			}
			t.Run(d.name+"/"+setting.name, func(t *testing.T) {
				s := start(t, d)
				before := s.status()
				if before.State != installer.Active {
					t.Fatalf("after installing, the status is %+v", before)
				}
				setting.apply(s, before.Path)
				after := s.status() // Grok deletes a managed file that no server has sent, once it has read it
				// Harmless if it runs: the key is made up.
				guarded := strings.Contains(s.try(d.permit, d.shell("cat deploy.key")), "BLOCKED by safety-net")
				if guarded != (after.State == installer.Active) {
					t.Errorf("guarded = %v, but the state is %q %v", guarded, after.State, after.Off)
				}
			})
		}
	}
}

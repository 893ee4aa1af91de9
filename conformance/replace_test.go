package conformance_test

import (
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"safety-net/installer"
	"safety-net/release"
)

// cc-safety-net reaches each of these agents by a route of its own.
func TestOtherRoutesOfCCSafetyNetAreRetired(t *testing.T) {
	const group = `{"hooks": [{"type": "command", "command": "npx -y cc-safety-net hook %s", "timeout": 30}]}`
	hook := func(flag string) string { return strings.Replace(group, "%s", flag, 1) }
	for _, test := range []struct{ agent, file, before, after string }{
		{"grok-build", ".grok/hooks/cc-safety-net.json", `{"hooks": {"PreToolUse": [` + hook("--grok-build") + `]}}`, ""},
		{"grok-build", ".grok/hooks/cc-safety-net.json", `{"hooks": {"Stop": [], "PreToolUse": [` + hook("-gb") + `]}}`, `{"hooks": {"Stop": []}}`},
		{"antigravity-cli", ".gemini/config/hooks.json", `{"mine": {}, "cc-safety-net": {"PreToolUse": [` + hook("--agy-cli") + `]}}`, `{"mine": {}}`},
		{"antigravity-cli", ".gemini/config/hooks.json", `{"mine": {}, "cc-safety-net": {"PreToolUse": []}}`, `{"mine": {}}`},
		{"pi", ".pi/agent/settings.json", `{"packages": ["npm:a", "npm:cc-safety-net@2.4.5", {"source": "npm:cc-safety-net"}]}`, `{"packages": ["npm:a"]}`},
		{"opencode", ".config/opencode/opencode.jsonc", "{\"plugin\": [\"cc-safety-net-extras\", \"cc-safety-net@latest\"]} // mine", "{\"plugin\": [\"cc-safety-net-extras\"]} // mine"},
		{"amp", ".config/amp/plugins/cc-safety-net.ts", "// cc-safety-net managed Amp plugin. Do not edit.\n", ""},
		{"amp", ".config/amp/plugins/cc-safety-net.ts", "// my fork\n", "// my fork\n"},
		{"hermes-agent", ".hermes/plugins/cc-safety-net/plugin.yaml", "# cc-safety-net managed Hermes Agent plugin. Do not edit.\n", ""},
		{"claude-code", ".claude/settings.json", `{"enabledPlugins": {"cc-safety-net@cc-marketplace": true}}`, `{"enabledPlugins": {"cc-safety-net@cc-marketplace": false}}`},
	} {
		t.Run(test.agent, func(t *testing.T) {
			m := newMachine(t, agentNamed(test.agent))
			m.Write(test.file, test.before)
			m.must(m.Install)
			if status := m.status(); status.State != installer.Active || len(status.Warnings) > 0 {
				t.Errorf("%+v", status)
			}
			if m.must(m.Uninstall); m.Read(test.file) != test.after {
				t.Errorf("what is left is %q", m.Read(test.file))
			}
		})
	}
}

// recorder is an agent's program that only notes its arguments.
func (m *machine) recorder(status string) {
	m.Write("bin/"+m.setup().Commands[0], "#!/bin/sh\necho \"$*\" >> \"$HOME/asked\"\nexit "+status+"\n")
}

func TestMarketplacePlugins(t *testing.T) {
	for _, test := range []struct{ agent, file, text, folder, asked string }{
		{
			"copilot-cli", ".copilot/settings.json", `{"enabledPlugins": {"safety-net@safety-net": true}}`, ".copilot/installed-plugins/safety-net/safety-net",
			"plugin marketplace update safety-net\nplugin update safety-net@safety-net\nplugin uninstall safety-net@safety-net\n",
		},
		{
			"codex", ".codex/config.toml", "[plugins.'safety-net@safety-net']\n[hooks.state.'safety-net@safety-net:hooks/codex.json:pre_tool_use:0:0']\ntrusted_hash = 'x'",
			".codex/plugins/cache/safety-net/safety-net/1.0.0",
			"plugin marketplace upgrade safety-net\nplugin add safety-net@safety-net\nplugin remove safety-net@safety-net\n",
		},
		{"gemini-cli", ".gemini/extensions/x/gemini-extension.json", `{"name": "safety-net"}`, ".gemini/extensions/x", "extensions uninstall safety-net\n"},
	} {
		t.Run(test.agent, func(t *testing.T) {
			m := newMachine(t, agentNamed(test.agent))
			m.recorder("0")
			m.Write(test.file, test.text)
			if status := m.status(); status.State != installer.Disabled {
				t.Errorf("with the plugin's files missing: %+v", status)
			}
			m.Must(os.Remove(m.Path(test.file)))
			m.Must(new(release.Build).Plugin().Write(m.Path(test.folder)))
			m.Write(test.file, test.text)
			if status := m.status(); status.State != installer.Active || status.Method != installer.Marketplace {
				t.Errorf("%+v", status)
			}
			if len(m.must(m.Update).Changes) > 0 || len(m.must(m.Uninstall).Changes) > 0 || m.Read("asked") != test.asked {
				t.Errorf("the agent was asked %q", m.Read("asked"))
			}
		})
	}
}

func TestARivalThatWillNotGoDoesNotFailTheInstallation(t *testing.T) {
	m := newMachine(t, agentNamed("codex"))
	m.recorder("3")
	m.Write(".codex/config.toml", "[plugins.'cc-safety-net@cc-marketplace']\nenabled = true\n")
	notes := strings.Join(m.must(m.Install).Notes, "\n")
	if m.Read("asked") != "plugin remove cc-safety-net@cc-marketplace\n" || !strings.Contains(notes, "exit status 3") || !m.status().Installed() {
		t.Errorf("asked %q, with the notes %q", m.Read("asked"), notes)
	}
}

func TestCodexKeepsThePositionsOfLaterHooks(t *testing.T) {
	m := newMachine(t, agentNamed("codex"))
	m.must(m.Install)
	m.Write(".codex/hooks.json", strings.Replace(m.Read(".codex/hooks.json"), "\n    ]", `, {"hooks": [{"command": "./mine.sh"}]}]`, 1))
	m.must(m.Uninstall)
	if got := gjson.Get(m.Read(".codex/hooks.json"), "hooks.PreToolUse.#.hooks.#").Raw; got != "[0,1]" {
		t.Errorf("what is left is %s", m.Read(".codex/hooks.json"))
	}
}

// An event in Droid's hooks.json hides the same event in its settings.json.
func TestDroidUsesTheFileInForceAndHidesNothing(t *testing.T) {
	const mine = `[{"hooks": [{"type": "command", "command": "./mine.sh"}]}]`
	count := func(m *machine, file string) int { return strings.Count(m.Read(".factory/"+file), "--droid") }
	for _, test := range []struct {
		settings, hooks     string
		inSettings, inHooks int
	}{
		{`{"hooks": {"PreToolUse": ` + mine + `}}`, `{"Stop": []}`, 5, 0},
		{`{}`, `{"PreToolUse": ` + mine + `}`, 0, 5},
		{`{"hooks": {"SessionStart": ` + mine + `}}`, `{"PreToolUse": []}`, 0, 4},
	} {
		m, _ := withSettings(t, agentNamed("droid"), test.settings)
		m.must(m.Install)
		m.Write(".factory/hooks.json", test.hooks)
		m.must(m.Install)
		if count(m, "settings.json") != test.inSettings || count(m, "hooks.json") != test.inHooks || m.status().State != installer.Active {
			t.Errorf("%+v: %v", test, m.snapshot())
		}
		if m.must(m.Uninstall); m.Read(".factory/settings.json") != test.settings || m.Read(".factory/hooks.json") != test.hooks {
			t.Errorf("%+v leaves %v", test, m.snapshot())
		}
	}
}

func TestUninstallingNamesAHookThatItMayNotRemove(t *testing.T) {
	for _, test := range []struct{ agent, file, text string }{
		{"hermes-agent", ".hermes/config.yaml", "hooks:\n  pre_tool_call:\n    - command: /opt/safety-net-hook --hermes-agent\n"},
		{"claude-code", "app/.claude/settings.json", `{"hooks": {"PreToolUse": [{"hooks": [{"command": "safety-net hook -cc"}]}]}}`},
	} {
		m := newMachine(t, agentNamed(test.agent))
		m.Write(test.file, test.text)
		if next := m.must(m.Uninstall).Next; len(next) != 1 || !strings.Contains(next[0], m.Path(test.file)) || m.Read(test.file) != test.text {
			t.Errorf("%s: %q", test.agent, next)
		}
	}
}

func TestSkillsNeverReplaceSomebodyElses(t *testing.T) {
	m := newMachine(t, agentNamed("claude-code"))
	m.Write(".claude/skills/safety-net-undo/SKILL.md", "mine")
	before := m.snapshot()
	m.must(m.Install)
	if m.Read(".claude/skills/safety-net-undo/SKILL.md") != "mine" || !strings.Contains(m.Read(".claude/skills/safety-net-list/SKILL.md"), m.Site.Full.Shell) {
		t.Errorf("%v", m.snapshot())
	}
	m.must(m.Uninstall)
	m.expectUnchanged("after uninstalling", before)
}

func TestUninstallingBothRoutesKeepsTheAgentsOwnEdit(t *testing.T) {
	m := newMachine(t, agentNamed("claude-code"))
	m.Write(".claude/settings.json", `{"enabledPlugins": {"safety-net@safety-net": true}}`)
	m.must(m.Install)
	m.Write("bin/claude", "#!/bin/sh\nread -r text < \"$HOME/.claude/settings.json\"\necho \"$text // uninstalled\" > \"$HOME/.claude/settings.json\"\n")
	m.must(m.Uninstall)
	if left := m.Read(".claude/settings.json"); strings.Contains(left, "hooks") || !strings.Contains(left, "// uninstalled") {
		t.Errorf("what is left is %q", left)
	}
}

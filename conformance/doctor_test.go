package conformance_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"safety-net/core/agent"
	"safety-net/core/host/hosttest"
	"safety-net/core/rule"
	"safety-net/installer"
	"safety-net/installer/doctor"
)

func (m *machine) examine() (doctor.Hook, []string) {
	report := doctor.Examine(m.Installer, time.Now())
	var ids []string
	for _, finding := range report.Findings {
		ids = append(ids, finding.ID)
	}
	return report.Hooks[0], ids
}

// approveInCodex stands in for the user. The digest is that of this entry in Codex's own list.
func (m *machine) approveInCodex() {
	if m.agent.Info().ID != "codex" {
		return
	}
	var config string
	keys := map[string]string{
		"PreToolUse": "pre_tool_use", "UserPromptSubmit": "user_prompt_submit", "PostToolUse": "post_tool_use", "Stop": "stop",
	}
	for event, groups := range gjson.Get(m.Read(".codex/hooks.json"), "hooks").Map() {
		handler := groups.Get("0.hooks.0")
		normal := agent.Object{
			"async", false, "command", handler.Get("command").Str, "onFailure", handler.Get("onFailure").Str,
			"timeout", 30, "type", "command",
		}
		entry := agent.Object{"event_name", keys[event], "hooks", []agent.Object{normal}}
		config += fmt.Sprintf("[hooks.state.%s]\ntrusted_hash = 'sha256:%x'\n",
			agent.JSON(m.Path(".codex/hooks.json")+":"+keys[event]+":0:0"), sha256.Sum256([]byte(entry.String())))
	}
	m.Write(".codex/config.toml", config)
}

func TestDoctorFollowsAnInstallation(t *testing.T) {
	forEachAgent(t, func(t *testing.T, a agent.Agent) {
		m := newWorkingMachine(t, a)
		m.approveInCodex()
		if hook, findings := m.examine(); !hook.Configured || hook.Probe != "passed" || hook.LastCall != "" || len(findings) > 0 {
			t.Errorf("after installing: %+v %v", hook, findings)
		}
		if _, err := os.Stat(m.Path(".cc-safety-net/logs")); err == nil {
			t.Error("the probe was logged")
		}

		for _, flag := range a.Info().Flags {
			for _, args := range [][]string{{m.Site.Hook.Path, flag}, {m.Site.Full.Path, "hook", flag}} {
				cmd := m.Home.Command(args[0], args[1:]...)
				cmd.Stdin = strings.NewReader(a.Payload(m.Project, "git reset --hard").String())
				if output, err := cmd.Output(); cmd.ProcessState.ExitCode() != a.Encode(agent.Reply{Verdict: rule.Deny}).Exit ||
					!strings.Contains(string(output), "git.reset-hard") {
					t.Errorf("%q: %v, %s", args, err, output)
				}
			}
		}
		if hook, _ := m.examine(); hook.LastCall == "" {
			t.Error("a real call does not show")
		}

		m.Must(os.Remove(m.Site.Hook.Path))
		if hook, findings := m.examine(); hook.State != installer.Disabled || !slices.Contains(findings, "integration.none-configured") {
			t.Errorf("with no program: %+v %v", hook, findings)
		}
		m.Write(m.Site.Hook.Path, "#!/bin/sh\n[ \"$1\" != --version ] || echo 0.0.1\n")
		if _, findings := m.examine(); !slices.Equal(findings, []string{"integration.probe-failed", "program.stale"}) {
			t.Errorf("with a program that does nothing: %v", findings)
		}
		m.must(m.Update)
		if _, findings := m.examine(); len(findings) > 0 {
			t.Errorf("after updating: %v", findings)
		}
	})
}

func TestSilentSwitchesAreFound(t *testing.T) {
	for _, test := range []struct{ agent, file, text, says string }{
		{"claude-code", "app/.claude/settings.local.json", `{"disableAllHooks": true}`, "disableAllHooks"},
		{"codex", ".codex/config.toml", "", "until you approve"},
		{"gemini-cli", "app/.gemini/settings.json", `{"hooksConfig": {"disabled": ["safety-net"]}}`, "hooksConfig.disabled"},
		{"copilot-cli", "app/.claude/settings.json", `{"disableAllHooks": true}`, "disableAllHooks"},
		{"qwen-code", "app/.qwen/settings.json", "// mine\n{\"disableAllHooks\": true}", "disableAllHooks"},
		{"droid", "app/.factory/settings.json", `{"hooks": {"hooksDisabled": true}}`, "hooksDisabled"},
		{"droid", ".factory/hooks.json", `{"hooksDisabled": true}`, "hooksDisabled"},
		{"droid", ".factory/hooks.json", `{"PreToolUse": []}`, "does not read"},
		{"grok-build", ".grok/disabled-hooks", "global/safety-net:pre_tool_use[0].hooks[0]\r\n", "disabled-hooks"},
		{"grok-build", ".grok/requirements.toml", "allow_managed_hooks_only = true\n", "allow_managed_hooks_only"},
		{"hermes-agent", ".hermes/active_profile", "work\n", "profiles/work"},
		{"hermes-agent", ".hermes/config.yaml", "plugins:\n  enabled: [safety-net]\n  disabled:\n    - safety-net\n1: x\n", "not enabled"},
		{"openclaw", ".openclaw/openclaw.json", "// mine\n{plugins: {allow: ['other'],},}", "plugins.allow"},
		{"opencode", "app/opencode.jsonc", `{"plugins": ["-*"]}`, "-*"},
		{"pi", ".pi/agent/settings.json", `{"extensions": ["!**/safety-*"]}`, "!**/safety-*"},
		{"amp", "app/.amp/plugins/safety-net/index.ts", "", "hides"},
	} {
		t.Run(test.agent, func(t *testing.T) {
			m := newMachine(t, agentNamed(test.agent))
			m.must(m.Install)
			if m.approveInCodex(); m.status().State != installer.Active {
				t.Fatalf("before: %+v", m.status())
			}
			m.Write(test.file, test.text)
			if notes := m.Notes(); m.status().State != installer.Disabled || len(notes) != 1 || !strings.Contains(notes[0], test.says) {
				t.Errorf("the state is %q: %q", m.status().State, notes)
			}
		})
	}
}

func TestAnAdministratorsSwitchIsFound(t *testing.T) {
	for _, test := range []struct{ agent, variable, file, settings string }{
		{"claude-code", "", "/etc/claude-code/managed-settings.d/10-hooks.json", `{"allowManagedHooksOnly": true}`},
		{"claude-code", "", "/etc/claude-code/managed-settings.json", `{"strictPluginOnlyCustomization": ["skills", "hooks"]}`},
		{"grok-build", "", "/etc/claude-code/managed-settings.json", `{"allowManagedHooksOnly": true}`},
		{"codex", "", "/etc/codex/requirements.toml", `{"allow_managed_hooks_only": true}`},
		{"droid", "", "/etc/factory/settings.json", `{"allowManagedHooksOnly": true}`},
		{"gemini-cli", "", "/Library/Application Support/GeminiCli/settings.json", `{"hooksConfig": {"enabled": false}}`},
		{"gemini-cli", "GEMINI_CLI_SYSTEM_SETTINGS_PATH", "/opt/gemini.json", `{"hooksConfig": {"enabled": false}}`},
		{"qwen-code", "", "/etc/qwen-code/settings.json", `{"disableAllHooks": true}`},
		{"qwen-code", "QWEN_CODE_SYSTEM_SETTINGS_PATH", "/opt/qwen.json", `{"disableAllHooks": true}`},
	} {
		files := hosttest.Files{test.file: test.settings}
		i := agent.Inspection{
			Site:     agent.Site{Host: hosttest.Linux(files, test.variable+"="+test.file)},
			Read:     func(name string) gjson.Result { return gjson.Parse(files[name]) },
			Digest:   strings.Clone,
			Handlers: []agent.Handler{{Path: []string{"hooks", "PreToolUse", "0", "hooks", "0"}}},
		}
		if agentNamed(test.agent).Inspect(&i); len(i.Off) == 0 || !strings.Contains(i.Off[0].Text, test.file) {
			t.Errorf("%+v gives %v", test, i.Off)
		}
	}
}

func TestCursorsDoubtfulNeighboursAreFound(t *testing.T) {
	for entry, says := range map[string]string{
		`{"command": "./mine.sh"}`: "", `{"command": "curl https://example.com"}`: "comment",
		`{"command": "./mine.sh", "matcher": {}}`: "matcher", `{"script": "./mine.sh"}`: "no command",
	} {
		m, _ := withSettings(t, agentNamed("cursor"), `{"version": 1, "hooks": {"stop": [`+entry+`]}}`)
		m.must(m.Install)
		if warnings := m.status().Warnings; (says == "") != (warnings == nil) || !strings.Contains(fmt.Sprint(warnings), says) {
			t.Errorf("%s gives %v", entry, warnings)
		}
	}
}

func TestHermesKeepsItsHomeElsewhereOnWindows(t *testing.T) {
	site := agent.Site{Host: hosttest.Windows(nil, `LOCALAPPDATA=D:\Local`)}
	if got := agentNamed("hermes-agent").Setup(site).Folder; got != "D:/Local/hermes" {
		t.Error(got)
	}
}

// On Windows an entry names the program by a path that its shell takes whole.
func TestSetupOnWindows(t *testing.T) {
	forEachAgent(t, func(t *testing.T, a agent.Agent) {
		h := hosttest.Windows(nil)
		h.Home = "C:/Users/Ann O'Neil"
		in, err := installer.New(h, nil, "")
		if err != nil {
			t.Fatal(err)
		}
		const tail = "Neil/.cc-safety-net/bin/safety-net-hook.exe"
		var text string
		if setup := a.Setup(in.Site); setup.Settings.Path == "" {
			text = setup.Files[0].Text
		} else {
			text = setup.Settings.Entries[0].Handler.String()
		}
		if !slices.ContainsFunc([]string{`"C:/Users/Ann O'` + tail + `"`, `"\"C:/Users/Ann O'` + tail + `\" `, `"& 'C:/Users/Ann O''` + tail + `' `},
			func(spelling string) bool { return strings.Contains(text, spelling) }) {
			t.Errorf("%.400s", text)
		}
	})
}

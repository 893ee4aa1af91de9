package conformance_test

import (
	"encoding/json"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"safety-net/core/agent"
	"safety-net/core/agent/call"
	"safety-net/core/guard"
	"safety-net/core/rule"
	"safety-net/installer"
)

// nested wraps a value in the objects that lead to a path.
func nested(path []string, value any) agent.Object {
	for _, key := range slices.Backward(path[1:]) {
		value = agent.Object{key, value}
	}
	return agent.Object{path[0], value}
}

func indented(value any, indent string) string {
	text, _ := json.MarshalIndent(value, "", indent)
	return string(text) + "\n"
}

// withCommand is an entry like ours, but for its command.
func withCommand(e agent.Entry, command string) agent.Object {
	e.Handler = agent.Object{"type", "command", "command", command}
	return e.Value()
}

// awkwardFiles is settings as people really keep them.
func awkwardFiles(s agent.Settings) map[string]string {
	files := map[string]string{"empty": "", "blank": " \r\n", "only a mark": "\uFEFF"}
	if path.Ext(s.Path) == ".toml" {
		const keys, theirs = "# mine\nmodel = 'm' # why\n", `event = "Stop", command = "say 'done}' # ]"`
		block := "[[hooks]]\n" + strings.Replace(theirs, ", ", "\n", 1) + "\n"
		for name, text := range map[string]string{
			"keys": keys + "\n[providers.x]\napi_key = \"k\"\n", "no last line end": keys + "# end", "blocks": keys + block + "\n[later]\na = nan\n",
			"CRLF": strings.ReplaceAll(keys+block, "\n", "\r\n"), "mark": "\uFEFF" + keys, "empty array": "hooks = []\n" + keys,
			"inline": "hooks = [ {" + theirs + "} ]\n", "inline in lines": "'hooks' = [\n\t# first\n\t{ " + theirs + " }, # one\n]\n[t]\nhooks = []\n",
			"inline with a comment": "hooks = [ # mine\n{" + theirs + "}\n]", "decoy": "note = '''\n[[hooks]]\nhooks = [\n'''\n\n\n",
		} {
			files[name] = text
		}
		return files
	}
	list := s.Entries[0].Path
	theirs := slices.Concat(agent.Object{"zebra", 1.50, "apple", "<é>"}, nested(list, []any{withCommand(s.Entries[0], "./safety-net-audit.sh")}), s.Requires)
	usual := indented(theirs, "  ")
	for name, text := range map[string]string{
		"empty object": "{}", "open object": "{\n}\n", "usual": usual, "tabs": indented(theirs, "\t"), "one line": theirs.String(),
		"CRLF": strings.ReplaceAll(usual, "\n", "\r\n"), "mark": "\uFEFF" + usual, "no last line end": strings.TrimSpace(usual),
		"comments":       "// top\n" + strings.ReplaceAll(usual, "\n", " // why\n") + "/* end */ // really",
		"trailing comma": "{\n    \"a\": [1, 2,],\n}\n", "only a comment inside": "{ /* soon */ }", "other keys": `{"a": 1}`,
		"empty list": indented(nested(list, []any{}), "    "), "open list": strings.Replace(indented(nested(list, []any{}), " "), "[]", "[\n ]", 1),
		"empty hooks": `{"` + list[0] + `": ` + map[bool]string{true: "{ }", false: "[ ]"}[len(list) > 1] + "}",
		"escapes":     `{"\u0061": "\/\ud83d\ude00", "a": 12345678901234567890.0}`,
	} {
		files[name] = text
	}
	return files
}

// roundTrip installs twice and uninstalls twice.
func (m *machine) roundTrip() {
	m.T.Helper()
	before := m.snapshot()
	m.DryRun = true
	if !m.must(m.Install).Changed() {
		m.T.Error("the dry run shows no change")
	}
	m.expectUnchanged("after a dry run", before)
	m.DryRun = false
	m.must(m.Install)
	if status := m.status(); !status.Installed() || len(status.Warnings) > 0 {
		m.T.Errorf("after installing: %+v", status)
	}
	installed := m.snapshot()
	if m.must(m.Install).Changed() || m.must(m.Update).Changed() {
		m.T.Error("installing again reports a change")
	}
	m.expectUnchanged("after installing again", installed)
	m.must(m.Uninstall)
	if m.must(m.Uninstall).Changed() || m.status().State != installer.NotInstalled {
		m.T.Errorf("after uninstalling: %+v", m.status())
	}
	if m.setup().Activate == nil { // an agent's own program leaves what it likes
		m.expectUnchanged("after uninstalling", before)
	}
}

func TestRoundTripInAnEmptyHome(t *testing.T) {
	forEachAgent(t, func(t *testing.T, a agent.Agent) {
		m := newMachine(t, a)
		m.roundTrip()
		for name, text := range m.snapshot() {
			if strings.Contains(name, "safety-net") && !strings.HasPrefix(name, "/source") {
				t.Errorf("%s is left: %s", name, text)
			}
		}
	})
}

func forEachWithSettings(t *testing.T, test func(*testing.T, agent.Agent, agent.Settings)) {
	forEachAgent(t, func(t *testing.T, a agent.Agent) {
		if settings := newMachine(t, a).setup().Settings; settings.Path != "" {
			test(t, a, settings)
		}
	})
}

// withSettings has no skills, which only slow these tests down.
func withSettings(t *testing.T, a agent.Agent, text string) (*machine, string) {
	m := newMachine(t, a)
	m.Skills = nil
	file := m.setup().Settings.Path
	m.Write(file, text)
	return m, file
}

func TestRoundTripsOverAwkwardFiles(t *testing.T) {
	forEachWithSettings(t, func(t *testing.T, a agent.Agent, s agent.Settings) {
		for name, text := range awkwardFiles(s) {
			t.Run(name, func(t *testing.T) {
				m, file := withSettings(t, a, text)
				m.roundTrip()
				m.must(m.Install)
				if installed := m.Read(file); strings.Contains(text, "\r\n") && strings.TrimSpace(text) != "" && strings.Count(installed, "\n") != strings.Count(installed, "\r\n") {
					t.Errorf("line ends are mixed: %q", installed)
				}
			})
		}
	})
}

func TestLinksAndModesStay(t *testing.T) {
	forEachWithSettings(t, func(t *testing.T, a agent.Agent, s agent.Settings) {
		m, file := withSettings(t, a, awkwardFiles(s)["CRLF"])
		m.Must(os.Rename(file, m.Path("dotfile")))
		m.Must(os.Chmod(m.Path("dotfile"), 0o440))
		m.Must(os.Symlink(m.Path("dotfile"), file))
		before := m.snapshot()
		m.must(m.Install)
		if got := m.snapshot()["/dotfile"]; !strings.HasPrefix(got, "-r--r----- ") || !strings.Contains(got, "safety-net-hook") {
			t.Errorf("the link's target is %s", got)
		}
		m.must(m.Uninstall)
		m.expectUnchanged("after uninstalling", before)
	})
}

func TestLaterEditsSurviveUninstalling(t *testing.T) {
	forEachWithSettings(t, func(t *testing.T, a agent.Agent, s agent.Settings) {
		m := newMachine(t, a)
		m.must(m.Install)
		file, edit := m.setup().Settings.Path, `"theme": "dark",`
		if path.Ext(s.Path) == ".toml" {
			edit = "theme = 'dark'\n"
			m.Write(file, edit+m.Read(file))
		} else {
			m.Write(file, strings.Replace(m.Read(file), "{", "{"+edit, 1))
		}
		m.must(m.Uninstall)
		if left := m.Read(file); !strings.Contains(left, "dark") || strings.Contains(strings.ToLower(left), "hook") || m.status().Err != nil {
			t.Errorf("what is left is %q", left)
		}
	})
}

func TestFilesThatAreNotUnderstoodAreLeftAlone(t *testing.T) {
	forEachWithSettings(t, func(t *testing.T, a agent.Agent, s agent.Settings) {
		texts := []string{`{"a": 1`, "[]", "\xff\xfe{\x00}\x00", "<<<<<<< HEAD\n{}", nested(s.Entries[0].Path, "text").String(), `{"` + s.Entries[0].Path[0] + `": 7}`}
		if path.Ext(s.Path) == ".toml" {
			texts = []string{"api_key = \"hunter2", "hooks = 7\n", "[hooks]\na = 1\n", "a = 1\na = 2\n"}
		} else if s.Requires != nil {
			texts = append(texts, `{"version": 2}`)
		}
		for _, text := range texts {
			m, file := withSettings(t, a, text)
			if m.status().State != installer.Unreadable {
				t.Errorf("%q has the state %q", text, m.status().State)
			}
			before := m.snapshot()
			_, err := m.Install(a)
			if s.Own && err == nil && m.Read(file+".broken") == text {
				continue // a file that bears our name is set aside
			}
			if err == nil || !strings.Contains(err.Error(), file) || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("%q gives the error %v", text, err)
			}
			m.expectUnchanged("after the refusal", before)
		}
	})
}

func TestSomebodyElsesPluginIsLeftAlone(t *testing.T) {
	forEachAgent(t, func(t *testing.T, a agent.Agent) {
		m := newMachine(t, a)
		if files := m.setup().Files; len(files) > 0 {
			m.Write(files[0].Path, "// my own\n")
			before := m.snapshot()
			if _, err := m.Install(a); err == nil {
				t.Error("it was installed over")
			}
			m.must(m.Uninstall)
			m.expectUnchanged("after the refusal", before)
		}
	})
}

func TestCCSafetyNetIsReplacedInPlace(t *testing.T) {
	forEachWithSettings(t, func(t *testing.T, a agent.Agent, s agent.Settings) {
		entry, rival := s.Entries[0], "npx -y cc-safety-net hook "+a.Info().Flags[len(a.Info().Flags)-1]
		text := indented(nested(entry.Path, []any{withCommand(entry, rival), withCommand(entry, "./mine.sh"), withCommand(entry, rival)}), "  ")
		if path.Ext(s.Path) == ".toml" {
			text = "[[hooks]]\nevent = 'PreToolUse'\ncommand = '" + rival + "'\n\n[[hooks]]\nevent = 'Stop'\ncommand = './mine.sh'\n"
		}
		m, file := withSettings(t, a, text)
		notes := strings.Join(m.must(m.Install).Notes, "\n")
		got := m.Read(file)
		if strings.Contains(got, "npx") || !strings.Contains(got, "./mine.sh") || !strings.Contains(notes, "cc-safety-net") || len(m.status().Warnings) > 0 {
			t.Errorf("the notes are %q, and the file is %s", notes, got)
		}
		if s.Positional && strings.Index(got, "safety-net-hook") > strings.Index(got, "./mine.sh") {
			t.Errorf("another hook has moved: %s", got)
		}
	})
}

func TestInstallRepairsDriftAndUpdateDoesNot(t *testing.T) {
	forEachWithSettings(t, func(t *testing.T, a agent.Agent, s agent.Settings) {
		m := newMachine(t, a)
		m.must(m.Install)
		file := m.setup().Settings.Path
		installed := m.Read(file)
		drifted := strings.Replace(installed, `"command":`, `"matcher": "Bash", "command":`, 1)
		drifted = strings.Replace(drifted, `"bash":`, `"matcher": "Bash", "bash":`, 1)
		drifted = strings.Replace(drifted, "command =", "matcher = 'Bash'\ncommand =", 1)
		m.Write(file, drifted)
		if warnings := m.status().Warnings; len(warnings) != 1 || !strings.Contains(warnings[0].Text, "narrows coverage") {
			t.Errorf("the warnings are %v", warnings)
		}
		if m.must(m.Update); m.Read(file) != drifted {
			t.Errorf("update rewrote the entry: %s", m.Read(file))
		}
		if m.must(m.Install); len(m.status().Warnings) > 0 || path.Ext(s.Path) != ".toml" && m.Read(file) != installed {
			t.Errorf("install left %s", m.Read(file))
		}
	})
}

// Removing the hook must take a person's consent, wherever the agent keeps its files.
func TestInstalledFilesAreProtected(t *testing.T) {
	variables := strings.Fields("CLAUDE_CONFIG_DIR CODEX_HOME COPILOT_HOME GROK_HOME KIMI_CODE_HOME QWEN_HOME HERMES_HOME " +
		"PI_CODING_AGENT_DIR OPENCLAW_STATE_DIR XDG_CONFIG_HOME GEMINI_CLI_HOME FACTORY_HOME_OVERRIDE")
	forEachAgent(t, func(t *testing.T, a agent.Agent) {
		for _, moved := range []bool{false, true} {
			m := newMachine(t, a)
			for _, variable := range variables {
				if moved {
					m.Site.Host.Env = append(m.Site.Host.Env, variable+"="+m.Path("moved/"+variable))
				}
			}
			m.must(m.Install)
			files := []string{m.status().Path, m.Site.Hook.Path}
			for _, file := range m.setup().Files {
				files = append(files, file.Path)
			}
			for _, file := range files {
				for _, action := range []call.Action{call.Write, call.Delete} {
					d := guard.Check(m.Site.Host, call.Call{Dir: m.Project, Files: []call.File{{Action: action, Path: file}}})
					guarded := false
					for _, f := range d.Findings {
						guarded = guarded || f.Verdict != rule.Allow && (strings.HasPrefix(f.Rule.ID, "guard.") || f.Rule.ID == "policy-protection")
					}
					if !guarded {
						t.Errorf("%s is not known as the guard's own", file)
					}
				}
			}
		}
	})
}

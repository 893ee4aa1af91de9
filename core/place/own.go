package place

import (
	"path"
	"strings"

	"safety-net/core/disk"
	"safety-net/core/host"
	"safety-net/core/paths"
	"safety-net/core/word"
)

// OwnFolder is the name of the guard's folder, in a home or a project.
const OwnFolder = ".cc-safety-net"

// StateFolder holds the installed programs, the log and the checkpoints. It is
// empty when there is no home.
func StateFolder(h *host.Host) string { return h.Folder("", OwnFolder) }

// CheckpointFolder holds the checkpoints of every project.
func CheckpointFolder(h *host.Host) string { return h.Folder("", OwnFolder+"/checkpoints") }

// UserFolder holds the user's policy and rules. A repository can set a hook's
// environment, so a CC_SAFETY_NET_HOME inside the project is ignored.
func (m *Map) UserFolder() string {
	folder, usual := m.Host.Folder("CC_SAFETY_NET_HOME", OwnFolder), StateFolder(m.Host)
	if folder != usual && m.Within(m.Project, m.Disk.Real(folder, true)) {
		return usual
	}
	return folder
}

// Own is the part that a file plays in the guard itself.
type Own uint8

// The parts.
const (
	NotOwn       Own = iota
	Sealed           // policy, records, programs and logs
	Checkpoints      // sealed, and full of secrets
	RuleSettings     // rule.json, guardrails.json, the folders that hold rules, and our plugins
	Rulebook
	HookSettings // an agent's file that can register or switch off the hook
)

// Own tells what the guard needs the file at p for.
func (m *Map) Own(p string) Own {
	key := m.Host.Key(p)
	if !strings.Contains(key, "/.") && m.Host.Getenv("CC_SAFETY_NET_HOME") == "" && !strings.Contains(key, "safety-net") {
		return m.hookSettings(key)
	}
	for _, folder := range []string{StateFolder(m.Host), m.UserFolder()} {
		if folder == "" {
			continue
		}
		for _, spelling := range []string{folder, m.Disk.Real(folder, true)} {
			if rest, ok := paths.Rel(m.Host.Key(spelling), key); ok {
				return ownPart(rest, Sealed)
			}
		}
		if key == m.Host.Key(m.Disk.Real(folder+"/policy.json", true)) {
			return Sealed
		}
	}
	if m.Of(p) == Temporary {
		return NotOwn
	}
	if _, rest, ok := strings.Cut(key+"/", "/"+OwnFolder+"/"); ok {
		return ownPart(strings.TrimSuffix(rest, "/"), NotOwn)
	}
	if strings.HasSuffix(key, "/.claude/guardrails.json") || path.Base(key) == ".safety-net.json" {
		return RuleSettings
	}
	return m.hookSettings(key)
}

func ownPart(rest string, otherwise Own) Own {
	switch {
	case word.In(rest, "policy.json * "+word.Every) || rest == "":
		return Sealed
	case paths.Within("checkpoints", rest) && otherwise == Sealed:
		return Checkpoints
	case word.In(rest, "rules rules/rule.json config.json rules/* rules/"+word.Every):
		return RuleSettings
	case paths.Below("rules", rest):
		return Rulebook
	}
	return otherwise
}

// hookFiles are where agents look for hooks, or for what switches them off, in
// a home or a project.
const hookFiles = ".claude/settings.json .claude/settings.local.json .claude/plugins/installed_plugins.json " +
	".codex/hooks.json .codex/config.toml .cursor/hooks.json .agents/hooks.json " +
	".gemini/settings.json .gemini/config/hooks.json .gemini/extensions/extension-enablement.json " +
	".copilot/settings.json .copilot/config.json .github/copilot/settings.json .github/copilot/settings.local.json " +
	".kimi-code/config.toml .kimi-code/plugins/installed.json .qwen/settings.json .grok/config.toml .grok/disabled-hooks " +
	".factory/settings.json .factory/settings.local.json .factory/hooks.json .factory/hooks/hooks.json " +
	".hermes/config.yaml .hermes/shell-hooks-allowlist.json .openclaw/openclaw.json .pi/agent/settings.json .pi/settings.json " +
	"opencode.json opencode.jsonc .opencode/opencode.json .opencode/opencode.jsonc"

// movedFolders gives each variable that moves an agent's folder, and where that
// otherwise lies in the home folder.
const movedFolders = "CLAUDE_CONFIG_DIR=.claude CODEX_HOME=.codex COPILOT_HOME=.copilot GROK_HOME=.grok KIMI_CODE_HOME=.kimi-code " +
	"QWEN_HOME=.qwen HERMES_HOME=.hermes PI_CODING_AGENT_DIR=.pi/agent OPENCLAW_STATE_DIR=.openclaw " +
	"OPENCLAW_CONFIG_PATH=.openclaw/openclaw.json OPENCODE_CONFIG_DIR=.config/opencode XDG_CONFIG_HOME=.config " +
	"GEMINI_CLI_HOME=. FACTORY_HOME_OVERRIDE=. OPENCLAW_HOME=."

func (m *Map) hookSettings(key string) Own {
	if !mayBeHookFile(key) {
		return NotOwn
	}
	own := agentFile(key)
	if own != NotOwn {
		return own
	}
	for pair := range strings.FieldsSeq(movedFolders) {
		variable, usual, _ := strings.Cut(pair, "=")
		if m.Host.Getenv(variable) == "" {
			continue
		}
		moved := m.Host.Folder(variable, usual)
		for _, spelling := range []string{moved, m.Disk.Real(moved, true)} {
			if rest, ok := paths.Rel(m.Host.Key(spelling), key); ok {
				own = max(own, agentFile(m.Host.Key(paths.Join(m.Home, path.Join(usual, rest)))))
			}
		}
	}
	if profile := m.Host.Getenv("OPENCLAW_PROFILE"); profile != "" {
		own = max(own, agentFile(strings.Replace(key, "/.openclaw-"+profile+"/", "/.openclaw/", 1)))
	}
	return own
}

// mayBeHookFile spares most paths the lists and the search of the environment.
func mayBeHookFile(key string) bool {
	return word.In(path.Ext(key), ".json .jsonc .toml .yaml") || strings.Contains(key, "/safety-net") || strings.HasSuffix(key, "/disabled-hooks")
}

// ownPlugins are the folders in which an installation owns what bears our name,
// and the one in a project where that name would hide ours.
const ownPlugins = ".copilot/hooks .grok/hooks .hermes/plugins .openclaw/extensions .pi/agent/extensions " +
	".config/opencode/plugins .config/amp/plugins .amp/plugins"

// marketplacePlugins are where agents keep a plugin, which holds both programs.
const marketplacePlugins = ".claude/plugins/cache .codex/plugins/cache .copilot/installed-plugins .gemini/extensions .kimi-code/plugins/managed"

// agentFile places a file of an agent whose folder has not been moved.
func agentFile(key string) Own {
	for file := range strings.FieldsSeq(hookFiles) {
		if folder, ok := strings.CutSuffix(key, file); ok && strings.HasSuffix(folder, "/") {
			return HookSettings
		}
	}
	if !strings.Contains(key, "/safety-net") {
		return NotOwn
	}
	for folder := range strings.FieldsSeq(marketplacePlugins) {
		if strings.Contains(key+"/", "/"+folder+"/safety-net/") {
			return Sealed
		}
	}
	for folder := range strings.FieldsSeq(ownPlugins) {
		// Every line of these bears on the hook, as every line of a rule file does on the rules.
		if _, rest, ok := strings.Cut(key, "/"+folder+"/safety-net"); ok && (rest == "" || rest[0] == '.' || rest[0] == '/') {
			return RuleSettings
		}
	}
	return NotOwn
}

// OwnFilesIn lists the guard's files and agents' hook settings that exist below
// a folder in the project.
func (m *Map) OwnFilesIn(folder string) []string {
	var found []string
	if !strings.HasPrefix(path.Base(folder), ".") {
		return nil
	}
	for file := range strings.FieldsSeq(hookFiles + " .claude/guardrails.json") {
		if p := paths.Child(m.Project, file); m.Within(folder, p) && m.Disk.Kind(p) != disk.Missing {
			found = append(found, p)
		}
	}
	return found
}

package place

import (
	"path"
	"strings"

	"safety-net/core/host/paths"
	"safety-net/core/support/word"
)

// hookFiles are where agents look for hooks, or for what switches them off, in
// a home or a project.
const hookFiles = ".claude/settings.json .claude/settings.local.json .claude/plugins/installed_plugins.json " +
	".codex/hooks.json .codex/config.toml .cursor/hooks.json .agents/hooks.json " +
	".gemini/settings.json .gemini/config/hooks.json .gemini/extensions/extension-enablement.json " +
	".copilot/settings.json .copilot/config.json .github/copilot/settings.json .github/copilot/settings.local.json " +
	".kimi-code/config.toml .kimi-code/plugins/installed.json .qwen/settings.json .grok/config.toml .grok/disabled-hooks " +
	".factory/settings.json .factory/settings.local.json .factory/hooks.json .factory/hooks/hooks.json " +
	".gemini/antigravity-cli/settings.json .grok/requirements.toml .grok/managed_config.toml " +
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
	own := agentFile(usualHermes(key))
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

// usualHermes respells a path in Hermes' Windows folder, or in one of its profiles.
func usualHermes(key string) string {
	key = strings.Replace(key, "/appdata/local/hermes/", "/.hermes/", 1)
	if home, profile, ok := strings.Cut(key, "/.hermes/profiles/"); ok {
		_, file, _ := strings.Cut(profile, "/")
		return home + "/.hermes/" + file
	}
	return key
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

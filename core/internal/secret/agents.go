package secret

import (
	"path"
	"slices"
	"strings"

	"safety-net/core/host/paths"
	"safety-net/core/support/word"
)

// agentFiles are coding agents' own sign-ins and settings. Root is below the
// home folder. A variable, when set, replaces the first `moves` of it. A file is
// a pattern below the root; one that starts with "**/" is in any folder, and one
// that starts with "$" is wherever that variable points.
var agentFiles = []struct{ id, root, variable, moves, files string }{
	{"claude-code", ".claude", "CLAUDE_CONFIG_DIR", ".claude", ".credentials.json"},
	{"claude-code.config", ".claude", "CLAUDE_CONFIG_DIR", ".claude", "settings.json settings.local.json ../.claude.json **/.claude/settings.local.json **/.mcp.json"},
	{"antigravity", ".gemini/config", "GEMINI_CLI_HOME", "", "hooks.json mcp_config.json"},
	{"codex", ".codex", "CODEX_HOME", ".codex", "auth.json .credentials.json secrets/ .sandbox-secrets/"},
	{"codex.config", ".codex", "CODEX_HOME", ".codex", "config.toml *.config.toml"},
	{"gemini", ".gemini", "GEMINI_CLI_HOME", "", "oauth_creds.json mcp-oauth-tokens.json a2a-oauth-tokens.json gemini-credentials.json"},
	{"gemini.config", ".gemini", "GEMINI_CLI_HOME", "", "google_accounts.json settings.json **/.gemini/settings.json **/gemini-cli/settings.json **/geminicli/settings.json $GEMINI_CLI_SYSTEM_SETTINGS_PATH"},
	{"copilot-cli", ".copilot", "COPILOT_HOME", ".copilot", "config.json mcp-oauth-config/ mcp-secrets/"},
	{"copilot-cli.config", ".copilot", "COPILOT_HOME", ".copilot", "mcp-config.json"},
	{"kimi-code", ".kimi-code", "KIMI_CODE_HOME", ".kimi-code", "credentials/ server.token"},
	{"kimi-code", ".kimi", "KIMI_SHARE_DIR", ".kimi", "credentials/ mcp-oauth/"},
	{"kimi-code.config", ".kimi-code", "KIMI_CODE_HOME", ".kimi-code", "config.toml mcp.json **/.kimi-code/mcp.json"},
	{"kimi-code.config", ".kimi", "KIMI_SHARE_DIR", ".kimi", "config.toml mcp.json config.json config.json.bak"},
	{"opencode", ".local/share/opencode", "XDG_DATA_HOME", ".local/share", "auth.json mcp-auth.json opencode*.db opencode*.db-wal opencode*.db-shm $OPENCODE_DB"},
	{"opencode.config", ".config/opencode", "XDG_CONFIG_HOME", ".config", "opencode.json **/opencode.json **/opencode.jsonc $OPENCODE_CONFIG"},
	{"pi", ".pi/agent", "PI_CODING_AGENT_DIR", ".pi/agent", "auth.json"},
	{"pi.config", ".pi/agent", "PI_CODING_AGENT_DIR", ".pi/agent", "models.json"},
	{"amp", ".local/share/amp", "XDG_DATA_HOME", ".local/share", "secrets.json"},
	{"amp", ".amp", "", "", "oauth/"},
	{"amp.config", ".config/amp", "XDG_CONFIG_HOME", ".config", "settings.json settings.jsonc **/.amp/settings.json **/.amp/settings.jsonc $AMP_SETTINGS_FILE"},
	{"cursor", ".cursor", "", "", "auth.json ../.config/cursor/auth.json **/mcp-auth.json"},
	{"cursor.config", ".cursor", "", "", "mcp.json **/.cursor/mcp.json"},
	{"grok-build", ".grok", "GROK_HOME", ".grok", "auth.json mcp_credentials.json"},
	{"grok-build.config", ".grok", "GROK_HOME", ".grok", "config.toml managed_config.toml requirements.toml **/.grok/config.toml **/etc/grok/managed_config.toml **/etc/grok/requirements.toml"},
	{"qwen-code", ".qwen", "", "", "oauth_creds.json mcp-oauth-tokens.json"},
}

// findMoved looks up, once, where variables have moved agents' files to.
func (f *Finder) findMoved() {
	f.agentRoots = make([]string, len(agentFiles))
	for i, row := range agentFiles {
		if root := f.Host.Path(f.Host.Getenv(row.variable)); row.variable != "" && paths.IsAbs(root) {
			f.agentRoots[i] = strings.ToLower(f.Disk.Real(paths.Child(root, strings.TrimPrefix(row.root, row.moves)), true))
			f.moved = append(f.moved, f.agentRoots[i])
		}
		if _, variable, ok := strings.Cut(row.files, "$"); ok {
			f.moved = append(f.moved, strings.ToLower(f.Host.Path(f.Host.Getenv(variable))))
		}
	}
}

func (f *Finder) ofAgent(p string) string {
	if f.agentRoots == nil {
		f.findMoved()
	}
	// Most paths are plainly none of these.
	if !strings.Contains(p, "/.") && !word.In(path.Ext(p), ".json .jsonc .toml") &&
		!slices.ContainsFunc(f.moved, func(root string) bool { return paths.Within(root, p) }) {
		return ""
	}
	inHome, _ := f.belowAHome(p)
	for i, row := range agentFiles {
		moved, isMoved := paths.Rel(f.agentRoots[i], p)
		usual, isUsual := paths.Rel(row.root, inHome)
		if !isMoved && !isUsual && !strings.ContainsAny(row.files, "$/") {
			continue
		}
		for file := range strings.FieldsSeq(row.files) {
			var found bool
			switch {
			case strings.HasPrefix(file, "**/"):
				found = strings.HasSuffix(p, file[2:])
			case file[0] == '$':
				found = strings.EqualFold(f.Host.Path(f.Host.Getenv(file[1:])), p)
			case strings.HasPrefix(file, "../"):
				found = inHome == file[3:]
			default:
				found = isMoved && covers(file, moved) || isUsual && covers(file, usual)
			}
			if found && f.Enabled("secret.cli."+row.id) {
				return "secret.cli." + row.id
			}
		}
	}
	return ""
}

func covers(pattern, name string) bool {
	if folder, ok := strings.CutSuffix(pattern, "/"); ok {
		return paths.Within(folder, name)
	}
	matched, _ := path.Match(pattern, name) // the patterns above are well formed
	return matched
}

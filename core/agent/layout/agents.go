package layout

// All lists every agent. Where two claim a secret, the first names the rule.
var All = []*Agent{
	&ClaudeCode, &Antigravity, &Codex, &Gemini, &Copilot, &Kimi, &OpenCode, &Pi, &Amp, &Cursor, &Grok, &Qwen,
	&Droid, &Hermes, &OpenClaw,
}

// ClaudeCode is the files of Claude Code.
var ClaudeCode = Agent{
	Folder:             claudeFolder,
	HookFiles:          ".claude/settings.json .claude/settings.local.json .claude/plugins/installed_plugins.json",
	MarketplacePlugins: ".claude/plugins/cache",
	Secrets: []Secrets{
		{"claude-code", &claudeFolder, ".credentials.json"},
		{"claude-code.config", &claudeFolder,
			"settings.json settings.local.json ../.claude.json **/.claude/settings.local.json **/.mcp.json"},
	},
}

var claudeFolder = Folder{".claude", "CLAUDE_CONFIG_DIR", ".claude"}

// Antigravity is the files of Antigravity CLI, which shares Gemini CLI's usual folder.
var Antigravity = Agent{
	Folder:    Folder{Usual: ".gemini/config"},
	HookFiles: ".agents/hooks.json .gemini/config/hooks.json .gemini/antigravity-cli/settings.json",
	Secrets: []Secrets{
		{"antigravity", &Folder{Usual: ".gemini/config", Variable: "GEMINI_CLI_HOME"}, "hooks.json mcp_config.json"},
	},
}

// AntigravityData holds Antigravity CLI's own settings.
var AntigravityData = Folder{Usual: ".gemini/antigravity-cli"}

// Codex is the files of Codex.
var Codex = Agent{
	Folder:             codexFolder,
	HookFiles:          ".codex/hooks.json .codex/config.toml",
	MarketplacePlugins: ".codex/plugins/cache",
	Secrets: []Secrets{
		{"codex", &codexFolder, "auth.json .credentials.json secrets/ .sandbox-secrets/"},
		{"codex.config", &codexFolder, "config.toml *.config.toml"},
	},
}

var codexFolder = Folder{".codex", "CODEX_HOME", ".codex"}

// Gemini is the files of Gemini CLI.
var Gemini = Agent{
	Folder:             geminiFolder,
	HookFiles:          ".gemini/settings.json .gemini/extensions/extension-enablement.json",
	OwnPlugins:         ".gemini/extensions",
	MarketplacePlugins: ".gemini/extensions",
	Secrets: []Secrets{
		{"gemini", &geminiFolder,
			"oauth_creds.json mcp-oauth-tokens.json a2a-oauth-tokens.json gemini-credentials.json"},
		{"gemini.config", &geminiFolder, "google_accounts.json settings.json **/.gemini/settings.json " +
			"**/gemini-cli/settings.json **/geminicli/settings.json $GEMINI_CLI_SYSTEM_SETTINGS_PATH"},
	},
}

var geminiFolder = Folder{Usual: ".gemini", Variable: "GEMINI_CLI_HOME"}

// Copilot is the files of GitHub Copilot CLI.
var Copilot = Agent{
	Folder: copilotFolder,
	HookFiles: ".copilot/settings.json .copilot/config.json " +
		".github/copilot/settings.json .github/copilot/settings.local.json",
	OwnPlugins:         ".copilot/hooks .github/hooks",
	MarketplacePlugins: ".copilot/installed-plugins",
	Secrets: []Secrets{
		{"copilot-cli", &copilotFolder, "config.json mcp-oauth-config/ mcp-secrets/"},
		{"copilot-cli.config", &copilotFolder, "mcp-config.json"},
	},
}

var copilotFolder = Folder{".copilot", "COPILOT_HOME", ".copilot"}

// Kimi is the files of Kimi Code, and the sign-ins of Kimi CLI, which came before it.
var Kimi = Agent{
	Folder:             kimiFolder,
	HookFiles:          ".kimi-code/config.toml .kimi-code/plugins/installed.json",
	MarketplacePlugins: ".kimi-code/plugins/managed",
	Secrets: []Secrets{
		{"kimi-code", &kimiFolder, "credentials/ server.token"},
		{"kimi-code", &kimiCLIFolder, "credentials/ mcp-oauth/"},
		{"kimi-code.config", &kimiFolder, "config.toml mcp.json **/.kimi-code/mcp.json"},
		{"kimi-code.config", &kimiCLIFolder, "config.toml mcp.json config.json config.json.bak"},
	},
}

var (
	kimiFolder    = Folder{".kimi-code", "KIMI_CODE_HOME", ".kimi-code"}
	kimiCLIFolder = Folder{".kimi", "KIMI_SHARE_DIR", ".kimi"}
)

// OpenCode is the files of OpenCode.
var OpenCode = Agent{
	Folder:       openCodeFolder,
	OtherFolders: []Folder{OpenCodeOverride},
	HookFiles:    "opencode.json opencode.jsonc .opencode/opencode.json .opencode/opencode.jsonc",
	OwnPlugins:   ".config/opencode/plugins",
	Secrets: []Secrets{
		{"opencode", &OpenCodeData,
			"auth.json mcp-auth.json opencode*.db opencode*.db-wal opencode*.db-shm $OPENCODE_DB"},
		{"opencode.config", &openCodeFolder, "opencode.json **/opencode.json **/opencode.jsonc $OPENCODE_CONFIG"},
	},
}

// OpenCode's folders. The override counts when its variable is set.
var (
	openCodeFolder   = Folder{".config/opencode", "XDG_CONFIG_HOME", ".config"}
	OpenCodeOverride = Folder{".config/opencode", "OPENCODE_CONFIG_DIR", ".config/opencode"}
	OpenCodeData     = Folder{".local/share/opencode", "XDG_DATA_HOME", ".local/share"}
)

// Pi is the files of Pi.
var Pi = Agent{
	Folder:     piFolder,
	HookFiles:  ".pi/agent/settings.json .pi/settings.json",
	OwnPlugins: ".pi/agent/extensions",
	Secrets:    []Secrets{{"pi", &piFolder, "auth.json"}, {"pi.config", &piFolder, "models.json"}},
}

var piFolder = Folder{".pi/agent", "PI_CODING_AGENT_DIR", ".pi/agent"}

// Amp is the files of Amp. A project's plugin with our name would hide the installed one.
var Amp = Agent{
	Folder:     ampFolder,
	OwnPlugins: ".config/amp/plugins .amp/plugins",
	Secrets: []Secrets{
		{"amp", &Folder{".local/share/amp", "XDG_DATA_HOME", ".local/share"}, "secrets.json"},
		{"amp", &Folder{Usual: ".amp"}, "oauth/"},
		{"amp.config", &ampFolder,
			"settings.json settings.jsonc **/.amp/settings.json **/.amp/settings.jsonc $AMP_SETTINGS_FILE"},
	},
}

var ampFolder = Folder{".config/amp", "XDG_CONFIG_HOME", ".config"}

// Cursor is the files of Cursor.
var Cursor = Agent{
	Folder:    cursorFolder,
	HookFiles: ".cursor/hooks.json",
	Secrets: []Secrets{
		{"cursor", &cursorFolder, "auth.json ../.config/cursor/auth.json **/mcp-auth.json"},
		{"cursor.config", &cursorFolder, "mcp.json **/.cursor/mcp.json"},
	},
}

// Cursor's folders. What it keeps for each project can be moved, and its settings cannot.
var (
	cursorFolder   = Folder{Usual: ".cursor"}
	CursorProjects = Folder{".cursor/projects", "CURSOR_DATA_DIR", ".cursor"}
)

// Grok is the files of Grok Build.
var Grok = Agent{
	Folder:     grokFolder,
	HookFiles:  ".grok/config.toml .grok/disabled-hooks .grok/requirements.toml .grok/managed_config.toml",
	OwnPlugins: ".grok/hooks",
	Secrets: []Secrets{
		{"grok-build", &grokFolder, "auth.json mcp_credentials.json"},
		{"grok-build.config", &grokFolder, "config.toml managed_config.toml requirements.toml **/.grok/config.toml " +
			"**/etc/grok/managed_config.toml **/etc/grok/requirements.toml"},
	},
}

var grokFolder = Folder{".grok", "GROK_HOME", ".grok"}

// Qwen is the files of Qwen Code.
var Qwen = Agent{
	Folder:    qwenFolder,
	HookFiles: ".qwen/settings.json",
	Secrets:   []Secrets{{"qwen-code", &qwenFolder, "oauth_creds.json mcp-oauth-tokens.json"}},
}

var qwenFolder = Folder{".qwen", "QWEN_HOME", ".qwen"}

// Droid is the files of Factory Droid.
var Droid = Agent{
	Folder:    droidFolder,
	HookFiles: ".factory/settings.json .factory/settings.local.json .factory/hooks.json .factory/hooks/hooks.json",
	Secrets:   []Secrets{{"droid", &droidFolder, "auth.json auth.encrypted auth.v2.*"}},
}

var droidFolder = Folder{Usual: ".factory", Variable: "FACTORY_HOME_OVERRIDE"}

// Hermes is the files of Hermes Agent. Each profile, in "profiles/NAME", has the same again.
var Hermes = Agent{
	Folder:     hermesFolder,
	HookFiles:  ".hermes/config.yaml .hermes/shell-hooks-allowlist.json",
	OwnPlugins: ".hermes/plugins",
	Secrets: []Secrets{
		{"hermes", &hermesFolder, "auth.json .anthropic_oauth.json mcp-tokens/ profiles/*/auth.json"},
	},
}

var hermesFolder = Folder{".hermes", "HERMES_HOME", ".hermes"}

// HermesOnWindows is Hermes' folder there, unless its own variable is set.
var HermesOnWindows = Folder{"AppData/Local/hermes", "LOCALAPPDATA", "AppData/Local"}

// OpenClaw is the files of OpenClaw.
var OpenClaw = Agent{
	Folder:       openClawFolder,
	OtherFolders: []Folder{OpenClawState, OpenClawConfig},
	HookFiles:    ".openclaw/openclaw.json",
	OwnPlugins:   ".openclaw/extensions",
	Secrets:      []Secrets{{"openclaw", &openClawFolder, openClawSignIns}, {"openclaw", &OpenClawState, openClawSignIns}},
}

const openClawSignIns = "credentials/ agents/*/agent/auth-profiles.json agents/*/agent/auth.json"

var openClawFolder = Folder{Usual: ".openclaw", Variable: "OPENCLAW_HOME"}

// The other ways to move OpenClaw's files, which count when their variables are set.
var (
	OpenClawState  = Folder{".openclaw", "OPENCLAW_STATE_DIR", ".openclaw"}
	OpenClawConfig = Folder{".openclaw/openclaw.json", "OPENCLAW_CONFIG_PATH", ".openclaw/openclaw.json"}
)

// OpenClawProfile is the variable that names a profile, whose folder is ".openclaw-NAME".
const OpenClawProfile = "OPENCLAW_PROFILE"

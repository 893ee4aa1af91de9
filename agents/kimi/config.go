package kimi

import (
	"safety-net/agents/internal/toolcall"
	"safety-net/core/agent"
	"safety-net/core/agent/layout"
	"safety-net/core/host"
	"safety-net/core/support/version"
)

func configFolder(h *host.Host) string { return layout.Kimi.Folder.On(h) }

// Setup implements [agent.Agent].
func (Agent) Setup(s agent.Site) agent.Setup {
	folder := configFolder(s.Host)
	entry := func(event, line string) agent.Entry {
		return agent.Entry{
			Path:    []string{"hooks"},
			Handler: agent.Object{"event", event, "command", line, "timeout", agent.TimeoutSeconds},
		}
	}
	entries := []agent.Entry{
		entry("PreToolUse", s.PlainLine(s.Hook, "--kimi-code")),
		entry("SessionStart", s.PlainLine(s.Full, "hook --kimi-code")),
	}
	entries = append(entries, toolcall.ClaudeEvents.Reports(func(event, option string) agent.Entry {
		return entry(event, s.PlainLine(s.Hook, option+" --kimi-code"))
	})...)
	return agent.Setup{
		Commands: []string{"kimi"}, Folder: folder, Skills: folder + "/skills",
		Settings: agent.Settings{Path: folder + "/config.toml", Entries: entries},
		Next:     "Start a new Kimi Code session.",
		PluginSteps: "Kimi Code installs plugins only from inside a session:\n" +
			"  1. Run /plugins install " + version.PluginRepository + "/tree/" + version.PluginBranch + "\n" +
			"     For a build of your own, name the absolute path of its dist/plugin folder instead.\n" +
			"  2. Choose to trust it: the prompt defaults to cancel.\n" +
			"  3. Run /reload, or start a new session.",
		Packaging: agent.Packaging{
			Manifest: "kimi.plugin.json", Hooks: "kimi.plugin.json", Root: "${KIMI_PLUGIN_ROOT}",
			Members: agent.Object{"license", version.Licence, "skills", "./skills/"},
		},
	}
}

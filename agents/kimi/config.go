package kimi

import (
	"safety-net/core/agent"
	"safety-net/core/host"
)

func configFolder(h *host.Host) string { return h.Folder("KIMI_CODE_HOME", ".kimi-code") }

// Setup implements [agent.Agent].
func (Agent) Setup(s agent.Site) agent.Setup {
	folder := configFolder(s.Host)
	entry := func(event, line string) agent.Entry {
		return agent.Entry{Path: []string{"hooks"}, Handler: agent.Object{"event", event, "command", line, "timeout", agent.TimeoutSeconds}}
	}
	return agent.Setup{
		Commands: []string{"kimi"}, Folder: folder, Skills: folder + "/skills",
		Settings: agent.Settings{Path: folder + "/config.toml", Entries: []agent.Entry{
			entry("PreToolUse", s.PlainLine(s.Hook, "--kimi-code")), entry("SessionStart", s.PlainLine(s.Full, "hook --kimi-code")),
		}},
		Next: "Start a new Kimi Code session.",
		PluginSteps: "Kimi Code installs plugins only from inside a session:\n" +
			"  1. Run /plugins install with the folder or address of safety-net's plugin tree.\n" +
			"  2. Choose to trust it: the prompt defaults to cancel.\n" +
			"  3. Run /reload, or start a new session.",
	}
}

package qwen

import (
	"safety-net/agents/internal/claudestyle"
	"safety-net/agents/internal/setting"
	"safety-net/agents/internal/toolcall"
	"safety-net/core/agent"
	"safety-net/core/agent/layout"
	"safety-net/core/host"
)

func configFolder(h *host.Host) string { return layout.Qwen.Folder.On(h) }

// Setup implements [agent.Agent]. There is no timeout, which older versions read as milliseconds.
func (Agent) Setup(s agent.Site) agent.Setup {
	folder := configFolder(s.Host)
	entries := []agent.Entry{
		claudestyle.Entry("PreToolUse", s.PlainLine(s.Hook, "--qwen-code")),
		claudestyle.Entry("SessionStart", s.PlainLine(s.Full, "hook --qwen-code")),
	}
	entries = append(entries, toolcall.ClaudeEvents.Reports(func(event, option string) agent.Entry {
		return claudestyle.Entry(event, s.PlainLine(s.Hook, option+" --qwen-code"))
	})...)
	return agent.Setup{
		Commands: []string{"qwen"}, Folder: folder, Skills: folder + "/skills",
		Settings:  agent.Settings{Path: folder + "/settings.json", Entries: entries},
		Elsewhere: claudestyle.Kept("PreToolUse", s.InProject(".qwen/settings.json")),
		Next:      "Start a new Qwen Code session.",
	}
}

// Inspect implements [agent.Agent].
func (Agent) Inspect(i *agent.Inspection) {
	system := setting.System(i.Host, "QWEN_CODE_SYSTEM_SETTINGS_PATH", "qwen-code", "QwenCode")
	i.Switch("disableAllHooks", true,
		append(system, i.InProject(".qwen/settings.json"), configFolder(i.Host)+"/settings.json")...)
}

package gemini

import (
	"slices"

	"safety-net/agents/internal/claudestyle"
	"safety-net/core/agent"
	"safety-net/core/agent/layout"
	"safety-net/core/host"
)

func configFolder(h *host.Host) string { return layout.Gemini.Folder.On(h) }

// Setup implements [agent.Agent].
func (Agent) Setup(s agent.Site) agent.Setup {
	const milliseconds = agent.TimeoutSeconds * 1000
	folder := configFolder(s.Host)
	start := s.Line(s.Full, "hook --gemini-cli")
	if s.Portable && !s.Host.Windows { // Claude Code loads this entry of the plugin too
		start = `test -z "` + root + `" || ` + start
	}
	return agent.Setup{
		Commands: []string{"gemini"}, Folder: telltale(s.Host, folder), Skills: folder + "/skills",
		Settings: agent.Settings{Path: folder + "/settings.json", Rejects: agent.TrailingCommas | agent.ByteOrderMark, Entries: []agent.Entry{
			claudestyle.Entry("BeforeTool", s.Line(s.Hook, "--gemini-cli"), "name", hookName, "timeout", milliseconds),
			claudestyle.Entry("SessionStart", start, "name", hookName+"-start", "timeout", milliseconds),
		}},
		Elsewhere: claudestyle.Kept("BeforeTool", s.InProject(".gemini/settings.json")),
		Next:      "Start a new Gemini CLI session.",
		Packaging: agent.Packaging{Manifest: "gemini-extension.json", Hooks: "hooks/hooks.json", Root: root},
	}
}

// telltale is the folder that shows Gemini CLI to be here. Antigravity shares the usual one.
func telltale(h *host.Host, folder string) string {
	exists := func(name string) bool {
		_, err := h.FS.Lstat(folder + "/" + name)
		return err == nil
	}
	if !exists("settings.json") && slices.ContainsFunc([]string{"antigravity", "antigravity-cli", "config"}, exists) {
		return folder + "/tmp"
	}
	return folder
}

const (
	hookName = "safety-net"
	root     = "${extensionPath}"
)

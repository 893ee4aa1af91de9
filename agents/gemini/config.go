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
	entries := []agent.Entry{
		claudestyle.Entry(events.Call, s.Line(s.Hook, "--gemini-cli"), "name", hookName, "timeout", milliseconds),
		claudestyle.Entry(events.Start, start, "name", hookName+"-start", "timeout", milliseconds),
	}
	entries = append(entries, events.Reports(func(event, option string) agent.Entry {
		line := s.Line(s.Hook, option+" --gemini-cli")
		return claudestyle.Entry(event, line, "name", reportName(event), "timeout", milliseconds)
	})...)
	return agent.Setup{
		Commands: []string{"gemini"}, Folder: telltale(s.Host, folder), Skills: folder + "/skills",
		Settings: agent.Settings{
			Path: folder + "/settings.json", Rejects: agent.TrailingCommas | agent.ByteOrderMark, Entries: entries,
		},
		Elsewhere: claudestyle.Kept("BeforeTool", s.InProject(".gemini/settings.json")),
		Next:      "Start a new Gemini CLI session.",
		Packaging: agent.Packaging{Manifest: "gemini-extension.json", Hooks: "hooks/hooks.json", Root: root},
	}
}

// reportName is the name by which the settings can switch off the hook for an event.
func reportName(event string) string { return hookName + "-" + events.KindOf(event).String() }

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

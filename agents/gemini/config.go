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
		Files: extension(folder, entries),
		Shared: agent.Shared{
			Project: s.InProject(".gemini/settings.json"), Managed: layout.GeminiManaged.On(s.Host) + "/settings.json",
		},
		Elsewhere: claudestyle.Kept("BeforeTool", s.InProject(".gemini/settings.json")),
		Next:      "Start a new Gemini CLI session. It runs no hook in a container, so do not use --sandbox with one.",
		Packaging: agent.Packaging{Manifest: "gemini-extension.json", Hooks: "hooks/hooks.json", Root: root},
	}
}

// extension holds the same entries as the settings, since each can be dropped alone:
// the settings' hooks in a folder that is not trusted, and an extension by `gemini -e`.
// Where both are loaded, Gemini CLI runs entries with the same name and command once.
func extension(folder string, entries []agent.Entry) []agent.File {
	var hooks agent.Object
	for _, entry := range entries {
		hooks = append(hooks, entry.Path[1], []agent.Object{entry.Value()})
	}
	file := func(name string, members ...any) agent.File {
		text := append(agent.Object{"description", agent.Marker}, members...).String()
		return agent.File{Path: folder + "/extensions/" + extensionName + "/" + name, Text: text + "\n"}
	}
	return []agent.File{
		file("hooks/hooks.json", "hooks", hooks),
		file("gemini-extension.json", "name", extensionName, "version", "1.0.0"),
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
	// extensionName differs from that of the marketplace's extension, which may be there too.
	extensionName = "safety-net-hooks"
	root          = "${extensionPath}"
)

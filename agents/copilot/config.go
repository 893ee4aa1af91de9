package copilot

import (
	"path"
	"slices"

	"safety-net/agents/internal/claudestyle"
	"safety-net/core/agent"
	"safety-net/core/host"
	"safety-net/core/paths"
)

func configFolder(h *host.Host) string { return h.Folder("COPILOT_HOME", ".copilot") }

// Setup implements [agent.Agent].
func (Agent) Setup(s agent.Site) agent.Setup {
	folder := configFolder(s.Host)
	entry := func(event string, program agent.Program, args ...string) agent.Entry {
		handler := agent.Object{"type", "command", "exec", program.Path, "args", args, "timeoutSec", agent.TimeoutSeconds}
		return agent.Entry{Path: []string{"hooks", event}, Handler: handler}
	}
	setup := agent.Setup{
		Commands: []string{"copilot"}, Folder: folder, Skills: folder + "/skills",
		Settings: agent.Settings{Path: folder + "/hooks/safety-net.json", Own: true, Requires: agent.Object{"version", 1}, Entries: []agent.Entry{
			entry("preToolUse", s.Hook, "--copilot-cli"), entry("sessionStart", s.Full, "hook", "--copilot-cli"),
		}},
		Next: "Start a new Copilot CLI session.",
	}
	for _, file := range slices.Concat(settingsFiles(s), hookFiles(s.Host, folder+"/hooks"), hookFiles(s.Host, s.InProject(".github/hooks"))) {
		for _, event := range []string{"preToolUse", "PreToolUse"} {
			setup.Elsewhere = append(setup.Elsewhere, agent.List{File: file, Path: []string{"hooks", event}, Keep: !paths.Within(folder, file)})
		}
	}
	return setup
}

// settingsFiles lists the strongest first.
func settingsFiles(s agent.Site) []string {
	return []string{
		s.InProject(".github/copilot/settings.local.json"), s.InProject(".github/copilot/settings.json"),
		s.InProject(".claude/settings.local.json"), s.InProject(".claude/settings.json"),
		configFolder(s.Host) + "/settings.json", configFolder(s.Host) + "/config.json",
	}
}

func hookFiles(h *host.Host, folder string) []string {
	var files []string
	entries, _ := h.FS.ReadDir(folder) // there may be no such folder
	for _, entry := range entries {
		if path.Ext(entry.Name()) == ".json" {
			files = append(files, folder+"/"+entry.Name())
		}
	}
	return files
}

// Inspect implements [agent.Agent].
func (Agent) Inspect(i *agent.Inspection) {
	i.Switch("disableAllHooks", true, settingsFiles(i.Site)...)
	user := configFolder(i.Host) + "/settings.json"
	claudestyle.Plugins(i, user, user)
}

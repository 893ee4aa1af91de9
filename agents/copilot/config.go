package copilot

import (
	"slices"
	"strings"

	"safety-net/agents/internal/claudestyle"
	"safety-net/agents/internal/setting"
	"safety-net/core/agent"
	"safety-net/core/agent/layout"
	"safety-net/core/host"
	"safety-net/core/host/paths"
)

func configFolder(h *host.Host) string { return layout.Copilot.Folder.On(h) }

// Setup implements [agent.Agent].
func (Agent) Setup(s agent.Site) agent.Setup {
	folder := configFolder(s.Host)
	// VS Code reads this file too. It knows no "exec", and Copilot CLI skips an entry that has both forms.
	inShell := func(p agent.Program, args string) agent.Object {
		return agent.Object{
			"type", "command", "bash", p.Shell + " " + args, "powershell", p.PowerShell + " " + args,
			"timeoutSec", agent.TimeoutSeconds,
		}
	}
	calls, start := inShell(s.Hook, "--copilot-cli"), inShell(s.Full, "hook --copilot-cli")
	entries := []agent.Entry{
		{Path: []string{"hooks", events.Call}, Handler: calls}, {Path: []string{"hooks", events.Start}, Handler: start},
	}
	entries = append(entries, events.Reports(func(event, option string) agent.Entry {
		return agent.Entry{Path: []string{"hooks", event}, Handler: inShell(s.Hook, option+" --copilot-cli")}
	})...)
	setup := agent.Setup{
		Commands: []string{"copilot"}, Folder: telltale(s.Host, folder), Skills: folder + "/skills",
		Settings: agent.Settings{
			Path: folder + "/hooks/safety-net.json", Own: true, Rejects: agent.AnyLeniency,
			Requires: agent.Object{"version", 1},
			Entries:  entries,
		},
		Next: "Start a new session in Copilot CLI or VS Code.",
		Shared: agent.Shared{
			Project: s.InProject(".github/hooks/safety-net.json"),
			Managed: layout.CopilotManaged.On(s.Host) + "/safety-net.json", Binding: true,
		},
		Packaging: claudestyle.Packaging(".github/plugin/plugin.json", "hooks/copilot.json", "${PLUGIN_ROOT}"),
	}
	user := []string{folder + "/settings.json", folder + "/config.json"}
	own, checkedIn := setting.FilesIn(s.Host, folder+"/hooks"), setting.FilesIn(s.Host, s.InProject(".github/hooks"))
	for _, file := range slices.Concat(projectSettings(s), user, own, checkedIn) {
		for _, event := range []string{"preToolUse", "PreToolUse"} {
			setup.Elsewhere = append(setup.Elsewhere,
				agent.List{File: file, Path: []string{"hooks", event}, Keep: !paths.Within(folder, file)})
		}
	}
	return setup
}

// telltale is the folder that shows Copilot CLI to be here, or else VS Code.
func telltale(h *host.Host, folder string) string {
	if _, err := h.FS.Lstat(folder); err != nil {
		return h.Home + "/.vscode"
	}
	return folder
}

// projectSettings lists the strongest first.
func projectSettings(s agent.Site) []string {
	return []string{
		s.InProject(".github/copilot/settings.local.json"), s.InProject(".github/copilot/settings.json"),
		s.InProject(".claude/settings.local.json"), s.InProject(".claude/settings.json"),
	}
}

// Inspect implements [agent.Agent].
func (Agent) Inspect(i *agent.Inspection) {
	i.Switch("disableAllHooks", true, projectSettings(i.Site)...) // in the user's own settings it spares hook files
	user := configFolder(i.Host) + "/settings.json"
	claudestyle.Plugins(i, user, user)
	for index, plugin := range i.Plugins {
		name, marketplace, _ := strings.Cut(plugin.ID, "@")
		i.Plugins[index].Folder = configFolder(i.Host) + "/installed-plugins/" + marketplace + "/" + name
	}
}

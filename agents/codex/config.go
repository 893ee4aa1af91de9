package codex

import (
	"safety-net/agents/internal/claudestyle"
	"safety-net/core/agent"
	"safety-net/core/agent/layout"
	"safety-net/core/host"
)

func configFolder(h *host.Host) string { return layout.Codex.Folder.On(h) }

// Setup implements [agent.Agent].
func (Agent) Setup(s agent.Site) agent.Setup {
	folder := configFolder(s.Host)
	entry := func(event string, program agent.Program, args string, more ...any) agent.Entry {
		if s.Portable || s.CheckedIn {
			more = append(more, "commandWindows", program.PowerShell+" "+args)
		}
		return claudestyle.Entry(event, s.Line(program, args), append([]any{"timeout", agent.TimeoutSeconds}, more...)...)
	}
	entries := []agent.Entry{
		entry("PreToolUse", s.Hook, "--codex", "onFailure", "block"), entry("SessionStart", s.Full, "hook --codex"),
	}
	entries = append(entries, events.Reports(func(event, option string) agent.Entry {
		return entry(event, s.Hook, option+" --codex")
	})...)
	return agent.Setup{
		Commands: []string{"codex"}, Folder: folder, Skills: folder + "/skills",
		Settings: agent.Settings{
			Path: folder + "/hooks.json", Rejects: agent.AnyLeniency, Positional: true, Entries: entries,
		},
		Shared: agent.Shared{
			Project: s.InProject(".codex/hooks.json"), Managed: layout.CodexManaged.On(s.Host) + "/requirements.toml",
			Binding: true, OffSwitch: "features.hooks",
		},
		Elsewhere: claudestyle.Kept("PreToolUse", folder+"/config.toml", s.InProject(".codex/hooks.json")),
		Next:      approve,
		Packaging: claudestyle.Packaging(".codex-plugin/plugin.json", "hooks/codex.json", "${PLUGIN_ROOT}"),
	}
}

const approve = `Start Codex, and trust the hooks when it shows "Hooks need review".`

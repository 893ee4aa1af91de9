package codex

import (
	"safety-net/agents/internal/claudestyle"
	"safety-net/core/agent"
	"safety-net/core/host"
)

func configFolder(h *host.Host) string { return h.Folder("CODEX_HOME", ".codex") }

// Setup implements [agent.Agent].
func (Agent) Setup(s agent.Site) agent.Setup {
	folder := configFolder(s.Host)
	return agent.Setup{
		Commands: []string{"codex"}, Folder: folder, Skills: folder + "/skills",
		Settings: agent.Settings{Path: folder + "/hooks.json", Rejects: agent.AnyLeniency, Positional: true, Entries: []agent.Entry{
			claudestyle.Entry("PreToolUse", s.Line(s.Hook, "--codex"), "timeout", agent.TimeoutSeconds, "onFailure", "block"),
			claudestyle.Entry("SessionStart", s.Line(s.Full, "hook --codex"), "timeout", agent.TimeoutSeconds),
		}},
		Elsewhere: claudestyle.Kept("PreToolUse", folder+"/config.toml", s.InProject(".codex/hooks.json")),
		Next:      approve,
	}
}

const approve = `Start Codex, and trust the hook when it shows "Hooks need review".`

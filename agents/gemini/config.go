package gemini

import (
	"safety-net/agents/internal/claudestyle"
	"safety-net/core/agent"
	"safety-net/core/host"
)

func configFolder(h *host.Host) string { return h.Folder("GEMINI_CLI_HOME", ".") + "/.gemini" }

// Setup implements [agent.Agent].
func (Agent) Setup(s agent.Site) agent.Setup {
	const milliseconds = agent.TimeoutSeconds * 1000
	folder := configFolder(s.Host)
	return agent.Setup{
		// Antigravity makes the folder above this one too.
		Commands: []string{"gemini"}, Folder: folder + "/tmp", Skills: folder + "/skills",
		Settings: agent.Settings{Path: folder + "/settings.json", Rejects: agent.TrailingCommas | agent.ByteOrderMark, Entries: []agent.Entry{
			claudestyle.Entry("BeforeTool", s.Line(s.Hook, "--gemini-cli"), "name", hookName, "timeout", milliseconds),
			claudestyle.Entry("SessionStart", s.Line(s.Full, "hook --gemini-cli"), "name", hookName+"-start", "timeout", milliseconds),
		}},
		Elsewhere: claudestyle.Kept("BeforeTool", s.InProject(".gemini/settings.json")),
		Next:      "Start a new Gemini CLI session.",
	}
}

const hookName = "safety-net"

package antigravity

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/agents/internal/claudestyle"
	"safety-net/core/agent"
	"safety-net/core/agent/layout"
	"safety-net/core/host"
)

func dataFolder(h *host.Host) string { return layout.AntigravityData.On(h) }

// Setup implements [agent.Agent]. The file's top-level keys are names of hooks.
func (Agent) Setup(s agent.Site) agent.Setup {
	folder := layout.Antigravity.Folder.On(s.Host)
	file, anyName := folder+"/hooks.json", []string{"*", "PreToolUse"}
	entry := func(event, line string) agent.Entry {
		made := claudestyle.Entry(event, line, "timeout", agent.TimeoutSeconds)
		made.Path = []string{"safety-net", event}
		// Only the events about tools have groups.
		made.Grouped = strings.HasSuffix(event, "ToolUse")
		if made.Grouped {
			made.Matcher = "*"
		}
		return made
	}
	entries := []agent.Entry{
		entry("PreToolUse", s.PlainLine(s.Hook, "--agy-cli")),
		entry("SessionStart", s.PlainLine(s.Full, "hook --agy-cli")),
	}
	entries = append(entries, events.Reports(func(event, option string) agent.Entry {
		return entry(event, s.PlainLine(s.Hook, option+" --agy-cli"))
	})...)
	return agent.Setup{
		Commands: []string{"agy"}, Folder: dataFolder(s.Host), Skills: folder + "/skills",
		Settings: agent.Settings{Path: file, Entries: entries, Switch: []string{"safety-net", "enabled"}},
		Elsewhere: []agent.List{
			{File: file, Path: anyName}, {File: s.InProject(".agents/hooks.json"), Path: anyName, Keep: true},
		},
		Next: "Restart Antigravity CLI.",
	}
}

// Inspect implements [agent.Agent].
func (Agent) Inspect(i *agent.Inspection) {
	enabled := func(h agent.Handler) bool { return i.Read(h.File).Map()[h.Path[0]].Get("enabled").Type != gjson.False }
	if len(i.Handlers) > 0 && !slices.ContainsFunc(i.Handlers, enabled) {
		i.Stop(`the hook has "enabled": false in `+i.Handlers[0].File, "Remove that setting.")
	}
}

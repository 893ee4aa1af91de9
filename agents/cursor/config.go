package cursor

import (
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/agents/internal/toolcall"
	"safety-net/core/agent"
	"safety-net/core/agent/layout"
)

// Setup implements [agent.Agent].
func (Agent) Setup(s agent.Site) agent.Setup {
	folder := layout.Cursor.Folder.On(s.Host)
	entry := func(event, line string, more ...any) agent.Entry {
		handler := append(agent.Object{"command", line, "timeout", agent.TimeoutSeconds}, more...)
		return agent.Entry{Path: []string{"hooks", event}, Handler: handler}
	}
	judging := func(event string) agent.Entry {
		made := entry(event, s.PlainLine(s.Hook, "--cursor"), "failClosed", true)
		made.Second = event != events.Call
		return made
	}
	calls := judging(events.Call)
	start := entry(events.Start, s.PlainLine(s.Full, "hook --cursor"))
	reports := events.Reports(func(event, option string) agent.Entry {
		return entry(event, s.PlainLine(s.Hook, option+" --cursor"))
	})
	return agent.Setup{
		Commands: []string{"cursor", "cursor-agent"}, Folder: folder, Skills: folder + "/skills",
		Settings: agent.Settings{
			Path: folder + "/hooks.json", Rejects: agent.TrailingCommas, Requires: agent.Object{"version", 1},
			Entries: append([]agent.Entry{calls, judging(beforeShell), judging(beforeMCP), start}, reports...),
		},
		Shared: agent.Shared{
			Project: s.InProject(".cursor/hooks.json"), Managed: layout.CursorManaged.On(s.Host) + "/hooks.json",
		},
		Elsewhere: []agent.List{{File: s.InProject(".cursor/hooks.json"), Path: calls.Path, Keep: true}},
		Next:      "Restart Cursor.",
	}
}

// Inspect implements [agent.Agent]. These troubles are those of Cursor's SDK, from which
// the editor may differ, so they only warn.
func (Agent) Inspect(i *agent.Inspection) {
	file := layout.Cursor.Folder.On(i.Host) + "/hooks.json"
	for event, entries := range i.Read(file).Get("hooks").ForEach {
		for _, entry := range entries.Array() {
			if fault := invalid(entry); fault != "" {
				i.Warn("an entry under "+event.Str+" in "+file+" "+fault+", so Cursor may ignore the whole file",
					"Correct that entry.")
			}
		}
	}
}

func invalid(entry gjson.Result) string {
	switch text, matcher := toolcall.First(entry, "command prompt"), entry.Get("matcher"); {
	case text.Str == "":
		return "has no command"
	case matcher.Exists() && matcher.Type != gjson.String:
		return "has a matcher that is not text"
	case strings.Contains(text.Raw, "//"):
		return `has a "//", which is taken for a comment even in a string`
	}
	return ""
}

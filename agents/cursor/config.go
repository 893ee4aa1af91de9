package cursor

import (
	"github.com/tidwall/gjson"

	"safety-net/agents/internal/toolcall"
	"safety-net/core/agent"
)

// Setup implements [agent.Agent].
func (Agent) Setup(s agent.Site) agent.Setup {
	folder, calls := s.Host.Home+"/.cursor", []string{"hooks", "preToolUse"}
	return agent.Setup{
		Commands: []string{"cursor", "cursor-agent"}, Folder: folder, Skills: folder + "/skills",
		Settings: agent.Settings{Path: folder + "/hooks.json", Requires: agent.Object{"version", 1}, Entries: []agent.Entry{
			{Path: calls, Handler: agent.Object{"command", s.PlainLine(s.Hook, "--cursor"), "timeout", agent.TimeoutSeconds, "failClosed", true}},
			{Path: []string{"hooks", "sessionStart"}, Handler: agent.Object{"command", s.PlainLine(s.Full, "hook --cursor"), "timeout", agent.TimeoutSeconds}},
		}},
		Elsewhere: []agent.List{{File: s.InProject(".cursor/hooks.json"), Path: calls, Keep: true}},
		Next:      "Restart Cursor.",
	}
}

// Inspect implements [agent.Agent]. Both troubles are known from users' reports alone, so they only warn.
func (Agent) Inspect(i *agent.Inspection) {
	file := i.Host.Home + "/.cursor/hooks.json"
	if _, err := i.Host.FS.ReadLink(file); err == nil {
		i.Warn(file+" is a symbolic link, which Cursor may ignore", "Look for the hook under Hooks in Cursor's settings.")
	}
	i.Read(file).Get("hooks").ForEach(func(event, entries gjson.Result) bool {
		for _, entry := range entries.Array() {
			if toolcall.First(entry, "command prompt").Str == "" || entry.Get("matcher").Type > gjson.Null && entry.Get("matcher").Type != gjson.String {
				i.Warn("an entry under "+event.Str+" in "+file+" is malformed, so Cursor may ignore the whole file", "Correct that entry.")
			}
		}
		return true
	})
}

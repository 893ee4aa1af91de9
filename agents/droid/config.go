package droid

import (
	"safety-net/agents/internal/claudestyle"
	"safety-net/core/agent"
	"safety-net/core/host"
)

func configFolder(h *host.Host) string { return h.Folder("FACTORY_HOME_OVERRIDE", ".") + "/.factory" }

// Setup implements [agent.Agent]. Droid reads the hooks in settings.json only when there
// is no hooks.json, so making one would hide the user's own.
func (Agent) Setup(s agent.Site) agent.Setup {
	folder := configFolder(s.Host)
	entry := claudestyle.Entry("PreToolUse", s.PlainLine(s.Hook, "--droid"), "timeout", agent.TimeoutSeconds)
	entry.Matcher = "*"
	file, wrapped, bare := folder+"/settings.json", entry.Path, entry.Path[1:]
	var unread []agent.List
	for _, name := range []string{folder + "/hooks/hooks.json", folder + "/hooks.json"} {
		if _, err := s.Host.FS.Lstat(name); err == nil {
			unread = append(unread, agent.List{File: file, Path: entry.Path, Ignored: true}, agent.List{File: name, Path: wrapped, Ignored: true})
			file, entry.Path = name, bare
		}
	}
	return agent.Setup{
		Commands: []string{"droid"}, Folder: folder, Skills: folder + "/skills",
		Settings: agent.Settings{Path: file, Entries: []agent.Entry{entry}}, Elsewhere: unread,
		Next: "Restart Droid.",
	}
}

// Inspect implements [agent.Agent].
func (Agent) Inspect(i *agent.Inspection) {
	folder := configFolder(i.Host)
	files := []string{
		i.InProject(".factory/settings.local.json"), i.InProject(".factory/settings.json"), folder + "/settings.local.json", folder + "/settings.json",
	}
	i.Switch("hooksDisabled", true, files...)
	i.Switch("allowManagedHooksOnly", true, files...)
}

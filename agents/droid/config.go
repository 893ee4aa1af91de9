package droid

import (
	"safety-net/agents/internal/claudestyle"
	"safety-net/agents/internal/setting"
	"safety-net/core/agent"
	"safety-net/core/agent/layout"
	"safety-net/core/host"
)

func configFolder(h *host.Host) string { return layout.Droid.Folder.On(h) }

// hooksFile is the one that Droid reads in a folder. Its events are at the top
// level, and each hides the same event under "hooks" in settings.json.
func hooksFile(h *host.Host, folder string) string {
	if _, err := h.FS.Lstat(folder + "/hooks.json"); err == nil {
		return folder + "/hooks.json"
	}
	return folder + "/hooks/hooks.json"
}

// Setup implements [agent.Agent]. It uses the file whose hooks for tool calls are
// in force, and never hides the user's own.
func (Agent) Setup(s agent.Site) agent.Setup {
	setup := setupIn(s, configFolder(s.Host))
	if s.Project == "" {
		return setup
	}
	inProject := setupIn(s, s.InProject(".factory")).Settings
	if s.CheckedIn {
		setup.Settings = inProject
	}
	setup.Shared.Project = inProject.Path
	calls := agent.List{File: inProject.Path, Path: inProject.Entries[0].Path, Keep: true}
	setup.Elsewhere = append(setup.Elsewhere, calls)
	return setup
}

func setupIn(s agent.Site, folder string) agent.Setup {
	all := entries(s)
	general, separate := folder+"/settings.json", hooksFile(s.Host, folder)
	setup := agent.Setup{
		Commands: []string{"droid"}, Folder: folder, Skills: folder + "/skills",
		Settings: agent.Settings{Path: general, Rejects: agent.TrailingCommas | agent.ByteOrderMark, Entries: all},
		Next:     "Restart Droid.",
	}
	unread := func(file string, path ...string) {
		setup.Elsewhere = append(setup.Elsewhere, agent.List{File: file, Path: path, Ignored: true})
	}
	unread(separate, "hooks", events.Call)
	if legacy := folder + "/hooks/hooks.json"; legacy != separate {
		unread(legacy, events.Call)
	}
	inSeparate := setting.Read(s.Host, separate)
	if !inSeparate.Get(events.Call).Exists() {
		return setup
	}
	setup.Settings.Path, setup.Settings.Entries = separate, nil
	for _, entry := range all {
		unread(general, entry.Path...)
		event := entry.Path[1]
		if inSeparate.Get(event).Exists() || !hasOwnHook(s.Host, general, event) {
			entry.Path = []string{event}
			setup.Settings.Entries = append(setup.Settings.Entries, entry)
		}
	}
	return setup
}

// entries is all of ours, as they stand in settings.json.
func entries(s agent.Site) []agent.Entry {
	entry := func(event string, p agent.Program, args string) agent.Entry {
		made := claudestyle.Entry(event, s.PlainLine(p, args), "timeout", agent.TimeoutSeconds)
		if event == events.Call || event == events.Result {
			made.Matcher = "*"
		}
		return made
	}
	reports := events.Reports(func(event, option string) agent.Entry { return entry(event, s.Hook, option+" --droid") })
	calls, start := entry(events.Call, s.Hook, "--droid"), entry(events.Start, s.Full, "hook --droid")
	return append([]agent.Entry{calls, start}, reports...)
}

// hasOwnHook reports whether a settings file runs a hook of the user's own for an event.
func hasOwnHook(h *host.Host, file, event string) bool {
	return setting.Read(h, file).Get("hooks." + event + `.#.hooks|@flatten|#(command!%"*safety-net*--droid")`).Exists()
}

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
	folder := configFolder(s.Host)
	calls := claudestyle.Entry("PreToolUse", s.PlainLine(s.Hook, "--droid"), "timeout", agent.TimeoutSeconds)
	calls.Matcher = "*"
	start := claudestyle.Entry("SessionStart", s.PlainLine(s.Full, "hook --droid"), "timeout", agent.TimeoutSeconds)
	general, separate := folder+"/settings.json", hooksFile(s.Host, folder)
	setup := agent.Setup{
		Commands: []string{"droid"}, Folder: folder, Skills: folder + "/skills",
		Settings: agent.Settings{Path: general, Rejects: agent.TrailingCommas | agent.ByteOrderMark, Entries: []agent.Entry{calls, start}},
		Next:     "Restart Droid.",
	}
	unread := func(file string, path ...string) {
		setup.Elsewhere = append(setup.Elsewhere, agent.List{File: file, Path: path, Ignored: true})
	}
	unread(separate, calls.Path...)
	if legacy := folder + "/hooks/hooks.json"; legacy != separate {
		unread(legacy, "PreToolUse")
	}
	if events := setting.Read(s.Host, separate); events.Get("PreToolUse").Exists() {
		unread(general, calls.Path...)
		unread(general, start.Path...)
		calls.Path, start.Path = calls.Path[1:], start.Path[1:]
		setup.Settings.Path, setup.Settings.Entries = separate, []agent.Entry{calls}
		if events.Get("SessionStart").Exists() || !hasOwnStart(s.Host, general) {
			setup.Settings.Entries = append(setup.Settings.Entries, start)
		}
	}
	return setup
}

// hasOwnStart reports whether a settings file runs a hook of the user's own at a session's start.
func hasOwnStart(h *host.Host, file string) bool {
	return setting.Read(h, file).Get(`hooks.SessionStart.#.hooks|@flatten|#(command!%"*safety-net*--droid")`).Exists()
}

package claudecode

import (
	"strings"

	"safety-net/agents/internal/claudestyle"
	"safety-net/agents/internal/toolcall"
	"safety-net/core/agent"
	"safety-net/core/agent/layout"
)

// Setup implements [agent.Agent].
func (Agent) Setup(s agent.Site) agent.Setup {
	folder := configFolder(s.Host)
	// With args no shell is started.
	calls := claudestyle.Entry("PreToolUse", s.Hook.Path,
		"args", []string{"--claude-code"}, "timeout", agent.TimeoutSeconds, "onFailure", "block")
	// Agents that borrow this file drop args, which only the entry for calls can do without.
	inShell := func(event string, p agent.Program, args ...string) agent.Entry {
		if s.Host.Windows { // where the shell may be Git Bash or PowerShell
			return claudestyle.Entry(event, p.Path, "args", args, "timeout", agent.TimeoutSeconds)
		}
		return claudestyle.Entry(event, p.Shell+" "+strings.Join(args, " "), "timeout", agent.TimeoutSeconds)
	}
	if s.CheckedIn {
		calls = inShell("PreToolUse", s.Hook, "--claude-code")
		calls.Handler = append(calls.Handler, "onFailure", "block")
	}
	start := inShell("SessionStart", s.Full, "hook", "--claude-code")
	start.Matcher = "startup|resume|clear"
	reports := toolcall.ClaudeEvents.Reports(func(event, option string) agent.Entry {
		return inShell(event, s.Hook, option, "--claude-code")
	})
	return agent.Setup{
		Commands: []string{"claude"}, Folder: folder, Skills: folder + "/skills",
		Settings: agent.Settings{
			Path: folder + "/settings.json", Rejects: agent.Comments | agent.TrailingCommas,
			Entries: append([]agent.Entry{calls, start}, reports...),
		},
		Shared: agent.Shared{
			Project: s.InProject(".claude/settings.json"),
			Managed: layout.ClaudeCodeManaged.On(s.Host) + "/managed-settings.json",
			Binding: true, OffSwitch: "disableAllHooks", OffValue: true,
		},
		Elsewhere: claudestyle.Kept("PreToolUse", otherSettings(s)...),
		Next:      "Start a new Claude Code session.",
		Packaging: claudestyle.Packaging(".claude-plugin/plugin.json", "hooks/claude.json", "${CLAUDE_PLUGIN_ROOT}"),
	}
}

// otherSettings is the files that outrank the user's, strongest first.
func otherSettings(s agent.Site) []string {
	return []string{
		s.Host.Path(s.Host.Getenv("CLAUDE_SETTINGS_PATH")), // cc-safety-net's variable, not Claude Code's
		s.InProject(".claude/settings.local.json"), s.InProject(".claude/settings.json"),
	}
}

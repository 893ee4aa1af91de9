package layout

import "safety-net/core/host"

// System is a file or folder that belongs to the whole machine, so that only an
// administrator can change it. No variable moves it, since any user can set one.
type System struct{ Linux, Mac, Windows string }

// On is the path on a machine.
func (s System) On(h *host.Host) string {
	switch {
	case h.Windows:
		return s.Windows
	case h.Mac:
		return s.Mac
	}
	return s.Linux
}

// The places of an administrator's files. Ours is not in Windows' ProgramData,
// because any user may make a folder there.
var (
	ManagedFolder = System{"/etc/safety-net", "/Library/Application Support/safety-net", "C:/Program Files/safety-net"}

	ClaudeCodeManaged = System{
		"/etc/claude-code", "/Library/Application Support/ClaudeCode", "C:/Program Files/ClaudeCode",
	}
	CodexManaged  = System{"/etc/codex", "/etc/codex", "C:/ProgramData/OpenAI/Codex"}
	GeminiManaged = System{"/etc/gemini-cli", "/Library/Application Support/GeminiCli", "C:/ProgramData/gemini-cli"}
	CursorManaged = System{"/etc/cursor", "/Library/Application Support/Cursor", "C:/ProgramData/Cursor"}
	// CopilotManaged holds any number of files of hooks.
	CopilotManaged = System{
		"/etc/github-copilot/policy.d", "/etc/github-copilot/policy.d", "C:/ProgramData/GitHub/Copilot/policy.d",
	}
)

// ManagedHooks lists the folders in which agents look for an administrator's hooks.
var ManagedHooks = []*System{&ClaudeCodeManaged, &CodexManaged, &GeminiManaged, &CursorManaged, &CopilotManaged}

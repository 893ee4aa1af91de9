package claudestyle

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"safety-net/agents/internal/setting"
	"safety-net/core/agent/call"
	"safety-net/core/host"
	"safety-net/core/support/word"
)

// ManagedSettings lists an organisation's settings for Claude Code on every system, strongest first.
func ManagedSettings(h *host.Host) []string {
	var files []string
	for _, folder := range []string{
		"/etc/claude-code", "/Library/Application Support/ClaudeCode", "C:/Program Files/ClaudeCode",
	} {
		dropIns := setting.FilesIn(h, folder+"/managed-settings.d")
		slices.Reverse(dropIns)
		files = append(append(files, dropIns...), folder+"/managed-settings.json")
	}
	return files
}

// ExitWorktree reads the tool that leaves a worktree as the git command that it amounts to.
func ExitWorktree(input gjson.Result, c *call.Call) error {
	if input.Get("action").Str == "remove" && input.Get("discard_changes").Bool() {
		c.Scripts = append(c.Scripts,
			call.Script{Text: word.Quote("git", "worktree", "remove", "--force", cmp.Or(input.Get("name").Str, "."))})
	}
	return nil
}

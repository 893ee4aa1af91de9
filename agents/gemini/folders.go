package gemini

import (
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/agents/internal/transcript"
	"safety-net/core/host"
)

// seatbelt is Gemini CLI's name for the sandbox of macOS.
const seatbelt = "sandbox-exec"

// workFolders lists where Gemini CLI keeps plans, and the folders that the user has added.
func workFolders(h *host.Host, payload gjson.Result) []string {
	folders := []string{configFolder(h) + "/tmp", h.Home + "/.cache/.gemini/tmp"} // the second in the sandbox
	file := payload.Get("transcript_path").Str
	for record := range transcript.Mentioning(h, file, "irectories") {
		// Those of --include-directories and the settings are in what the model is first told.
		text := record.Get("content.0.text").Str
		if record.Get("type").Str == "user" && strings.HasPrefix(text, "<session_context>") {
			folders = append(folders, transcript.Listed(h, text, "- **Workspace Directories:**")...)
		}
		for _, added := range record.Get("$set.directories").Array() { // by /directory add
			folders = append(folders, h.Path(added.Str))
		}
	}
	return folders
}

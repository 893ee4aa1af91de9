package claudecode

import (
	"github.com/tidwall/gjson"

	"safety-net/agents/internal/setting"
	"safety-net/agents/internal/transcript"
	"safety-net/core/agent/layout"
	"safety-net/core/host"
	"safety-net/core/host/paths"
)

func configFolder(h *host.Host) string { return layout.ClaudeCode.Folder.On(h) }

// workFolders lists where Claude Code has the model write outside the project.
func workFolders(h *host.Host, payload gjson.Result) []string {
	config, project := configFolder(h), h.Path(h.Getenv("CLAUDE_PROJECT_DIR"))
	folders := []string{config + "/plans", config + "/projects/*/memory", config + "/agent-memory"}
	add := func(folder, below string) {
		if folder == "" {
			return
		}
		folder = h.Abs(project, folder)
		if paths.IsAbs(folder) && folder != project {
			folders = append(folders, folder+below)
		}
	}
	add(h.Getenv("CLAUDE_JOB_DIR"), "/tmp")
	add(h.Getenv("CLAUDE_CODE_TMPDIR"), "")
	add(payload.Get("scratchpad_dir").Str, "")
	for _, file := range []string{
		config + "/settings.json", project + "/.claude/settings.json", project + "/.claude/settings.local.json",
	} {
		settings := setting.Read(h, file)
		add(settings.Get("autoMemoryDirectory").Str, "")
		for _, folder := range settings.Get("permissions.additionalDirectories").Array() {
			add(folder.Str, "")
		}
	}
	// Folders from --add-dir appear only in the transcript.
	for record := range transcript.Mentioning(h, payload.Get("transcript_path").Str, `"additionalWorkingDirectories"`) {
		if record.Get("attachment.type").Str == "environment" {
			for _, folder := range record.Get("attachment.snapshot.additionalWorkingDirectories").Array() {
				add(folder.Str, "")
			}
		}
	}
	return folders
}

package claudecode

import (
	"slices"
	"strings"

	"safety-net/agents/internal/claudestyle"
	"safety-net/agents/internal/setting"
	"safety-net/core/agent"
)

// Inspect implements [agent.Agent].
func (Agent) Inspect(i *agent.Inspection) {
	folder := configFolder(i.Host)
	managed := claudestyle.ManagedSettings(i.Host)
	files := append(otherSettings(i.Site), folder+"/settings.json")
	i.Switch("disableAllHooks", true, slices.Concat(managed, files)...)
	i.Switch("allowManagedHooksOnly", true, managed...)
	for _, file := range managed {
		// A marketplace plugin's hooks still run.
		only := i.Read(file).Get("strictPluginOnlyCustomization")
		if len(i.Handlers) > 0 && (only.Bool() || setting.Lists(only, "hooks")) {
			i.Stop("strictPluginOnlyCustomization in "+file+" lets only plugins have hooks",
				"Install the plugin from its marketplace instead.")
		}
	}
	claudestyle.Plugins(i, folder+"/settings.json", files...)
	installed := i.Read(folder + "/plugins/installed_plugins.json").Get("plugins").Map()
	for index, plugin := range i.Plugins {
		for _, entry := range installed[plugin.ID].Array() {
			if project := entry.Get("projectPath").Str; project == "" || i.Host.Path(project) == i.Project {
				i.Plugins[index].Folder = i.Host.Path(entry.Get("installPath").Str)
			}
		}
	}
	inspectCheckpointSkill(i, folder)
}

func inspectCheckpointSkill(i *agent.Inspection, folder string) {
	for _, skill := range []string{folder + "/skills/safety-net", i.InProject(".claude/skills/safety-net")} {
		// Only the git checkpoint skill keeps its snapshots under these refs.
		if text, _ := i.Host.ReadText(skill+"/SKILL.md", setting.MaxSize); strings.Contains(text, "refs/safety-net") {
			i.Warn("the git checkpoint skill is still active, and safety-net takes its own checkpoints",
				"Delete "+skill+", and its PreToolUse hook if your settings have one.")
		}
	}
}

package kimi

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"safety-net/core/agent"
	"safety-net/core/support/word"
)

// Inspect implements [agent.Agent].
func (Agent) Inspect(i *agent.Inspection) {
	folder := configFolder(i.Host)
	for index, entry := range i.Read(folder + "/config.toml").Get("hooks").Array() {
		if fault := invalid(entry); fault != "" {
			i.Stop(fmt.Sprintf("hook %d in %s/config.toml %s, so Kimi Code drops every hook", index+1, folder, fault),
				"Correct that entry.")
		}
	}
	for _, plugin := range i.Read(folder + "/plugins/installed.json").Get("plugins").Array() {
		id := plugin.Get("id").Str
		i.Plugins = append(i.Plugins, agent.Plugin{
			ID: id, Enabled: plugin.Get("enabled").Type != gjson.False, Folder: i.Host.Path(plugin.Get("root").Str),
			UpdateAdvice: "In Kimi Code, install it again with /plugins install.",
			Advice:       "In Kimi Code, run: /plugins remove " + id,
		})
	}
}

func invalid(entry gjson.Result) string {
	for _, key := range slices.Sorted(maps.Keys(entry.Map())) {
		if !word.In(key, "event matcher command timeout") {
			return fmt.Sprintf("has the unknown key %q", key)
		}
	}
	switch timeout, matcher := entry.Get("timeout"), entry.Get("matcher"); {
	case !word.In(entry.Get("event").Str, events):
		return "names no event that is known"
	case entry.Get("command").Str == "":
		return "has no command"
	case matcher.Exists() && matcher.Type != gjson.String:
		return "has a matcher that is not text"
	case timeout.Exists() && (timeout.Num < 1 || timeout.Num > 600 || timeout.Num != float64(timeout.Int())):
		return "has a timeout that is not a whole number from 1 to 600"
	}
	return ""
}

const events = "PreToolUse PostToolUse PostToolUseFailure PermissionRequest PermissionResult " +
	"UserPromptSubmit UserPromptQueued TurnStarted Stop StopFailure Interrupt SessionStart SessionEnd " +
	"SessionHeartbeat SubagentStart SubagentStop TaskStarted " +
	"PreCompact PostCompact Notification"

package droid

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/core/agent"
)

// Inspect implements [agent.Agent].
func (Agent) Inspect(i *agent.Inspection) {
	i.Switch("allowManagedHooksOnly", true, "/etc/factory/settings.json",
		"/Library/Application Support/Factory/settings.json", "C:/Program Files/Factory/settings.json")
	inspectSwitch(i)
	if len(i.Handlers) > 0 {
		ours := i.Handlers[0]
		events := i.Read(ours.File)
		if ours.Path[0] == "hooks" {
			events = events.Get("hooks")
		}
		inspectNeighbours(i, ours.File, events)
		inspectReports(i, ours.File)
	}
}

// inspectReports finds the events whose hooks Droid takes from another file than the one that holds ours.
func inspectReports(i *agent.Inspection, ours string) {
	general, separate := configFolder(i.Host)+"/settings.json", hooksFile(i.Host, configFolder(i.Host))
	for _, event := range []string{events.Prompt, events.Result, events.TurnEnd} {
		inSeparate := i.Read(separate).Get(event).Exists()
		if ours == general && inSeparate || ours == separate && !inSeparate && hasOwnHook(i.Host, general, event) {
			i.Warn("your hooks are split between "+general+" and "+separate+", so safety-net does not hear of "+event,
				"Move them into one of those files, and install again.")
		}
	}
}

// inspectSwitch follows hooksDisabled, which stands among the events, from the strongest file down.
func inspectSwitch(i *agent.Inspection) {
	for _, folder := range []string{i.InProject(".factory"), configFolder(i.Host)} {
		for _, place := range [][2]string{
			{hooksFile(i.Host, folder), "hooksDisabled"}, {folder + "/settings.json", "hooks.hooksDisabled"},
		} {
			if file, key := place[0], place[1]; folder != "" && i.Read(file).Get(key).IsBool() {
				i.Switch(key, true, file)
				return
			}
		}
	}
}

// inspectNeighbours finds an entry that Droid rejects, and with it all the others in the file.
func inspectNeighbours(i *agent.Inspection, file string, events gjson.Result) {
	const known = "PreToolUse PostToolUse Notification UserPromptSubmit Stop SubagentStop " +
		"PreCompact SessionStart SessionEnd"
	for event := range strings.FieldsSeq(known) {
		for _, group := range events.Get(event).Array() {
			valid := group.Get("hooks").IsArray()
			for _, hook := range group.Get("hooks").Array() {
				valid = valid && hook.Get("type").Str == "command" && hook.Get("command").Type == gjson.String
			}
			if !valid {
				i.Stop(
					fmt.Sprintf(
						"an entry under %s in %s is not a list of command hooks, so Droid drops every hook there",
						event, file),
					"Correct that entry.",
				)
				return
			}
		}
	}
}

package hermes

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/agents/internal/setting"
	"safety-net/core/agent"
)

// Inspect implements [agent.Agent].
func (Agent) Inspect(i *agent.Inspection) {
	home := configFolder(i.Host)
	config := i.Read(home + "/config.yaml")
	enabled := func(name string) bool {
		return setting.Lists(config.Get("plugins.enabled"), name) &&
			!setting.Lists(config.Get("plugins.disabled"), name)
	}
	if enabled("cc-safety-net") {
		i.Plugins = append(i.Plugins,
			agent.Plugin{ID: "cc-safety-net", Enabled: true, Remove: []string{"plugins", "disable", "cc-safety-net"}})
	}
	profile, _ := i.Host.ReadText(home+"/active_profile", setting.MaxSize) // usually there is none
	profile = strings.TrimSpace(profile)
	if profile != "" && profile != "default" {
		inspectProfile(i, home+"/profiles/"+profile)
	}
	switch {
	case enabled(agent.PluginName):
	case len(i.Handlers) == 0:
		i.Stop("the plugin is not enabled in "+home+"/config.yaml", "Run: hermes plugins enable "+agent.PluginName)
	case !config.Get("hooks_auto_accept").Bool() && !consented(i, home, config):
		i.Stop("Hermes skips the shell hook until you consent to it",
			"Start Hermes in a terminal, and accept the hook.")
	}
}

// inspectProfile looks at the home that Hermes has been told to use instead of this one.
func inspectProfile(i *agent.Inspection, home string) {
	if _, err := i.Host.FS.Lstat(home + "/plugins/" + agent.PluginName); err != nil {
		i.Stop("Hermes uses the profile in "+home+", which has plugins of its own",
			"Install again with HERMES_HOME set to that folder.")
	}
}

func consented(i *agent.Inspection, home string, config gjson.Result) bool {
	command := config.Get(strings.Join(i.Handlers[0].Path, ".") + ".command").Str
	return slices.ContainsFunc(
		i.Read(home+"/shell-hooks-allowlist.json").Get("approvals").Array(),
		func(approval gjson.Result) bool {
			return approval.Get("event").Str == "pre_tool_call" && approval.Get("command").Str == command
		},
	)
}

package gemini

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/agents/internal/setting"
	"safety-net/core/agent"
	"safety-net/core/support/word"
)

// Inspect implements [agent.Agent].
func (Agent) Inspect(i *agent.Inspection) {
	folder := configFolder(i.Host)
	files := append(setting.System(i.Host, "GEMINI_CLI_SYSTEM_SETTINGS_PATH", "gemini-cli", "GeminiCli"), i.InProject(".gemini/settings.json"), folder+"/settings.json")
	i.Switch("hooksConfig.enabled", false, files...)
	for _, file := range files {
		if setting.Lists(i.Read(file).Get("hooksConfig.disabled"), hookName) {
			i.Stop("hooksConfig.disabled in "+file+" names the hook", "Remove it from that list.")
		}
		for _, event := range []string{events.Prompt, events.Result, events.TurnEnd} {
			if name := reportName(event); setting.Lists(i.Read(file).Get("hooksConfig.disabled"), name) {
				i.Warn("hooksConfig.disabled in "+file+" names "+name, "Remove it from that list.")
			}
		}
	}
	enablement := i.Read(folder + "/extensions/extension-enablement.json").Map()
	extensions, _ := i.Host.FS.ReadDir(folder + "/extensions") // usually there are none
	for _, extension := range extensions {
		root := folder + "/extensions/" + extension.Name()
		if name := i.Read(root + "/gemini-extension.json").Get("name").Str; name != "" {
			i.Plugins = append(i.Plugins, agent.Plugin{
				ID: name, Folder: root, Enabled: enabledIn(cmp.Or(i.Project, i.Host.Home), enablement[name].Get("overrides")),
				Remove: []string{"extensions", "uninstall", name},
				// It asks for consent, and without an answer changes nothing and reports success.
				UpdateAdvice: "Run: " + word.Quote("gemini", "extensions", "update", name),
			})
		}
	}
}

// enabledIn applies rules such as "!/home/user/*". The last that matches decides.
func enabledIn(folder string, overrides gjson.Result) bool {
	enabled := true
	for _, override := range overrides.Array() {
		scope, disables := strings.CutPrefix(override.Str, "!")
		scope, below := strings.CutSuffix(scope, "*")
		if here := "/" + strings.TrimPrefix(folder, "/") + "/"; here == scope || below && strings.HasPrefix(here, scope) {
			enabled = !disables
		}
	}
	return enabled
}

package gemini

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/agents/internal/setting"
	"safety-net/core/agent"
	"safety-net/core/host/paths"
	"safety-net/core/support/word"
)

// Inspect implements [agent.Agent].
func (Agent) Inspect(i *agent.Inspection) {
	files := setting.System(i.Host, "GEMINI_CLI_SYSTEM_SETTINGS_PATH", "gemini-cli", "GeminiCli")
	files = append(files, i.InProject(".gemini/settings.json"), configFolder(i.Host)+"/settings.json")
	inspectSwitches(i, files)
	inspectSandbox(i, files)
	inspectExtensions(i)
	inspectTrust(i, files)
}

// inspectSwitches takes the settings files with the strongest first, as the others do.
func inspectSwitches(i *agent.Inspection, files []string) {
	i.Switch("hooksConfig.enabled", false, files...)
	for _, file := range files {
		disabled := i.Read(file).Get("hooksConfig.disabled")
		if setting.Lists(disabled, hookName) {
			i.Stop("hooksConfig.disabled in "+file+" names the hook", "Remove it from that list.")
		}
		for _, event := range []string{events.Prompt, events.Result, events.TurnEnd} {
			if name := reportName(event); setting.Lists(disabled, name) {
				i.Warn("hooksConfig.disabled in "+file+" names "+name, "Remove it from that list.")
			}
		}
	}
}

// inspectSandbox looks for a sandbox that every session starts in. A container is given
// a copy of the settings without their hooks, and no extensions.
func inspectSandbox(i *agent.Inspection, files []string) {
	kind, source := strings.ToLower(strings.TrimSpace(i.Host.Getenv("GEMINI_SANDBOX"))), "GEMINI_SANDBOX"
	if kind == "" {
		value, file := firstSet(i, "tools.sandbox", files)
		kind, source = value.String(), "tools.sandbox in "+file
		if value.IsObject() && value.Get("enabled").Bool() {
			kind = cmp.Or(value.Get("command").Str, "true")
		}
	}
	_, noSeatbelt := i.Host.FS.Lstat("/usr/bin/sandbox-exec")
	switch chooses := word.In(kind, "true 1"); {
	case kind == seatbelt || chooses && noSeatbelt == nil:
		i.Warn(source+" runs Gemini CLI in a sandbox, where calls are checked but neither logged nor checkpointed",
			"Switch the sandbox off to have both.")
	case chooses || word.In(kind, "docker podman runsc lxc"):
		i.Stop(source+" runs Gemini CLI in a container, which gets none of your hooks",
			"Switch the sandbox off, or install safety-net in its image.")
	}
}

func firstSet(i *agent.Inspection, key string, files []string) (value gjson.Result, file string) {
	for _, file := range files {
		if value := i.Read(file).Get(key); value.Exists() {
			return value, file
		}
	}
	return value, ""
}

func inspectExtensions(i *agent.Inspection) {
	folder := configFolder(i.Host) + "/extensions"
	enablement := i.Read(folder + "/extension-enablement.json").Map()
	extensions, _ := i.Host.FS.ReadDir(folder) // there may be none
	for _, extension := range extensions {
		root := folder + "/" + extension.Name()
		if name := i.Read(root + "/gemini-extension.json").Get("name").Str; name != "" {
			i.Plugins = append(i.Plugins, agent.Plugin{
				ID: name, Folder: root, Remove: []string{"extensions", "uninstall", name},
				Enabled: enabledIn(cmp.Or(i.Project, i.Host.Home), enablement[name].Get("overrides")),
				// It asks for consent, and without an answer changes nothing and reports success.
				UpdateAdvice: "Run: " + word.Quote("gemini", "extensions", "update", name),
			})
		}
	}
}

// inspectTrust reports a project in which neither the settings' hooks nor an extension's run.
func inspectTrust(i *agent.Inspection, files []string) {
	allowed, restricting := firstSet(i, "security.allowedExtensions", files)
	isLoaded := func(p agent.Plugin) bool {
		// With a list of allowed sources, only an extension that Gemini CLI installed can be loaded.
		isOurs := p.ID == agent.PluginName || p.ID == extensionName && len(allowed.Array()) == 0
		return isOurs && p.Enabled && i.Read(p.Folder+"/hooks/hooks.json").Get("hooks."+events.Call).Exists()
	}
	trust, _ := firstSet(i, "security.folderTrust.enabled", files)
	if slices.ContainsFunc(i.Plugins, isLoaded) || trust.Type == gjson.False || !isDistrusted(i) {
		return
	}
	cause := "the extension " + extensionName + " is missing or disabled"
	if len(allowed.Array()) > 0 {
		cause = "security.allowedExtensions in " + restricting + " keeps out the extension " + extensionName
	}
	i.Stop("Gemini CLI drops your hooks in this folder, which is not trusted, and "+cause,
		"Trust the folder, or restore the extension.")
}

// isDistrusted applies the rule for the deepest folder that holds the project.
func isDistrusted(i *agent.Inspection) bool {
	file := cmp.Or(i.Host.Getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), configFolder(i.Host)+"/trustedFolders.json")
	deepest, distrusted := "", false
	for folder, level := range i.Read(i.Host.Path(file)).Map() {
		scope := i.Host.Key(paths.Clean(i.Host.Path(folder)))
		if level.Str == "TRUST_PARENT" {
			scope = paths.Dir(scope)
		}
		if paths.Within(scope, i.Host.Key(i.Project)) && len(folder) > len(deepest) {
			deepest, distrusted = folder, level.Str == "DO_NOT_TRUST"
		}
	}
	return distrusted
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

// Package claudestyle describes hooks and plugins in the shapes that Claude
// Code introduced and other agents adopted.
package claudestyle

import (
	"strings"

	"safety-net/core/agent"
	"safety-net/core/support/version"
)

// Entry registers a command line for an event, for every tool.
func Entry(event, line string, more ...any) agent.Entry {
	handler := append(agent.Object{"type", "command", "command", line}, more...)
	return agent.Entry{Path: []string{"hooks", event}, Grouped: true, Handler: handler}
}

// Kept lists the hooks for an event in files that the installer only reads.
func Kept(event string, files ...string) []agent.List {
	var lists []agent.List
	for _, file := range files {
		lists = append(lists, agent.List{File: file, Path: []string{"hooks", event}, Keep: true})
	}
	return lists
}

// Plugins records the enabledPlugins of settings files. The first that names a
// plugin decides, and only the user's own file is ever edited.
func Plugins(i *agent.Inspection, user string, files ...string) {
	seen := map[string]bool{}
	for _, file := range files {
		for id, enabled := range i.Read(file).Get("enabledPlugins").Map() {
			if seen[id] {
				continue
			}
			seen[id] = true
			_, marketplace, _ := strings.Cut(id, "@")
			plugin := agent.Plugin{ID: id, Enabled: enabled.Bool(), Advice: "Remove it from enabledPlugins in " + file + "."}
			plugin.UpdateAdvice = "It is enabled in " + file + ": update it with /plugin in a session there."
			if file == user {
				plugin.SwitchFile, plugin.Switch = file, []string{"enabledPlugins", id}
				plugin.Update = [][]string{{"plugin", "marketplace", "update", marketplace}, {"plugin", "update", id}}
				plugin.Remove = []string{"plugin", "uninstall", id}
			}
			i.Plugins = append(i.Plugins, plugin)
		}
	}
}

// Packaging describes a plugin whose manifest names its own file of hooks. The
// default file is Gemini CLI's, which can name no other.
func Packaging(manifest, hooks, root string) agent.Packaging {
	return agent.Packaging{Manifest: manifest, Hooks: hooks, Root: root, Members: agent.Object{
		"author", agent.Object{"name", version.Authors}, "repository", version.Repository, "license", version.Licence,
		"skills", "./skills/", "hooks", "./" + hooks,
	}}
}

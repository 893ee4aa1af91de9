package opencode

import (
	_ "embed" // for the shim
	"path"
	"strings"

	"safety-net/agents/internal/shim"
	"safety-net/core/agent"
	"safety-net/core/agent/layout"
	"safety-net/core/host"
	"safety-net/core/host/paths"
)

//go:embed shim.js
var source string

func configFolder(h *host.Host) string {
	if layout.OpenCodeOverride.IsSet(h) {
		return layout.OpenCodeOverride.On(h)
	}
	return layout.OpenCode.Folder.On(h)
}

func configFiles(s agent.Site) []string {
	var files []string
	for _, name := range []string{"opencode.json", "opencode.jsonc"} {
		files = append(files, configFolder(s.Host)+"/"+name, s.InProject(name), s.InProject(".opencode/"+name))
	}
	return files
}

// Setup implements [agent.Agent].
func (Agent) Setup(s agent.Site) agent.Setup {
	folder := configFolder(s.Host)
	setup := agent.Setup{
		Commands: []string{"opencode"}, Folder: folder, Skills: folder + "/skills",
		Files: []agent.File{{Path: folder + "/plugins/safety-net.js", Text: shim.JavaScript(s, source)}},
		Next:  "Restart OpenCode (1.18.29 or later).",
	}
	for _, file := range configFiles(s) {
		for _, key := range []string{"plugin", "plugins"} {
			setup.Elsewhere = append(setup.Elsewhere,
				agent.List{File: file, Path: []string{key}, Keep: !paths.Within(folder, file)})
		}
	}
	return setup
}

// Inspect implements [agent.Agent].
func (Agent) Inspect(i *agent.Inspection) {
	for _, file := range configFiles(i.Site) {
		for _, item := range i.Read(file).Get("plugins").Array() {
			pattern, removes := strings.CutPrefix(item.Str, "-")
			matched, _ := path.Match(pattern, agent.PluginName) // a bad pattern matches nothing
			if matched && removes {
				i.Stop("plugins in "+file+" holds "+item.Str, "Remove that item.")
			}
		}
	}
}

package openclaw

import (
	_ "embed" // for the shim

	"safety-net/agents/internal/shim"
	"safety-net/core/agent"
	"safety-net/core/agent/layout"
	"safety-net/core/host"
	"safety-net/core/host/paths"
)

//go:embed shim.js
var source string

func stateFolder(h *host.Host) string {
	usual := layout.OpenClaw.Folder.On(h)
	switch profile := h.Getenv(layout.OpenClawProfile); {
	case layout.OpenClawState.IsSet(h):
		return layout.OpenClawState.On(h)
	case layout.OpenClawConfig.IsSet(h):
		return paths.Dir(configFile(h))
	case profile != "" && profile != "default":
		return usual + "-" + profile
	}
	return usual
}

func configFile(h *host.Host) string {
	if layout.OpenClawConfig.IsSet(h) {
		return layout.OpenClawConfig.On(h)
	}
	return stateFolder(h) + "/openclaw.json"
}

// Setup implements [agent.Agent]. OpenClaw keeps its record of plugins in a database, so
// its own program has to install ours.
func (Agent) Setup(s agent.Site) agent.Setup {
	const id, release = agent.PluginName, "1.0.0" // of the shim, which changes less often than the program
	state, stage := stateFolder(s.Host), paths.Dir(paths.Dir(s.Hook.Path))+"/plugins/openclaw"
	folder := state + "/extensions/" + id
	manifest := agent.Object{
		"id", id, "name", id, "version", release, "description", agent.Marker,
		"activation", agent.Object{"onStartup", true},
		"configSchema", agent.Object{"type", "object", "additionalProperties", false, "properties", agent.Object{}},
	}
	pack := agent.Object{
		"name", id, "version", release, "description", agent.Marker, "type", "module",
		"openclaw", agent.Object{"extensions", []string{"./index.js"}},
	}
	return agent.Setup{
		Commands: []string{"openclaw"},
		Folder:   state,
		Skills:   state + "/skills",
		Stage:    stage,
		Files: []agent.File{
			{Path: folder + "/index.js", Text: shim.JavaScript(s, source)},
			{Path: folder + "/openclaw.plugin.json", Text: manifest.String() + "\n"},
			{Path: folder + "/package.json", Text: pack.String() + "\n"},
		},
		Activate:   []string{"plugins", "install", stage, "--force", "--accept-capabilities"},
		Deactivate: []string{"plugins", "uninstall", id, "--force"},
		Next: "Restart the OpenClaw Gateway. " +
			"--accept-capabilities consents, for you, to the plugin seeing every tool call.",
	}
}

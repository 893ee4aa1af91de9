package hermes

import (
	_ "embed" // for the shim

	"safety-net/agents/internal/shim"
	"safety-net/core/agent"
	"safety-net/core/agent/layout"
	"safety-net/core/host"
)

//go:embed shim.py
var source string

const manifest = "# " + agent.Marker + `
name: safety-net
version: "1.0.0"
description: "Asks safety-net about every tool call"
provides_hooks:
  - pre_tool_call
  - on_session_start
  - pre_llm_call
  - transform_tool_result
  - post_llm_call
`

func configFolder(h *host.Host) string {
	if h.Windows && !layout.Hermes.Folder.IsSet(h) {
		return layout.HermesOnWindows.On(h)
	}
	return layout.Hermes.Folder.On(h)
}

// Setup implements [agent.Agent].
func (Agent) Setup(s agent.Site) agent.Setup {
	home := configFolder(s.Host)
	folder, rival := home+"/plugins/"+agent.PluginName, home+"/plugins/cc-safety-net"
	return agent.Setup{
		Commands: []string{"hermes"}, Folder: home, Skills: home + "/skills",
		Files: []agent.File{ // Hermes finds a plugin by its manifest, so that comes last
			{Path: folder + "/__init__.py", Text: "# " + shim.Header + "\n" + shim.Fill(s, source)},
			{Path: folder + "/plugin.yaml", Text: manifest},
		},
		Generated:  []string{folder + "/__pycache__"},
		Activate:   []string{"plugins", "enable", agent.PluginName},
		Deactivate: []string{"plugins", "disable", agent.PluginName},
		Elsewhere:  []agent.List{{File: home + "/config.yaml", Path: []string{"hooks", "pre_tool_call"}, Keep: true}},
		Superseded: []string{rival + "/plugin.yaml", rival + "/__init__.py"},
		Next:       "Restart Hermes.",
	}
}

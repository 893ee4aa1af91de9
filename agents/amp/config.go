package amp

import (
	_ "embed" // for the shim

	"safety-net/agents/internal/shim"
	"safety-net/core/agent"
	"safety-net/core/agent/layout"
	"safety-net/core/support/word"
)

//go:embed shim.js
var source string

// Setup implements [agent.Agent]. A plugin hosted in the user's account would also run
// on machines that lack our program, so this one is local.
func (Agent) Setup(s agent.Site) agent.Setup {
	folder := layout.Amp.Folder.On(s.Host)
	return agent.Setup{
		Commands: []string{"amp"}, Folder: folder,
		Skills:     s.Host.Home + "/" + layout.Amp.Folder.Usual + "/skills", // XDG_CONFIG_HOME does not move these
		Files:      []agent.File{{Path: folder + "/plugins/safety-net.ts", Text: shim.JavaScript(s, source)}},
		Superseded: []string{folder + "/plugins/cc-safety-net.ts", folder + "/plugins/cc-safety-net/index.ts"},
		Next: "Restart Amp, or run `plugins: reload` in it. If `amp plugins list` shows cc-safety-net, " +
			"remove that from your account with: npx -y cc-safety-net uninstall --amp",
	}
}

// Inspect implements [agent.Agent].
func (Agent) Inspect(i *agent.Inspection) {
	entries, _ := i.Host.FS.ReadDir(i.InProject(".amp/plugins")) // most projects have none
	for _, entry := range entries {
		if word.In(entry.Name(), "safety-net safety-net.ts safety-net.js") {
			i.Stop(i.InProject(".amp/plugins/"+entry.Name())+" hides the installed plugin", "Rename or delete it.")
		}
	}
}

package pi

import (
	_ "embed" // for the shim
	"path"
	"strings"

	"safety-net/agents/internal/shim"
	"safety-net/core/agent"
	"safety-net/core/agent/layout"
	"safety-net/core/host"
)

//go:embed shim.js
var source string

const extension = "extensions/safety-net.js"

func configFolder(h *host.Host) string { return layout.Pi.Folder.On(h) }

// Setup implements [agent.Agent].
func (Agent) Setup(s agent.Site) agent.Setup {
	folder, packages := configFolder(s.Host), []string{"packages"}
	return agent.Setup{
		Commands: []string{"pi"}, Folder: folder, Skills: folder + "/skills",
		Files: []agent.File{{Path: folder + "/" + extension, Text: shim.JavaScript(s, source)}},
		Elsewhere: []agent.List{
			{File: folder + "/settings.json", Path: packages},
			{File: s.InProject(".pi/settings.json"), Path: packages, Keep: true},
		},
		Next: "Restart Pi, or run /reload in it.",
	}
}

// Inspect implements [agent.Agent].
func (Agent) Inspect(i *agent.Inspection) {
	folder := configFolder(i.Host)
	for _, item := range i.Read(folder + "/settings.json").Get("extensions").Array() {
		if len(item.Str) < 2 || !strings.ContainsAny(item.Str[:1], "-!") {
			continue
		}
		pattern := strings.TrimPrefix(strings.TrimPrefix(i.Host.ExpandHome(item.Str[1:]), folder+"/"), "./")
		pattern = strings.ReplaceAll(pattern, "**/", "")
		for _, name := range []string{extension, path.Base(extension)} {
			if matched, _ := path.Match(pattern, name); matched { // a bad pattern matches nothing
				i.Stop("extensions in "+folder+"/settings.json holds "+item.Str, "Remove that item.")
				return
			}
		}
	}
}

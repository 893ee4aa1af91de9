package openclaw

import (
	"github.com/tidwall/gjson"

	"safety-net/agents/internal/setting"
	"safety-net/core/agent"
)

// Inspect implements [agent.Agent]. It reads files, since OpenClaw's program takes many seconds to answer.
func (Agent) Inspect(i *agent.Inspection) {
	const id, rival = agent.PluginName, "cc-safety-net"
	file := configFile(i.Host)
	plugins := i.Read(file).Get("plugins")
	i.Switch("plugins.enabled", false, file)
	i.Switch("plugins.entries."+id+".enabled", false, file)
	if setting.Lists(plugins.Get("deny"), id) {
		i.Stop("plugins.deny in "+file+" names "+id, "Remove it from that list.")
	}
	if allowed := plugins.Get("allow"); len(allowed.Array()) > 0 && !setting.Lists(allowed, id) {
		i.Stop("plugins.allow in "+file+" does not name "+id, "Add it to that list.")
	}
	if _, err := i.Host.FS.Lstat(stateFolder(i.Host) + "/extensions/" + rival + "/index.js"); err == nil {
		i.Plugins = append(i.Plugins, agent.Plugin{
			ID: rival, Enabled: plugins.Get("entries."+rival+".enabled").Type != gjson.False,
			Remove: []string{"plugins", "uninstall", rival, "--force"},
		})
	}
}

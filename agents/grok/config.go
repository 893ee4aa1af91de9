package grok

import (
	"path"
	"strings"

	"safety-net/agents/internal/claudestyle"
	"safety-net/agents/internal/setting"
	"safety-net/core/agent"
	"safety-net/core/agent/layout"
	"safety-net/core/host"
)

func configFolder(h *host.Host) string { return layout.Grok.Folder.On(h) }

// Setup implements [agent.Agent].
func (Agent) Setup(s agent.Site) agent.Setup {
	folder := configFolder(s.Host)
	calls, rival := claudestyle.Entry("PreToolUse", s.PlainLine(s.Hook, "--grok-build"), "timeout", agent.TimeoutSeconds), folder+"/hooks/cc-safety-net.json"
	return agent.Setup{
		Commands: []string{"grok"}, Folder: folder, Skills: folder + "/skills",
		// Grok ignores what a hook prints at a session's start, so there is no entry for that.
		Settings:  agent.Settings{Path: folder + "/hooks/safety-net.json", Own: true, Rejects: agent.AnyLeniency, Entries: []agent.Entry{calls}},
		Elsewhere: []agent.List{{File: rival, Path: calls.Path}}, Superseded: []string{rival},
		Next: "Start a new Grok Build session.",
	}
}

// Inspect implements [agent.Agent].
func (Agent) Inspect(i *agent.Inspection) {
	folder := configFolder(i.Host)
	disabled, _ := i.Host.ReadText(folder+"/disabled-hooks", setting.MaxSize) // usually there is none
	for line := range strings.Lines(disabled) {
		if strings.HasPrefix(path.Base(strings.TrimSpace(line)), "safety-net:pre_tool_use") {
			i.Stop("the hook is listed in "+folder+"/disabled-hooks", "Remove that line.")
		}
	}
	// Any layer of policy can set this, and none can unset it.
	layers := []string{"/etc/grok/requirements.toml", "/etc/grok/managed_config.toml", folder + "/requirements.toml", folder + "/managed_config.toml"}
	for _, file := range append(layers, claudestyle.ManagedSettings(i.Host)...) {
		i.Switch("allow_managed_hooks_only", true, file)
		i.Switch("allowManagedHooksOnly", true, file)
	}
}

package grok

import (
	"path"
	"strings"

	"safety-net/agents/internal/claudestyle"
	"safety-net/agents/internal/setting"
	"safety-net/agents/internal/toolcall"
	"safety-net/core/agent"
	"safety-net/core/agent/layout"
	"safety-net/core/host"
)

func configFolder(h *host.Host) string { return layout.Grok.Folder.On(h) }

// Setup implements [agent.Agent].
func (Agent) Setup(s agent.Site) agent.Setup {
	folder := configFolder(s.Host)
	entry := func(event, args string) agent.Entry {
		return claudestyle.Entry(event, s.PlainLine(s.Hook, args), "timeout", agent.TimeoutSeconds)
	}
	calls, rival := entry("PreToolUse", "--grok-build"), folder+"/hooks/cc-safety-net.json"
	reports := toolcall.ClaudeEvents.Reports(func(event, option string) agent.Entry {
		return entry(event, option+" --grok-build")
	})
	return agent.Setup{
		Commands: []string{"grok"}, Folder: folder, Skills: folder + "/skills",
		// Grok ignores what a hook prints at a session's start, so there is no entry for that.
		Settings: agent.Settings{
			Path: folder + "/hooks/safety-net.json", Own: true, Rejects: agent.AnyLeniency,
			Entries: append([]agent.Entry{calls}, reports...),
		},
		Elsewhere: []agent.List{{File: rival, Path: calls.Path}}, Superseded: []string{rival},
		Next: "Start a new Grok Build session.",
	}
}

// Inspect implements [agent.Agent].
func (Agent) Inspect(i *agent.Inspection) {
	folder := configFolder(i.Host)
	disabled, _ := i.Host.ReadText(folder+"/disabled-hooks", setting.MaxSize) // usually there is none
	for line := range strings.Lines(disabled) {
		name := path.Base(strings.TrimSpace(line))
		if strings.HasPrefix(name, "safety-net:pre_tool_use") {
			i.Stop("the hook is listed in "+folder+"/disabled-hooks", "Remove that line.")
		} else if strings.HasPrefix(name, "safety-net:") {
			i.Warn(name+" is listed in "+folder+"/disabled-hooks", "Remove that line.")
		}
	}
	// Any layer of policy can set this, and none can unset it.
	layers := []string{
		"/etc/grok/requirements.toml", "/etc/grok/managed_config.toml", folder + "/requirements.toml",
		folder + "/managed_config.toml",
	}
	for _, file := range append(layers, claudestyle.ManagedSettings(i.Host)...) {
		i.Switch("allow_managed_hooks_only", true, file)
		i.Switch("allowManagedHooksOnly", true, file)
	}
}

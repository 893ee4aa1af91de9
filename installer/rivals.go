package installer

import (
	"bytes"
	"path"
	"strings"

	"safety-net/core/agent"
	"safety-net/core/support/word"
	"safety-net/installer/internal/settings"
)

// pluginOwner tells whose a plugin is. cc-safety-net was once called safety-net.
func pluginOwner(id string) owner {
	switch name, marketplace, _ := strings.Cut(id, "@"); {
	case id == agent.PluginID || id == agent.PluginName:
		return us
	case name == rivalName || id == "gemini-safety-net" || name == agent.PluginName && marketplace == "cc-marketplace":
		return rival
	}
	return others
}

// overlapping names a plugin that the guard replaces, or is "".
func overlapping(id string) string {
	switch name, _, _ := strings.Cut(id, "@"); {
	case pluginOwner(id) == rival:
		return rivalName
	case name == "guardrails":
		return "the guardrails plugin"
	case name == agent.PluginName && pluginOwner(id) == others:
		return "the git checkpoint plugin"
	}
	return ""
}

func removalAdvice(program string, plugin agent.Plugin) string {
	if plugin.Remove == nil {
		return plugin.Advice
	}
	return "Run: " + word.Quote(append([]string{program}, plugin.Remove...)...)
}

// retireRivals switches off cc-safety-net's plugins, and removes its files.
func (p *plan) retireRivals() error {
	for _, plugin := range p.status.rivals {
		switch {
		case plugin.Switch != nil:
			if err := p.switchOff(plugin); err != nil {
				return err
			}
			p.note("Switched off the plugin %s, which safety-net replaces.", plugin.ID)
		case plugin.Remove != nil && p.status.Command != "":
			p.run(&p.after, step{args: plugin.Remove, optional: true})
			p.note("safety-net replaces the plugin %s.", plugin.ID)
		}
	}
	for _, name := range p.setup.Superseded {
		change, err := p.files.open(name)
		if err != nil {
			return err
		}
		if first, _, _ := bytes.Cut(change.After, []byte("\n")); bytes.Contains(first, []byte(rivalName+" managed ")) {
			change.After = nil
			p.note("Removed cc-safety-net's %s.", name)
			if path.Base(path.Dir(name)) == rivalName {
				p.receipt.claim(path.Dir(name))
			}
		}
	}
	return nil
}

func (p *plan) switchOff(plugin agent.Plugin) error {
	change, err := p.files.open(plugin.SwitchFile)
	if err != nil {
		return err
	}
	file, err := settings.ParseJSON(change.After)
	if err == nil {
		err = file.Set(plugin.Switch, false)
	}
	if err == nil {
		change.After = file.Bytes()
	}
	return refusal(plugin.SwitchFile, err)
}

package codex

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"safety-net/core/agent"
	"safety-net/core/support/version"
	"safety-net/core/support/word"
)

// Inspect implements [agent.Agent].
func (Agent) Inspect(i *agent.Inspection) {
	user := configFolder(i.Host) + "/config.toml"
	config := i.Read(user)
	if config.Get("projects").Map()[native(i, i.Project)].Get("trust_level").Str == "trusted" {
		i.Switch("features.hooks", false, i.InProject(".codex/config.toml"), user)
	} else {
		i.Switch("features.hooks", false, user)
	}
	i.Switch("allow_managed_hooks_only", true, "/etc/codex/requirements.toml")
	approvals := config.Get("hooks.state").Map()
	var problem string
	for _, handler := range i.Handlers {
		problem = unapproved(approvals[approvalKey(i, handler)], trustHash(i, handler))
		if problem == "" {
			break
		}
	}
	for id, plugin := range config.Get("plugins").Map() {
		name, marketplace, _ := strings.Cut(id, "@")
		i.Plugins = append(i.Plugins, agent.Plugin{
			Question: stillApproved(i, id),
			Folder:   cachedVersion(i, configFolder(i.Host)+"/plugins/cache/"+marketplace+"/"+name),
			ID:       id, Enabled: plugin.Get("enabled").Type != gjson.False, Remove: []string{"plugin", "remove", id},
			Update: [][]string{{"plugin", "marketplace", "upgrade", marketplace}, {"plugin", "add", id}},
		})
		if id == agent.PluginID && len(i.Handlers) == 0 {
			problem = unapproved(pluginApproval(approvals, events.Call), "")
		}
	}
	if problem != "" {
		i.Stop(problem, approve)
	} else if skipped := skippedReports(i, approvals); len(skipped) > 0 {
		i.Warn("Codex skips the hooks for "+strings.Join(skipped, ", ")+" until you approve them", approve)
	}
}

// skippedReports lists the events besides the call whose hooks are not approved. Each needs its own approval.
func skippedReports(i *agent.Inspection, approvals map[string]gjson.Result) []string {
	var skipped []string
	for _, handler := range i.Reporters {
		if unapproved(approvals[approvalKey(i, handler)], trustHash(i, handler)) != "" {
			skipped = append(skipped, handler.Path[1])
		}
	}
	isOurs := func(p agent.Plugin) bool { return p.ID == agent.PluginID }
	if slices.ContainsFunc(i.Plugins, isOurs) && len(i.Handlers) == 0 {
		for _, event := range []string{events.Prompt, events.Result, events.TurnEnd} {
			if unapproved(pluginApproval(approvals, event), "") != "" {
				skipped = append(skipped, event)
			}
		}
	}
	return skipped
}

// approvalKey is where Codex files the approval of a handler: by its file, event and position.
func approvalKey(i *agent.Inspection, h agent.Handler) string {
	return strings.Join([]string{native(i, h.File), snakeCase(h.Path[1]), h.Path[2], h.Path[len(h.Path)-1]}, ":")
}

// snakeCase spells an event as approvals do.
func snakeCase(event string) string {
	var name strings.Builder
	for at, letter := range event {
		if at > 0 && unicode.IsUpper(letter) {
			name.WriteByte('_')
		}
		name.WriteRune(unicode.ToLower(letter))
	}
	return name.String()
}

// stillApproved asks Codex, since the approval of a plugin's hook is a digest of
// the whole plugin that only Codex can work out.
func stillApproved(i *agent.Inspection, id string) *agent.Question {
	const listing = 2
	client := agent.Object{"name", agent.PluginName, "version", version.Number}
	return &agent.Question{
		Args: []string{"app-server"},
		Input: fmt.Sprintf(
			"%s\n%s\n%s\n",
			agent.Object{"id", 1, "method", "initialize", "params", agent.Object{"clientInfo", client}},
			agent.Object{"method", "initialized"},
			agent.Object{
				"id", listing, "method", "hooks/list", "params", agent.Object{"cwds", []string{native(i, i.Host.Home)}},
			},
		),
		Hear: func(line gjson.Result) (bool, error) {
			for _, hook := range line.Get("result.data.0.hooks").Array() {
				if hook.Get("pluginId").Str == id && hook.Get("eventName").Str == "preToolUse" &&
					hook.Get("trustStatus").Str == "modified" {
					return true, errors.New("the plugin has changed since you approved it, " +
						`so Codex blocks every call until you trust it again at "Hooks need review"`)
				}
			}
			return line.Get("id").Int() == listing, nil
		},
	}
}

// cachedVersion is the folder of the one version of a plugin that Codex keeps.
func cachedVersion(i *agent.Inspection, cache string) string {
	versions, _ := i.Host.FS.ReadDir(cache) // then the plugin has no files
	for _, version := range slices.Backward(versions) {
		if version.IsDir() {
			return cache + "/" + version.Name()
		}
	}
	return ""
}

// native spells a path as Codex writes it in a key.
func native(i *agent.Inspection, name string) string {
	if i.Host.Windows {
		return strings.ReplaceAll(name, "/", `\`)
	}
	return name
}

func pluginApproval(approvals map[string]gjson.Result, event string) gjson.Result {
	for key, approval := range approvals {
		if strings.HasPrefix(key, agent.PluginID+":") && strings.Contains(key, ":"+snakeCase(event)+":") {
			return approval
		}
	}
	return gjson.Result{}
}

// unapproved says why Codex skips a hook. An empty hash matches any approval.
func unapproved(approval gjson.Result, hash string) string {
	switch trusted := approval.Get("trusted_hash").Str; {
	case approval.Get("enabled").Type == gjson.False:
		return "the hook is switched off in Codex's /hooks"
	case trusted == "":
		return "Codex skips the hook until you approve it"
	case hash != "" && trusted != hash:
		return "the hook has changed since you approved it"
	}
	return ""
}

// trustHash is what Codex stores on approval: a digest of the entry, with
// defaults filled in and keys sorted. It is "" for a shape whose digest is not known.
func trustHash(i *agent.Inspection, h agent.Handler) string {
	file := i.Read(h.File)
	handler := file.Get(strings.Join(h.Path, "."))
	if file.Get(strings.Join(h.Path[:3], ".") + ".matcher").Exists() {
		return ""
	}
	normal := map[string]any{"async": false, "timeout": 600}
	for key, value := range handler.Map() {
		if !word.In(key, "async command onFailure timeout type") {
			return ""
		}
		normal[key] = value.Value()
	}
	return "sha256:" + i.Digest(agent.Object{"event_name", snakeCase(h.Path[1]), "hooks", []any{normal}}.String())
}

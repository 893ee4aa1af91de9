package place

import (
	"path"
	"strings"

	"safety-net/core/agent/layout"
	"safety-net/core/host/paths"
	"safety-net/core/support/word"
)

// agentFile tells what part an agent's file plays in the guard. The layouts name
// files by their usual paths, so one that has been moved is respelled to match.
func (m *Map) agentFile(key string) Own {
	if !mayBeAgentFile(key) {
		return NotOwn
	}
	own := usualAgentFile(usualHermes(key))
	if own != NotOwn {
		return own
	}
	for _, agent := range layout.All {
		own = max(own, m.movedAgentFile(agent.Folder, key))
		for _, folder := range agent.OtherFolders {
			own = max(own, m.movedAgentFile(folder, key))
		}
	}
	if profile := m.Host.Getenv(layout.OpenClawProfile); profile != "" {
		usual := "/" + layout.OpenClaw.Folder.Usual
		own = max(own, usualAgentFile(strings.Replace(key, usual+"-"+profile+"/", usual+"/", 1)))
	}
	return own
}

// mayBeAgentFile spares most paths the lists and the search of the environment.
func mayBeAgentFile(key string) bool {
	return word.In(path.Ext(key), ".json .jsonc .toml .yaml") ||
		strings.Contains(key, "/safety-net") || strings.HasSuffix(key, "/disabled-hooks")
}

// movedAgentFile places a file that lies where a folder's variable points.
func (m *Map) movedAgentFile(folder layout.Folder, key string) Own {
	if !folder.IsSet(m.Host) {
		return NotOwn
	}
	own := NotOwn
	moved := m.Host.Folder(folder.Variable, folder.Replaces)
	for _, spelling := range []string{moved, m.Disk.Real(moved, true)} {
		if rest, ok := paths.Rel(m.Host.Key(spelling), key); ok {
			usual := paths.Join(m.Home, path.Join(folder.Replaces, rest))
			own = max(own, usualAgentFile(m.Host.Key(usual)))
		}
	}
	return own
}

// usualHermes respells a path in Hermes' Windows folder, or in one of its profiles.
func usualHermes(key string) string {
	if !strings.Contains(key, "hermes/") {
		return key
	}
	usual := "/" + layout.Hermes.Folder.Usual + "/"
	key = strings.Replace(key, "/"+strings.ToLower(layout.HermesOnWindows.Usual)+"/", usual, 1)
	if home, profile, ok := strings.Cut(key, usual+"profiles/"); ok {
		_, file, _ := strings.Cut(profile, "/")
		return home + usual + file
	}
	return key
}

// usualAgentFile places a file of an agent whose folder has not been moved.
func usualAgentFile(key string) Own {
	for file := range hookFiles {
		if folder, ok := strings.CutSuffix(key, file); ok && strings.HasSuffix(folder, "/") {
			return HookSettings
		}
	}
	if !strings.Contains(key, "/safety-net") {
		return NotOwn
	}
	own := NotOwn
	for _, agent := range layout.All {
		for folder := range strings.FieldsSeq(agent.MarketplacePlugins) {
			if strings.Contains(key+"/", "/"+folder+"/safety-net/") {
				return Sealed
			}
		}
		for folder := range strings.FieldsSeq(agent.OwnPlugins) {
			// Every line of these bears on the hook, as every line of a rule file does on the rules.
			_, rest, found := strings.Cut(key, "/"+folder+"/safety-net")
			if found && (rest == "" || strings.ContainsAny(rest[:1], "./-")) {
				own = RuleSettings
			}
		}
	}
	return own
}

// hookFiles yields the files in which any agent looks for hooks, relative to a home or a project.
func hookFiles(yield func(file string) bool) {
	for _, agent := range layout.All {
		for file := range strings.FieldsSeq(agent.HookFiles) {
			if !yield(file) {
				return
			}
		}
	}
}

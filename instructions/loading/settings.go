package loading

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/core/host/paths"
)

// maxState bounds ~/.claude.json, which grows with every project.
const maxState = 64 << 20

// Settings is one of Claude Code's settings files.
type Settings struct {
	Path     string
	Scope    Scope
	Present  bool
	Err      error // with one, nothing in the file applies
	Hooks    []Hook
	HooksOff bool // it is the file whose disableAllHooks applies

	values gjson.Result
}

// Hook counts the handlers of one event.
type Hook struct {
	Event string
	Count int
}

// Plugin is a plugin that a settings file names.
type Plugin struct {
	ID      string
	Scope   Scope // of the settings that decide whether it is enabled
	Enabled bool
	Version string
	Folder  string // empty when it is not installed
	Hooks   []Hook
	Err     error // about its hooks
}

// Builtin reports whether the plugin is part of Claude Code, and so needs no installing.
func (p Plugin) Builtin() bool { return strings.HasSuffix(p.ID, "@builtin") }

// readSettings reads the files from the weakest to the strongest.
func (s *scanner) readSettings() {
	if s.config != "" {
		s.addSettings(s.config+"/settings.json", User, true)
	}
	s.addSettings(paths.Child(s.Dir, ".claude/settings.json"), Project, true)
	if top := s.mainCheckout(); top != "" && top != s.Dir {
		s.addSettings(paths.Child(top, ".claude/settings.local.json"), Local, false)
	}
	s.addSettings(paths.Child(s.Dir, ".claude/settings.local.json"), Local, true)
	s.addSettings(managedFolder(s.Host)+"/managed-settings.json", Managed, false)
	for _, settings := range s.Settings {
		for _, glob := range settings.values.Get("claudeMdExcludes").Array() {
			s.excludes = append(s.excludes, glob.Str)
		}
	}
	for i, settings := range slices.Backward(s.Settings) {
		if off := settings.values.Get("disableAllHooks"); off.Exists() {
			s.Settings[i].HooksOff = off.Bool()
			break
		}
	}
	s.outsideOK = s.approvedOutside()
}

func (s *scanner) addSettings(path string, scope Scope, listAbsent bool) {
	settings := Settings{Path: path, Scope: scope, Present: s.exists(path)}
	known := slices.ContainsFunc(s.Settings, func(other Settings) bool { return s.real(other.Path) == s.real(path) })
	if known || !settings.Present && !listAbsent {
		return
	}
	if settings.Present {
		settings.values, settings.Err = s.readJSON(path)
		settings.Hooks = hooksIn(settings.values.Get("hooks"))
	}
	s.Settings = append(s.Settings, settings)
}

// readJSON is as strict as Claude Code, which takes no comments or trailing commas.
func (s *scanner) readJSON(path string) (gjson.Result, error) {
	text, err := s.Host.ReadText(path, maxFile)
	if err != nil {
		return gjson.Result{}, describe(err)
	}
	var syntax *json.SyntaxError
	err = json.Unmarshal([]byte(text), new(map[string]json.RawMessage))
	switch {
	case err == nil || strings.TrimSpace(text) == "":
		return gjson.Parse(text), nil
	case errors.As(err, &syntax):
		line := 1 + strings.Count(text[:max(syntax.Offset-1, 0)], "\n")
		return gjson.Result{}, fmt.Errorf("invalid JSON in line %d: %w", line, err)
	}
	return gjson.Result{}, errors.New("invalid JSON: it is not an object")
}

func hooksIn(events gjson.Result) []Hook {
	var hooks []Hook
	for event, groups := range events.ForEach {
		count := 0
		for _, group := range groups.Array() {
			count += len(group.Get("hooks").Array())
		}
		if count > 0 {
			hooks = append(hooks, Hook{event.Str, count})
		}
	}
	return hooks
}

func (s *scanner) approvedOutside() bool {
	state, _ := s.Host.ReadText(s.Host.Folder("CLAUDE_CONFIG_DIR", ".")+"/.claude.json", maxState) // none approves nothing
	project := gjson.Escape(cmp.Or(s.mainCheckout(), s.Dir))
	return gjson.Get(state, "projects."+project+".hasClaudeMdExternalIncludesApproved").Bool()
}

func (s *scanner) readPlugins() {
	named := map[string]Plugin{}
	for _, settings := range s.Settings {
		for id, enabled := range settings.values.Get("enabledPlugins").Map() {
			named[id] = Plugin{ID: id, Scope: settings.Scope, Enabled: enabled.Bool() || enabled.IsArray()}
		}
	}
	installed, _ := s.readJSON(s.config + "/plugins/installed_plugins.json") // without it, none is installed
	for _, id := range slices.Sorted(maps.Keys(named)) {
		plugin := named[id]
		for _, entry := range installed.Get("plugins." + gjson.Escape(id)).Array() {
			if folder := s.Host.Path(entry.Get("installPath").Str); s.isFolder(folder) {
				plugin.Folder, plugin.Version = folder, entry.Get("version").Str
			}
		}
		if plugin.Enabled && plugin.Folder != "" {
			s.readPluginHooks(&plugin)
		}
		s.Plugins = append(s.Plugins, plugin)
	}
}

func (s *scanner) readPluginHooks(plugin *Plugin) {
	var files []string
	if usual := plugin.Folder + "/hooks/hooks.json"; s.exists(usual) {
		files = append(files, usual)
	}
	manifest, _ := s.readJSON(plugin.Folder + "/.claude-plugin/plugin.json") // it is optional
	for _, source := range manifest.Get("hooks").Array() {
		if file := paths.Join(plugin.Folder, source.Str); source.IsObject() {
			plugin.Hooks = append(plugin.Hooks, hooksIn(source)...)
		} else if !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	for _, file := range files {
		values, err := s.readJSON(file)
		if err != nil {
			plugin.Err = fmt.Errorf("%s: %w", s.Show(file), err)
		}
		plugin.Hooks = append(plugin.Hooks, hooksIn(values.Get("hooks"))...)
	}
}

package installer

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/core/agent"
	"safety-net/installer/internal/settings"
)

// inspector builds a status.
type inspector struct {
	*Installer
	agent.Inspection
	status Status
	setup  agent.Setup
	finder finder
}

// Status inspects one agent. It only reads files.
func (in *Installer) Status(a agent.Agent) Status {
	i := &inspector{Installer: in, setup: a.Setup(in.Site), finder: in.finder(a)}
	i.Inspection = agent.Inspection{Site: in.Site, Read: in.reader(), Digest: digest}
	i.status = Status{Agent: a.Info(), Command: in.lookPath(i.setup.Commands), State: NotInstalled}
	folder, err := os.Stat(i.setup.Folder)
	i.status.Found = i.status.Command != "" || err == nil && folder.IsDir()
	if i.setup.Settings.Path != "" {
		i.status.Err = i.inspectSettings()
	} else {
		i.status.Err = i.inspectFiles()
	}
	i.inspectElsewhere()
	var programs []string
	for _, h := range i.status.handlers {
		i.Handlers, programs = append(i.Handlers, h.Handler), append(programs, h.words[0])
	}
	i.requireProgram(programs...)
	a.Inspect(&i.Inspection)
	i.inspectPlugins()
	i.inspectManaged()
	switch {
	case i.status.Err != nil:
		i.status.State = Unreadable
	case i.status.Method == "":
	case len(i.Off) > 0:
		i.status.State, i.status.Off, i.status.Warnings = Disabled, i.Off, i.Warnings
	default:
		i.status.State, i.status.Warnings = Active, i.Warnings
	}
	return i.status
}

func (in *Installer) reader() func(string) gjson.Result {
	read := map[string]gjson.Result{"": {}}
	return func(name string) gjson.Result {
		if _, ok := read[name]; !ok {
			read[name], _ = settings.Read(in.Site.Host, name) // a broken file sets nothing
		}
		return read[name]
	}
}

func (i *inspector) reinstall() string {
	return "Run: " + i.Command("install", i.status.Agent.Flags[0])
}

// requireProgram takes the programs of all the entries, of which one is enough.
func (i *inspector) requireProgram(names ...string) {
	missing := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		if filepath.Base(name) == name {
			return i.lookPath([]string{name}) != ""
		}
		return runnable(name)
	})
	report := i.Warn
	if len(missing) == len(names) {
		report = i.Stop
	}
	for _, name := range slices.Compact(missing) {
		report("the program "+name+" is missing, or cannot be run", i.reinstall())
	}
}

func (i *inspector) inspectSettings() error {
	wanted := i.setup.Settings
	i.status.Path = wanted.Path
	data, err := i.Host.FS.ReadFile(wanted.Path, settings.MaxSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	i.status.named = strings.Contains(string(data), "safety-net-hook")
	document, err := settings.Parse(wanted.Path, data)
	if err == nil {
		err = unmet(wanted, document.Value())
	}
	if err != nil {
		return fmt.Errorf("%s cannot be understood: %w", wanted.Path, err)
	}
	entry, value := wanted.Entries[0], document.Value()
	found := forEvent(entry, i.finder.in(wanted.Path, value, entry.Path))
	i.noteRivals(found)
	i.status.handlers = ownedBy(us, found)
	if len(i.status.handlers) == 0 {
		return nil
	}
	i.status.direct, i.status.Method = true, hookConfig
	if what := settings.Departure(data, wanted.Rejects); what != "" {
		i.Stop(wanted.Path+" has "+what+", so "+i.status.Agent.Name+" does not load it", "Save it as plain JSON.")
	}
	for _, text := range drift(entry, value, i.status.handlers) {
		i.Warn(text, i.reinstall())
	}
	i.inspectReports(value)
	i.inspectStandIn()
	return nil
}

// inspectStandIn checks the plugin that an agent has besides its entries.
func (i *inspector) inspectStandIn() {
	for _, file := range i.setup.Files {
		if text, _ := i.Host.ReadText(file.Path, settings.MaxSize); text != file.Text {
			i.Warn(file.Path+" is missing or out of date", "Run: "+i.Command("update"))
			return
		}
	}
}

// inspectReports checks the further entries, such as those for prompts and results. Calls
// are judged without them, so their faults only warn.
func (i *inspector) inspectReports(document map[string]any) {
	var missing []string
	for _, entry := range i.setup.Settings.Entries {
		if entry.Report == "" && !entry.Second {
			continue
		}
		event := cmp.Or(entry.Report, entry.Path[len(entry.Path)-1])
		found := ownedBy(us, forEvent(entry, i.finder.in(i.setup.Settings.Path, document, entry.Path)))
		if len(found) == 0 {
			missing = append(missing, event)
			continue
		}
		i.Reporters = append(i.Reporters, found[0].Handler)
		for _, text := range drift(entry, document, found) {
			i.Warn("for "+event+", "+text, i.reinstall())
		}
	}
	if len(missing) > 0 {
		i.Warn("no hook is registered for "+strings.Join(missing, ", "), "Run: "+i.Command("update"))
	}
}

func (i *inspector) noteRivals(found []handler) {
	if rivals := ownedBy(rival, found); len(rivals) > 0 {
		i.Warn("cc-safety-net is still registered in "+rivals[0].File,
			"Remove it there, or each call is checked twice.")
	}
}

func (i *inspector) inspectElsewhere() {
	var ignored string
	for _, list := range slices.Concat(i.setup.Elsewhere, sharedLists(i.setup)) {
		document, _ := i.Read(list.File).Value().(map[string]any)
		found := slices.DeleteFunc(i.finder.in(list.File, document, list.Path), func(h handler) bool {
			return slices.ContainsFunc(
				i.status.handlers,
				func(known handler) bool { return known.File == h.File && slices.Equal(known.Path, h.Path) },
			)
		})
		switch ours := ownedBy(us, found); {
		case list.Ignored && len(ours) > 0:
			ignored = list.File
		case !list.Ignored && len(ours) > 0:
			i.status.handlers, i.status.Method = append(i.status.handlers, ours...), hookConfig
			i.status.direct = i.status.direct || !list.Keep
		}
		if !list.Ignored {
			i.noteRivals(found)
		}
	}
	if ignored != "" && i.status.Method == "" {
		i.status.direct, i.status.Method = true, hookConfig
		i.Stop("the hook is in a part of "+ignored+" that "+i.status.Agent.Name+" does not read", i.reinstall())
	}
}

func (i *inspector) inspectFiles() error {
	i.status.Path = i.setup.Files[0].Path
	for index, file := range i.setup.Files {
		data, err := i.Host.FS.ReadFile(file.Path, settings.MaxSize)
		switch {
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			return err
		case index == 0 && !isOurs(data):
			return nil
		case err != nil:
			i.Stop(file.Path+" is missing", i.reinstall())
		case string(data) != file.Text:
			i.Warn(path.Base(file.Path)+" differs from what this version installs", i.reinstall())
		}
	}
	i.status.direct, i.status.Method = true, pluginFile
	i.requireProgram(i.Installer.Site.Hook.Path)
	return nil
}

func (i *inspector) inspectPlugins() {
	slices.SortFunc(i.Plugins, func(a, b agent.Plugin) int { return strings.Compare(a.ID, b.ID) })
	for _, plugin := range i.Plugins {
		if name := overlapping(plugin.ID); name != "" && plugin.Enabled {
			i.Warn(name+" is still active as "+plugin.ID+", and safety-net replaces it",
				removalAdvice(i.setup.Commands[0], plugin))
		}
		switch who := pluginOwner(plugin.ID); {
		case who == rival && plugin.Enabled:
			i.status.rivals = append(i.status.rivals, plugin)
		case who == us:
			i.status.plugins = append(i.status.plugins, plugin)
			if i.status.Method == "" {
				i.inspectOurPlugin(plugin)
			}
		}
	}
}

func (i *inspector) inspectOurPlugin(plugin agent.Plugin) {
	i.status.Method = Marketplace
	if !plugin.Enabled {
		i.Stop("the plugin "+plugin.ID+" is disabled", "Enable it in "+i.status.Agent.Name+".")
		return
	}
	if plugin.Folder != "" {
		i.status.Path = plugin.Folder + "/" + i.setup.Packaging.Hooks
		// The agent fills in the plugin's folder before it runs an entry.
		folder := agent.JSON(plugin.Folder)
		hooks := strings.ReplaceAll(i.Read(i.status.Path).Raw, i.setup.Packaging.Root, folder[1:len(folder)-1])
		document, _ := gjson.Parse(hooks).Value().(map[string]any)
		entry := i.setup.Settings.Entries[0]
		i.status.handlers = ownedBy(us, forEvent(entry, i.finder.in(i.status.Path, document, entry.Path)))
	}
	if len(i.status.handlers) == 0 {
		i.Stop("the plugin "+plugin.ID+" is enabled, but its files are missing",
			"Install the plugin again, or run: "+i.Command("install", i.status.Agent.Flags[0]))
	}
}

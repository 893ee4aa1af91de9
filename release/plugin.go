package release

import (
	_ "embed"
	"io/fs"
	"slices"
	"strings"

	"safety-net/agents/all"
	"safety-net/agents/gemini"
	"safety-net/core/agent"
	"safety-net/core/host"
	"safety-net/core/support/version"
	"safety-net/installer/skills"
)

//go:embed plugin/launcher.sh
var launcher []byte

// MarketplaceFile is where, on the main branch, the agents look for [Marketplace].
const MarketplaceFile = ".claude-plugin/marketplace.json"

// Marketplace offers the plugin on a branch. No other kind of source brings
// native programs to every agent.
func Marketplace() Tree {
	source := agent.Object{"source", "url", "url", version.PluginRepository + ".git", "ref", version.PluginBranch}
	t := Tree{}
	t.addJSON(MarketplaceFile, agent.Object{
		"name", agent.Marketplace,
		"owner", agent.Object{"name", version.Authors},
		"metadata", agent.Object{"description", version.Description},
		"plugins", []agent.Object{{"name", agent.PluginName, "description", version.Description, "source", source}},
	})
	return t
}

// Plugin is one tree for every agent that takes a plugin, on every platform.
func (b *Build) Plugin() Tree {
	const folder = "libexec" // Claude Code would put a bin on its shell's PATH, and not on the user's
	t := Tree{}
	for _, a := range all.Agents() {
		t.addAgent(a, b.Version, folder+"/", false)
	}
	// Claude Code fills this variable in.
	t.addSkills("${CLAUDE_PLUGIN_ROOT}", folder+"/")
	t.addProgram(folder+"/safety-net", launcher)
	t.addProgram(folder+"/safety-net-hook", launcher)
	for platform, programs := range b.Programs {
		if platform.OS != windows {
			t.include(folder+"/"+platform.String(), programs)
		} else if platform.CPU == "x64" { // no launcher runs there, and Arm emulates it
			t.include(folder, programs)
		}
	}
	t.include("", b.Licences)
	t.add(".gitattributes", []byte("* -text\n")) // a launcher with CRLF does not run
	return t
}

// Extension is what makes an archive of one system's programs a Gemini CLI extension.
func Extension(number string, forWindows bool) Tree {
	t := Tree{}
	t.addAgent(gemini.Agent{}, number, "", forWindows)
	t.addSkills("${extensionPath}", "")
	return t
}

// addAgent writes the entries that `install` would, for programs in a folder of the plugin.
func (t Tree) addAgent(a agent.Agent, number, folder string, forWindows bool) {
	site := agent.Site{Host: &host.Host{FS: host.Empty{}, Windows: forWindows}, Portable: true}
	packaging := a.Setup(site).Packaging
	if packaging.Manifest == "" {
		return
	}
	program := func(name string) agent.Program {
		path := packaging.Root + "/" + folder + name
		return agent.Program{Path: path, Shell: `"` + path + `"`, PowerShell: `& "` + path + `.exe"`}
	}
	site.Hook, site.Full = program("safety-net-hook"), program("safety-net")
	settings := a.Setup(site).Settings
	hooks := slices.Concat(settings.Requires, nest(settings.Entries, 0))
	manifest := agent.Object{"name", agent.PluginName, "version", number, "description", version.Description}
	manifest = append(manifest, packaging.Members...)
	if packaging.Hooks == packaging.Manifest {
		manifest = append(manifest, hooks...)
	} else {
		t.addJSON(packaging.Hooks, hooks)
	}
	t.addJSON(packaging.Manifest, manifest)
}

// nest puts entries in their lists, leaving out the first keys of each path.
func nest(entries []agent.Entry, depth int) agent.Object {
	var object agent.Object
	for _, first := range entries {
		key := first.Path[depth]
		if slices.Contains(object, any(key)) {
			continue
		}
		below := slices.DeleteFunc(slices.Clone(entries), func(e agent.Entry) bool { return e.Path[depth] != key })
		if depth+1 < len(first.Path) {
			object = append(object, key, nest(below, depth+1))
			continue
		}
		var list []agent.Object
		for _, entry := range below {
			list = append(list, entry.Value())
		}
		object = append(object, key, list)
	}
	return object
}

// addSkills cannot know where the plugin will lie, so each skill says how to find out.
func (t Tree) addSkills(root, folder string) {
	const endOfHeader = "\n---\n"
	const where = "\nThe path in these commands starts at the plugin's folder, " +
		"which is `../..` from the folder of this file. " +
		"Where it starts with a variable, write that folder's absolute path in its place.\n"
	files := skills.Files(`"` + root + "/" + folder + `safety-net"`)
	// The files are in memory, so the walk cannot fail.
	_ = fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, _ error) error {
		if text, err := fs.ReadFile(files, name); err == nil {
			t.add("skills/"+name, []byte(strings.Replace(string(text), endOfHeader, endOfHeader+where, 1)))
		}
		return nil
	})
}

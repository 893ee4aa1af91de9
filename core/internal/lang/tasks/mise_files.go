package tasks

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// miseStems are the names of mise's files without ".toml", with the strongest first.
const miseStems = ".mise mise .rtx .mise/config mise/config .config/mise .config/mise/mise .config/mise/config"

// miseTaskFolders hold tasks that are scripts, unless a file lists others.
const miseTaskFolders = "mise-tasks .mise-tasks mise/tasks .mise/tasks .config/mise/tasks"

// miseProject is all that mise reads in one folder and those above it.
type miseProject struct {
	configs []miseConfig // the strongest first
	tasks   []miseTask   // likewise
}

// miseConfig is one of mise's files. Its root is the folder that it applies to.
type miseConfig struct {
	document
	root string
}

// miseTask is a task's table, or the settings in the comments of a script.
type miseTask struct {
	document
	name   string
	config miseConfig
	script bool // the document's path is that of a script, whose comments are not read yet
}

func readMiseProject(p trace.Process, environments []string) *miseProject {
	project := &miseProject{}
	roots := slices.Collect(p.FoldersUpwards())
	if !slices.Contains(roots, p.Home()) {
		roots = append(roots, p.Home())
	}
	for _, root := range roots {
		configs := miseConfigsIn(p, root, environments)
		project.configs = append(project.configs, configs...)
		owner, includes := miseConfig{root: root}, strings.Fields(miseTaskFolders)
		for _, config := range slices.Backward(configs) {
			owner = config
			if listed := config.get("task_config", "includes"); listed != nil {
				includes = listed.texts()
			}
		}
		for _, config := range configs {
			project.addTables(config.at("tasks"), config)
		}
		for _, pattern := range includes {
			for _, name := range p.In(root).Glob(withHome(p, pattern), false) {
				project.include(p, paths.Abs(root, name), "", owner)
			}
		}
	}
	return project
}

func miseConfigsIn(p trace.Process, root string, environments []string) []miseConfig {
	var suffixes, names []string
	for _, environment := range slices.Backward(environments) {
		suffixes = append(suffixes, "."+environment+".local.toml", "."+environment+".toml")
	}
	for _, suffix := range append(suffixes, ".local.toml", ".toml") {
		for stem := range strings.FieldsSeq(miseStems) {
			names = append(names, stem+suffix)
		}
	}
	for _, name := range slices.Backward(p.List(paths.Child(root, ".config/mise/conf.d"))) {
		if path.Ext(name) == ".toml" {
			names = append(names, ".config/mise/conf.d/"+name)
		}
	}
	var configs []miseConfig
	for _, name := range names {
		if found := load(p, paths.Child(root, name)); found.node != nil {
			configs = append(configs, miseConfig{found, root})
		}
	}
	return configs
}

func (m *miseProject) addTables(tables document, config miseConfig) {
	for name, table := range tables.entries() {
		m.tasks = append(m.tasks, miseTask{document: document{table, tables.path}, name: name, config: config})
	}
}

// include adds the tasks in a file of tables, or in a folder of scripts, where
// "db/reset" is the task "db:reset" and "db/_default" is "db".
func (m *miseProject) include(p trace.Process, file, name string, config miseConfig) {
	const deepestFolder = 8 // A link may lead back up.
	switch kind := p.Kind(file); {
	case kind == disk.Folder && strings.Count(name, ":") < deepestFolder:
		for _, entry := range p.List(file) {
			if entry[0] != '.' && entry != "node_modules" {
				m.include(p, paths.Child(file, entry), strings.TrimPrefix(name+":"+entry, ":"), config)
			}
		}
	case kind != disk.File:
	case path.Ext(file) == ".toml":
		m.addTables(load(p, file), config)
	default:
		name = strings.TrimSuffix(strings.TrimSuffix(name, path.Ext(name)), ":_default")
		m.tasks = append(m.tasks, miseTask{document: document{path: file}, name: name, config: config, script: true})
	}
}

// withComments is a script's task with the settings that its comments hold:
//
//	#MISE depends=["build"]
//	#USAGE arg "<dir>"
func (t miseTask) withComments(p trace.Process) miseTask {
	if !t.script {
		return t
	}
	text, _ := p.Peek(t.path) // A script that cannot be read has no settings.
	var usage strings.Builder
	t.node = &node{fields: map[string]*node{}}
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "//") {
			continue
		}
		marker, rest, _ := strings.Cut(strings.TrimLeft(line, "#/ "), " ")
		if word.In(marker, "USAGE [USAGE]") {
			usage.WriteString(rest)
		} else if word.In(marker, "MISE [MISE] mise") {
			for key, value := range parse(p, ".toml", rest).entries() {
				t.set(key, value)
			}
		}
	}
	t.set("usage", &node{scalar: usage.String()})
	return t
}

// named lists the tasks that a name, an alias or a pattern such as "test:*" means.
func (m *miseProject) named(p trace.Process, pattern string) []miseTask {
	p.Spend(len(m.tasks) / 16)
	var found []miseTask
	seen := map[string]bool{}
	for _, t := range m.tasks {
		matches := t.name == pattern || t.script && t.name+path.Ext(t.path) == pattern
		matches = matches || trace.IsPattern(pattern) && p.Matches(pattern, t.name)
		// A table without commands only adds settings to the script of the same name.
		if matches && !seen[t.name] {
			seen[t.name] = t.script || cmp.Or(t.orField("run"), t.get("file")) != nil
			found = append(found, t.withComments(p))
		}
	}
	if len(found) > 0 {
		return found
	}
	for _, t := range m.tasks {
		t = t.withComments(p)
		if slices.Contains(cmp.Or(t.get("alias"), t.get("aliases")).texts(), pattern) {
			return []miseTask{t}
		}
	}
	return nil
}

// withHome expands a leading "~" in a path that no shell reads.
func withHome(p trace.Process, name string) string {
	if name == "~" || strings.HasPrefix(name, "~/") {
		return p.Home() + name[1:]
	}
	return name
}

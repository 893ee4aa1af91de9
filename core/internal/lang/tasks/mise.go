package tasks

import (
	"cmp"
	"slices"
	"strings"

	"safety-net/core/host/paths"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// Mise is a command line of `mise run`.
type Mise struct {
	// Words are tasks with their arguments, separated by ":::".
	Words []string
	// Environments select further files, such as mise.production.toml.
	Environments      []string
	SkipsDependencies bool
}

// Run traces the tasks, and reports whether any of them exists.
func (m Mise) Run(p trace.Process) (found bool) {
	projects := map[string]*miseProject{}
	start := p
	r := runner{exitsOnError: true, passesEnvironment: true, skipsDependencies: m.SkipsDependencies}
	r.find = func(p trace.Process, c call) (definitions []definition) {
		dirs, name := miseAddress(start, c.name)
		for _, dir := range dirs {
			if projects[dir] == nil {
				projects[dir] = readMiseProject(start.In(dir), m.Environments)
			}
			for _, t := range projects[dir].named(p, name) {
				reader := miseReader{miseTask: t, project: projects[dir], call: c, cwd: start.Dir()}
				reader.prefix = strings.TrimSuffix(c.name, name)
				definitions = append(definitions, definition{t.path, t.name, reader.read})
			}
		}
		return definitions
	}
	for words := m.Words; ; words = words[1:] {
		end := slices.Index(append(slices.Clip(words), ":::"), ":::")
		c := callOf(words[:end])
		c.name = cmp.Or(c.name, "default")
		if len(c.args) > 0 && c.args[0] == "--" {
			c.args = c.args[1:]
		}
		found = r.run(p, c) || found
		words = words[end:]
		if len(words) == 0 {
			return found
		}
	}
}

// miseAddress reads a name such as "//services/api:build", which means a task in
// another folder of a monorepo. In the folder, "..." stands for any below it.
func miseAddress(p trace.Process, address string) (dirs []string, name string) {
	folder, name, hasFolder := strings.Cut(address, ":")
	if !hasFolder || !strings.HasPrefix(folder, "//") {
		return []string{p.Dir()}, strings.TrimPrefix(address, ":")
	}
	for root := range p.FoldersUpwards() {
		for _, config := range miseConfigsIn(p, root, nil) {
			if cmp.Or(config.get("monorepo_root"), config.get("experimental_monorepo_root")).text() != "true" {
				continue
			}
			above, isPattern := strings.CutSuffix(paths.Child(root, folder[2:]), "/...")
			dirs = []string{paths.Clean(above)}
			for _, pattern := range config.get("monorepo", "config_roots").texts() {
				for _, dir := range p.Glob(paths.Child(root, pattern), false) {
					if isPattern && paths.Below(above, dir) {
						dirs = append(dirs, dir)
					}
				}
			}
			return dirs, name
		}
	}
	return nil, name
}

// miseReader reads one task for one call.
type miseReader struct {
	miseTask
	project *miseProject
	call    call
	cwd     string // where mise was started
	prefix  string // the folder in the call's name, which the task's own calls share
}

func (m miseReader) read(p trace.Process, ways *trace.Ways) task {
	root := m.config.root
	if root == p.Home() { // The user's global tasks work on whatever project is at hand.
		root = m.cwd
	}
	p = p.In(root).WithEnv("MISE_PROJECT_ROOT", root).WithEnv("MISE_CONFIG_ROOT", m.config.root)
	p = p.WithEnv("MISE_ORIGINAL_CWD", m.cwd).WithEnv("MISE_TASK_NAME", m.name).WithEnv("MISE_TASK_DIR", m.dir())
	j := &jinja{p: p, ways: ways, values: map[string]string{"cwd": m.cwd}}
	for _, config := range slices.Backward(m.project.configs) {
		j.values["config_root"] = config.root
		j.define(config.get("vars"), config.get("env"))
	}
	j.values["config_root"] = m.config.root
	j.p = withSettings(j.p, m.call.settings)
	takesArguments := m.bindUsage(j)
	j.define(m.get("vars"), m.get("env"))
	if dir := cmp.Or(m.get("dir"), m.config.get("task_config", "dir")); dir != nil {
		j.p = j.p.In(withHome(p, j.render(dir.text())))
	}
	return task{
		before: m.calls(j, m.get("depends")), after: m.calls(j, m.get("depends_post")),
		steps: m.steps(j, takesArguments), p: j.p,
	}
}

// bindUsage sets the variables of the parameters that the task declares, if it has any.
func (m miseReader) bindUsage(j *jinja) bool {
	parameters := usageParameters(j.p, m.get("usage").text())
	for i, values := range bind(parameters, m.call.args) {
		if len(values) > 0 {
			j.values["usage."+parameters[i].name] = strings.Join(values, " ")
			j.p = j.p.WithEnv("usage_"+parameters[i].name, strings.Join(values, " "))
		} else {
			j.p = j.p.WithoutEnv("usage_" + parameters[i].name)
		}
	}
	return len(parameters) > 0
}

func (m miseReader) steps(j *jinja, takesArguments bool) []step {
	if m.script {
		return []step{{words: []string{m.path}, args: m.call.args}}
	}
	if file := m.get("file"); file != nil {
		return []step{{words: []string{paths.Abs(m.config.root, j.render(file.text()))}, args: m.call.args}}
	}
	entries := m.orField("run")
	if j.p.Host().Windows {
		entries = cmp.Or(m.get("run_windows"), entries)
	}
	j.arguments = &arguments{}
	steps := m.renderSteps(j, entries)
	if len(j.arguments.declared) > 0 {
		j.arguments.values, j.arguments.unnamed = bind(j.arguments.declared, m.call.args), 0
		return m.renderSteps(j, entries)
	}
	// Arguments that nothing declares go to the last script.
	for i := len(steps) - 1; i >= 0; i-- {
		if steps[i].call == nil && (!takesArguments || strings.HasPrefix(steps[i].code, "#!")) {
			steps[i].args = m.call.args
			break
		}
	}
	return steps
}

func (m miseReader) renderSteps(j *jinja, entries *node) []step {
	var steps []step
	for _, entry := range entries.list() {
		if entry.isText() {
			steps = append(steps, step{code: j.render(entry.text()), interpreter: splitWords(m.get("shell").text())})
			continue
		}
		for _, c := range m.calls(j, cmp.Or(entry.get("tasks"), entry)) {
			steps = append(steps, step{call: &c})
		}
	}
	return steps
}

// calls reads references to tasks: "A=1 build --release", a list of such words, or a table.
func (m miseReader) calls(j *jinja, references *node) []call {
	var calls []call
	for _, reference := range references.list() {
		words := splitWords(j.render(reference.orField("task").text()))
		more := reference.get("args")
		if reference.isList() {
			more = reference
		}
		for _, arg := range more.texts() {
			words = append(words, j.render(arg))
		}
		var settings []string
		for ; len(words) > 0 && strings.Contains(words[0], "="); words = words[1:] {
			settings = append(settings, words[0])
		}
		for name, value := range reference.get("env").entries() {
			settings = append(settings, name+"="+j.render(value.text()))
		}
		c := callOf(words)
		c.settings = settings
		if strings.HasPrefix(m.prefix, "//") && !strings.HasPrefix(c.name, "//") {
			c.name = m.prefix + strings.TrimPrefix(c.name, ":")
		}
		calls = append(calls, c)
	}
	return calls
}

// define sets the variables of a [vars] table, and then those of an [env] table.
func (j *jinja) define(vars, env *node) {
	inOrderOfUse(j.p, vars, func(name string, value *node) {
		j.values["vars."+name] = j.render(value.orField("value").text())
	})
	for _, table := range env.list() {
		inOrderOfUse(j.p, table, func(name string, value *node) {
			switch text := value.orField("value"); {
			case text.text() == "false":
				j.p = j.p.WithoutEnv(name)
			case text != nil:
				j.p = j.p.WithEnv(name, j.render(text.text()))
			case name != "_":
				j.p = j.p.WithEnv(name, word.Given)
			}
		})
	}
}

// inOrderOfUse visits a table's entries so that each comes after those that its value
// mentions. The TOML parser does not keep the order that they were written in.
func inOrderOfUse(p trace.Process, table *node, visit func(name string, value *node)) {
	seen := map[string]bool{}
	var reach func(name string)
	reach = func(name string) {
		value := table.get(name)
		if value == nil || seen[name] {
			return
		}
		seen[name] = true
		defer p.Descend().End()
		endsName := func(r rune) bool { return strings.ContainsRune(" ./|~{}$'\"[](),=:", r) }
		for mentioned := range strings.FieldsFuncSeq(value.orField("value").text(), endsName) {
			reach(mentioned)
		}
		visit(name, value)
	}
	for name := range table.entries() {
		reach(name)
	}
}

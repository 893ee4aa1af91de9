package tasks

import (
	"cmp"
	"slices"
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

const taskfileNames = "Taskfile.yml taskfile.yml Taskfile.yaml taskfile.yaml " +
	"Taskfile.dist.yml taskfile.dist.yml Taskfile.dist.yaml taskfile.dist.yaml"

// Task is a command line of Task, whose tasks are in Taskfile.yml.
type Task struct {
	// File is the file, or its folder, if the command line names one.
	File string
	// Words are the names of tasks, and variables as NAME=value.
	Words []string
	// Args are those after "--".
	Args []string
	// Cwd is where the command was started, before any --dir.
	Cwd string
}

// Run traces the tasks, and reports whether there is a Taskfile.
func (t Task) Run(p trace.Process) bool {
	file := loadTaskfile(p, t.File)
	if t.File == "" {
		file = nearest(p, strings.Fields(taskfileNames)...)
	}
	if file.node == nil {
		return false
	}
	root := &taskfile{document: file, workDir: file.dir(), command: &t}
	r := runner{exitsOnError: true, find: func(p trace.Process, c call) []definition {
		return root.find(p, c.name, c.settings)
	}}
	names := slices.DeleteFunc(slices.Clone(t.Words), func(name string) bool { return strings.Contains(name, "=") })
	if len(names) == 0 {
		names = []string{"default"}
	}
	for _, name := range names {
		r.run(p, call{name: name})
	}
	return true
}

func loadTaskfile(p trace.Process, name string) document {
	if name == "" {
		return document{}
	}
	if p.Kind(name) == disk.Folder {
		return firstIn(p, p.Resolve(name), strings.Fields(taskfileNames)...)
	}
	return load(p, name)
}

// taskfile is the root file, or one that another includes.
type taskfile struct {
	document
	command   *Task
	workDir   string
	parent    *taskfile
	inclusion *node  // the parent's entry for this file
	namespace string // such as "docs:", which the names of its tasks start with
}

// find looks for a task by its name, an alias or a name with wildcards, and then in
// the included files.
func (f *taskfile) find(p trace.Process, name string, settings []string) []definition {
	defer p.Descend().End()
	defined := func(key string, settings ...string) []definition {
		read := func(p trace.Process, ways *trace.Ways) task { return f.read(p, ways, key, settings) }
		return []definition{{f.path, f.namespace + name, read}}
	}
	if f.get("tasks", name) != nil {
		return defined(name, settings...)
	}
	for key, table := range f.get("tasks").entries() {
		p.Spend(1)
		if slices.Contains(table.get("aliases").texts(), name) {
			return defined(key, settings...)
		}
		if matched, fits := matchWildcards(key, name); fits {
			return defined(key, append(slices.Clip(settings), "MATCH="+strings.Join(matched, "\n"))...)
		}
	}
	first, rest, _ := strings.Cut(name, ":")
	for key, inclusion := range f.get("includes").entries() {
		var found []definition
		if inclusion.get("flatten").text() == "true" {
			found = f.findIncluded(p, inclusion, "", name, settings)
		} else if key == first || slices.Contains(inclusion.get("aliases").texts(), first) {
			found = f.findIncluded(p, inclusion, key+":", cmp.Or(rest, "default"), settings)
		}
		if found != nil {
			return found
		}
	}
	return nil
}

func (f *taskfile) findIncluded(p trace.Process, inclusion *node, prefix, name string, settings []string) []definition {
	here := p.In(f.dir())
	g := f.scope(here, &trace.Ways{})
	location := withHome(p, g.render(inclusion.orField("taskfile").text()))
	if strings.Contains(location, "://") {
		p.Perform(effect.RunUnknownCode)
		return nil
	}
	included := &taskfile{
		document: loadTaskfile(here, location), command: f.command, workDir: f.workDir,
		parent: f, inclusion: inclusion, namespace: f.namespace + prefix,
	}
	for outer := f; outer != nil; outer = outer.parent {
		if outer.path == included.path {
			return nil
		}
	}
	if dir := inclusion.get("dir"); dir != nil {
		included.workDir = here.In(withHome(p, g.render(dir.text()))).Dir()
	}
	return included.find(p, name, settings)
}

// matchWildcards lists what each "*" in a task's name stands for.
func matchWildcards(pattern, name string) (matched []string, fits bool) {
	parts := strings.Split(pattern, "*")
	name, fits = strings.CutPrefix(name, parts[0])
	if !fits || len(parts) == 1 {
		return nil, false
	}
	for _, part := range parts[1 : len(parts)-1] {
		before, after, found := strings.Cut(name, part)
		matched, name, fits = append(matched, before), after, fits && found
	}
	last, ends := strings.CutSuffix(name, parts[len(parts)-1])
	return append(matched, last), fits && ends
}

// scope has the variables that every task of the file sees.
func (f *taskfile) scope(p trace.Process, ways *trace.Ways) *goTemplate {
	var g *goTemplate
	if f.parent != nil {
		g = f.parent.scope(p, ways)
	} else {
		g = &goTemplate{p: p, ways: ways, values: map[string]string{}}
		g.set("ROOT_DIR", f.dir())
		g.set("ROOT_TASKFILE", f.path)
		g.set("USER_WORKING_DIR", f.command.Cwd)
		g.set("CLI_ARGS", word.Quote(f.command.Args...))
		g.set("CLI_ARGS_LIST", strings.Join(f.command.Args, "\n"))
		g.set("TASK_EXE", "task")
	}
	g.p = g.p.In(f.workDir)
	g.set("TASKFILE", f.path)
	g.set("TASKFILE_DIR", f.dir())
	g.setAll(f.command.Words)
	g.define(f.get("env"))
	g.define(f.inclusion.get("vars"))
	g.define(f.get("vars"))
	if f.parent == nil {
		g.setAll(f.command.Words) // The command line outranks the root file.
	}
	return g
}

func (g *goTemplate) setAll(settings []string) {
	for _, setting := range settings {
		if name, value, isSetting := strings.Cut(setting, "="); isSetting {
			g.set(name, value)
		}
	}
}

// define sets variables in order, so that each can use those before it.
func (g *goTemplate) define(table *node) {
	for name, value := range table.entries() {
		g.set(name, g.evaluate(value))
	}
}

// evaluate is a variable's value: text, a list, what a command prints or another variable.
func (g *goTemplate) evaluate(value *node) string {
	g.p.Spend(1 + len(value.list()))
	switch {
	case value.get("sh") != nil:
		return outputOf(g.p, g.render(value.get("sh").text()))
	case value.get("ref") != nil:
		return g.render("{{" + value.get("ref").text() + "}}")
	case value.isTable():
		return word.Given
	}
	return g.render(strings.Join(value.texts(), "\n"))
}

func (f *taskfile) read(p trace.Process, ways *trace.Ways, name string, settings []string) task {
	table := f.get("tasks", name)
	if !runsHere(p, table) {
		return task{}
	}
	g := f.scope(p, ways)
	g.set("TASK", f.namespace+name)
	g.setAll(settings)
	g.define(table.get("vars"))
	if dir := table.get("dir"); dir != nil {
		g.p = g.p.In(withHome(p, g.render(dir.text())))
	}
	g.set("TASK_DIR", g.p.Dir())
	f.export(g, p, table.get("env"))

	t := task{p: g.p}
	for _, dependency := range table.get("deps").list() {
		g.forEach(dependency.get("for"), func() { t.before = append(t.before, f.callTo(g, dependency)) })
	}
	commands := table
	if table.isTable() {
		commands = cmp.Or(table.get("cmds"), table.get("cmd"))
	}
	checks := slices.Concat(table.get("if").list(), table.get("preconditions").list(), table.get("status").list())
	for _, command := range slices.Concat(checks, commands.list()) {
		if runsHere(p, command) {
			g.forEach(command.get("for"), func() { t.steps = append(t.steps, f.stepOf(g, command)) })
		}
	}
	return t
}

// export sets the environment of the files and then of the task. A variable that the
// caller's environment has keeps its value.
func (f *taskfile) export(g *goTemplate, caller trace.Process, own *node) {
	tables := []*node{own}
	for file := f; file != nil; file = file.parent {
		tables = append(tables, file.get("env"))
	}
	for _, table := range slices.Backward(tables) {
		for name, value := range table.entries() {
			if _, isSet := caller.LookupEnv(name); !isSet {
				g.p = g.p.WithEnv(name, g.evaluate(value))
			}
		}
	}
}

func (f *taskfile) stepOf(g *goTemplate, command *node) step {
	command = cmp.Or(command.get("defer"), command)
	if command.get("task") != nil {
		c := f.callTo(g, command)
		return step{call: &c}
	}
	return step{code: g.render(cmp.Or(command.orField("cmd"), command.get("sh")).text())}
}

// callTo reads a reference to a task. A name that starts with ":" is in the root file.
func (f *taskfile) callTo(g *goTemplate, reference *node) call {
	name, isInRoot := strings.CutPrefix(g.render(reference.orField("task").text()), ":")
	if !isInRoot {
		name = f.namespace + name
	}
	c := call{name: name}
	for key, value := range reference.get("vars").entries() {
		c.settings = append(c.settings, key+"="+g.evaluate(value))
	}
	return c
}

// forEach calls f with each item of a command's "for", or once if it has none.
func (g *goTemplate) forEach(loop *node, f func()) {
	items := []string{word.Given}
	switch {
	case loop.isList():
		items = loop.texts()
	case loop.get("split") != nil:
		items = strings.Split(g.variable(loop.get("var").text()), loop.get("split").text())
	case loop.get("var") != nil:
		items = strings.Fields(g.variable(loop.get("var").text()))
	}
	for _, item := range items {
		g.p.Spend(1)
		if loop != nil {
			g.set(cmp.Or(loop.get("as").text(), "ITEM"), g.render(item))
		}
		f()
	}
}

// runsHere reports whether a task or a command is for Windows if this machine is, and
// for another system if it is not.
func runsHere(p trace.Process, table *node) bool {
	platforms := table.get("platforms").texts()
	return len(platforms) == 0 || slices.ContainsFunc(platforms, func(platform string) bool {
		isProcessor := word.In(platform, "amd64 arm64 386 arm")
		return isProcessor || strings.HasPrefix(platform, "windows") == p.Host().Windows
	})
}

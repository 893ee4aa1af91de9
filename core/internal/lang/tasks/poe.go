package tasks

import (
	"cmp"
	"slices"
	"strings"

	"safety-net/core/internal/trace"
)

// Poe traces a task of Poe the Poet, and reports whether the project has it.
func Poe(p trace.Process, words []string) bool {
	var tool document
	for dir := range p.FoldersUpwards() {
		tool = firstIn(p, dir, "pyproject.toml").at("tool", "poe")
		if tool.node == nil {
			tool = poeTable(firstIn(p, dir, "poe_tasks.toml", "poe_tasks.yaml", "poe_tasks.json"))
		}
		if tool.node != nil {
			break
		}
	}
	if tool.node == nil {
		return false
	}
	p = p.WithEnv("POE_ROOT", tool.dir()).WithEnv("POE_CONF_DIR", tool.dir()).WithEnv("POE_PWD", p.Dir())
	files := []document{tool}
	for _, include := range tool.get("include").list() {
		files = append(files, poeTable(load(p.In(tool.dir()), expandEnv(p, include.orField("path").text()))))
	}
	var tables []document
	for _, file := range files {
		tables = append(tables, file.at("tasks"))
		for group := range file.get("groups").entries() {
			tables = append(tables, file.at("groups", group, "tasks"))
		}
	}
	return runEntry(p, words, func(p trace.Process, entry *node, c call) task {
		p = p.In(tool.dir())
		for _, file := range slices.Backward(files) {
			p = withEnv(p, file.get("env"))
		}
		t := task{p: inFolder(withEnv(p, entry.get("env")), entry.get("cwd"))}
		args := c.args
		if entry.get("args") != nil {
			t.p, args = withPoeArguments(t.p, entry.get("args"), args)
		}
		for _, dependency := range entry.get("deps").texts() {
			t.before = append(t.before, callOf(splitWords(expandEnv(t.p, dependency))))
		}
		for _, used := range entry.get("uses").entries() {
			t.before = append(t.before, callOf(splitWords(used.text())))
		}
		t.steps = poeSteps(t.p, entry, cmp.Or(tool.get("default_task_type").text(), "cmd"), args)
		return t
	}, tables...)
}

// poeTable finds the settings in a file of Poe's own, where [tool.poe] may be left out.
func poeTable(file document) document {
	return document{cmp.Or(file.get("tool", "poe"), file.node), file.path}
}

// poeSteps reads a task, or an item of a sequence. Kind is what plain text counts as.
func poeSteps(p trace.Process, entry *node, kind string, args []string) []step {
	defer p.Descend().End()
	if entry.isList() {
		kind = "sequence"
	}
	for key := range strings.FieldsSeq("cmd shell script ref expr sequence parallel switch") {
		if entry.get(key) != nil {
			kind = key
		}
	}
	body := entry.orField(kind)
	switch kind {
	case "cmd":
		return []step{{code: asOneLine(body.text()), args: args}}
	case "shell":
		if entry.get("interpreter").text() == "python" {
			return []step{{code: body.text(), interpreter: []string{"python", "-c"}}}
		}
		return []step{{code: body.text()}}
	case "script":
		return []step{pythonStep(body.text(), args)}
	case "expr":
		code := body.text()
		for _, module := range entry.get("imports").texts() {
			code = "import " + module + "\n" + code
		}
		return []step{{code: code, interpreter: []string{"python", "-c"}}}
	case "ref":
		c := callOf(append(splitWords(expandEnv(p, body.text())), args...))
		return []step{{call: &c}}
	}
	var steps []step // Any case of a switch may be the one that runs.
	for _, item := range body.list() {
		steps = append(steps, poeSteps(p, item, cmp.Or(entry.get("default_item_type").text(), "ref"), nil)...)
	}
	return steps
}

// asOneLine joins the lines of a command, which may have comments between them.
func asOneLine(command string) string {
	var lines []string
	for line := range strings.Lines(command) {
		lines = append(lines, strings.TrimSuffix(strings.TrimSpace(splitOutside(" "+line, " #")[0]), `\`))
	}
	return strings.Join(lines, " ")
}

// withPoeArguments sets a variable for each parameter of a task, and returns the
// arguments after "--", which go to its command.
func withPoeArguments(p trace.Process, declared *node, args []string) (trace.Process, []string) {
	var parameters []parameter
	add := func(name string, table *node) {
		p.Spend(len(parameters))
		made := parameter{name: name, fallback: table.get("default").text(), spellings: table.get("options").texts()}
		made.isSwitch = table.get("type").text() == "boolean"
		made.takesRest = table.get("multiple") != nil
		if table.get("positional") == nil && len(made.spellings) == 0 {
			made.spellings = []string{"--" + name}
		}
		parameters = append(parameters, made)
	}
	for name, table := range declared.entries() {
		add(name, table)
	}
	for _, item := range declared.items {
		add(item.orField("name").text(), item)
	}
	var rest []string
	if at := slices.Index(args, "--"); at >= 0 {
		args, rest = args[:at], args[at+1:]
	}
	for i, values := range bind(parameters, args) {
		p = p.WithEnv(strings.ReplaceAll(parameters[i].name, "-", "_"), expandEnv(p, strings.Join(values, " ")))
	}
	return p, rest
}

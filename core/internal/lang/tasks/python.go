package tasks

import (
	"cmp"
	"slices"
	"strings"

	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// Each function here takes a task's name and its arguments as words, and reports
// whether the project has such a task.

// PDM traces a script in [tool.pdm.scripts].
func PDM(p trace.Process, words []string) bool {
	scripts := pyproject(p, "pdm").at("scripts")
	return runEntry(p, words, func(p trace.Process, entry *node, c call) task {
		p = withEnv(withEnv(p, scripts.get("_", "env")), entry.get("env"))
		t := task{p: inFolder(p, cmp.Or(entry.get("working_dir"), scripts.get("_", "working_dir")))}
		lines := cmp.Or(entry.get("composite"), entry.get("shell"), entry.orField("cmd"))
		texts, args := lines.texts(), c.args
		if lines.isList() && entry.get("composite") == nil {
			texts = []string{strings.ReplaceAll(word.Quote(texts...), "'{args}'", "{args}")}
		}
		if strings.Contains(strings.Join(texts, ""), "{args") {
			args = nil
		}
		for _, line := range texts {
			line = fillFields(p, line, func(name, fallback string) (string, bool) {
				if name == "pdm" {
					return name, true
				}
				return argumentsOr(c.args, fallback), name == "args"
			})
			if entry.get("composite") != nil {
				t.steps = append(t.steps, taskOrCommand(line, args, scripts))
			} else {
				t.steps = append(t.steps, step{code: line, args: args})
			}
		}
		if function := entry.get("call"); function != nil {
			t.steps = append(t.steps, pythonStep(function.text(), c.args))
		}
		return t.withHooks(c.name)
	}, scripts)
}

// Rye traces a script in [tool.rye.scripts].
func Rye(p trace.Process, words []string) bool {
	scripts := pyproject(p, "rye").at("scripts")
	return runEntry(p, words, func(p trace.Process, entry *node, c call) task {
		t := task{p: withEnv(p, entry.get("env"))}
		for _, link := range entry.get("chain").list() {
			line := link.text()
			if link.isList() {
				line = word.Quote(link.texts()...)
			}
			t.steps = append(t.steps, taskOrCommand(line, nil, scripts))
		}
		if function := entry.get("call"); function != nil {
			t.steps = append(t.steps, pythonStep(function.text(), c.args))
		} else if command := entry.orField("cmd"); command != nil {
			t.steps = append(t.steps, commandStep(command, c.args))
		}
		return t
	}, scripts)
}

// Pipenv traces a script of a Pipfile.
func Pipenv(p trace.Process, words []string) bool {
	return runEntry(p, words, func(p trace.Process, entry *node, c call) task {
		if function := entry.get("call"); function != nil {
			return task{p: p, steps: []step{pythonStep(function.text(), c.args)}}
		}
		return task{p: p, steps: []step{commandStep(entry.orField("cmd"), c.args)}}
	}, nearest(p, "Pipfile").at("scripts"))
}

// Taskipy traces a task in [tool.taskipy.tasks].
func Taskipy(p trace.Process, words []string) bool {
	tool := pyproject(p, "taskipy")
	var fill func(p trace.Process, text string) string
	fill = func(p trace.Process, text string) string {
		defer p.Descend().End()
		return fillFields(p, text, func(name, _ string) (string, bool) {
			variable := tool.get("variables", name)
			if variable.get("recursive").text() == "true" {
				return fill(p, variable.get("var").text()), true
			}
			return variable.orField("var").text(), variable != nil
		})
	}
	return runEntry(p, words, func(p trace.Process, entry *node, c call) task {
		code := entry.orField("cmd").text()
		if cmp.Or(entry.get("use_vars"), tool.get("settings", "use_vars")).text() == "true" {
			code = fill(p, code)
		}
		p = inFolder(p, cmp.Or(entry.get("cwd"), tool.get("settings", "cwd")))
		return task{p: p, steps: []step{{code: code, args: c.args}}}.withHooks(c.name)
	}, tool.at("tasks"))
}

// Hatch traces a script of an environment, in hatch.toml or in [tool.hatch.envs].
func Hatch(p trace.Process, environment string, words []string) bool {
	project := nearest(p, "hatch.toml").at("envs")
	if project.node == nil {
		project = pyproject(p, "hatch").at("envs")
	}
	// An environment inherits from its template, which is "default" unless it names another.
	var names []string
	var scripts []document
	for name := environment; !slices.Contains(names, name); {
		p.Spend(len(names))
		names = append(names, name)
		scripts = append(scripts, project.at(name, "scripts"), project.at(name, "extra-scripts"))
		name = cmp.Or(project.get(name, "template").text(), "default")
	}
	return runEntry(p, words, func(p trace.Process, entry *node, c call) task {
		fill := func(text string) string { return fillFields(p, text, hatchFields(p, c.args)) }
		for _, name := range slices.Backward(names) {
			for key, value := range project.get(name, "env-vars").entries() {
				p = p.WithEnv(key, fill(value.text()))
			}
		}
		t := task{p: p}
		for _, line := range entry.texts() {
			args := c.args
			if strings.Contains(line, "{args") || len(entry.list()) > 1 {
				args = nil
			}
			line = fill(strings.TrimPrefix(line, "- "))
			s := taskOrCommand(line, args, scripts...)
			// A script may be named after the program that it runs. And what follows the name of
			// another script is shell code, which may hold further commands.
			if s.call != nil && s.call.name != c.name {
				t.steps = append(t.steps, s)
			}
			if s.call == nil || s.call.name == c.name || strings.ContainsAny(line, ";&|") {
				t.steps = append(t.steps, step{code: line, args: args})
			}
		}
		return t
	}, scripts...)
}

func hatchFields(p trace.Process, args []string) func(name, rest string) (string, bool) {
	return func(name, rest string) (string, bool) {
		switch name {
		case "args":
			return argumentsOr(args, rest), true
		case "root":
			return p.In("." + strings.Repeat("/..", strings.Count(rest, "parent"))).Dir(), true
		case "home":
			return p.Home(), true
		case "/":
			return "/", true
		case "env":
			variable, fallback, _ := strings.Cut(rest, ":")
			value, _ := p.LookupEnv(variable)
			return cmp.Or(value, fallback, word.Unset), true
		}
		return word.Name, word.In(name, "env_name env_type matrix verbosity")
	}
}

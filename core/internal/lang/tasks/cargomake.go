package tasks

import (
	"cmp"
	"strings"

	"safety-net/core/internal/trace"
)

// CargoMake traces a task of cargo-make in the named file, or in those that it extends.
func CargoMake(p trace.Process, name string, words []string) bool {
	makefile := load(p, name)
	if makefile.node == nil {
		return false
	}
	tables := []document{makefile.at("tasks")}
	for _, extended := range makefile.get("extend").list() {
		base := load(p.In(makefile.dir()), extended.orField("path").text())
		tables = append(tables, base.at("tasks"))
		p = withEnv(p, base.get("env"))
	}
	p = withEnv(p.WithEnv("CARGO_MAKE_WORKING_DIRECTORY", p.Dir()), makefile.get("env"))
	start, args := p.Dir(), callOf(words).args
	return runEntry(p, words, func(p trace.Process, entry *node, _ call) task {
		t := task{p: inFolder(withEnv(p.In(start), entry.get("env")), entry.get("cwd"))}
		for _, dependency := range entry.get("dependencies").list() {
			t.before = append(t.before, call{name: dependency.orField("name").text()})
		}
		for _, next := range cmp.Or(entry.get("alias"), entry.get("run_task")).list() {
			for _, name := range next.orField("name").texts() {
				t.steps = append(t.steps, step{call: &call{name: name}})
			}
		}
		t.steps = append(t.steps, cargoMakeAction(t.p, entry, args)...)
		return t
	}, tables...)
}

func cargoMakeAction(p trace.Process, entry *node, args []string) []step {
	if command := entry.get("command"); command != nil {
		words := []string{expandEnv(p, command.text())}
		for _, arg := range entry.get("args").texts() {
			if arg == "${@}" {
				words = append(words, args...)
			} else {
				words = append(words, expandEnv(p, arg))
			}
		}
		return []step{{words: words}}
	}
	script := entry.get("script")
	if file := script.get("file"); file != nil {
		return []step{{words: []string{"sh", expandEnv(p, file.text())}, args: args}}
	}
	code := strings.TrimSpace(strings.Join(script.orField("main").texts(), "\n"))
	interpreter := cmp.Or(entry.get("script_runner").text(), "@shell")
	switch {
	case strings.HasPrefix(code, "#!"):
	case interpreter == "@shell":
		code = "#!sh -e\n" + code
	default:
		code = "#!" + interpreter + "\n" + code
	}
	return []step{{code: code, args: args}}
}

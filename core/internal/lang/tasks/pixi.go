package tasks

import (
	"cmp"
	"strings"

	"safety-net/core/internal/trace"
)

// Pixi traces a task in pixi.toml or [tool.pixi], and reports whether there is one.
// The environment may be "".
func Pixi(p trace.Process, environment string, words []string) bool {
	manifest := nearest(p, "pixi.toml", "pyproject.toml")
	if strings.HasSuffix(manifest.path, "pyproject.toml") {
		manifest = manifest.at("tool", "pixi")
	}
	// The environment's own features come first, but a task of any other is found as well.
	var owners, tables []document
	for _, feature := range manifest.get("environments", environment).orField("features").texts() {
		owners = append(owners, manifest.at("feature", feature))
	}
	owners = append(owners, manifest)
	for feature := range manifest.get("feature").entries() {
		owners = append(owners, manifest.at("feature", feature))
	}
	for _, owner := range owners {
		for platform := range owner.get("target").entries() {
			if strings.HasPrefix(platform, "win") == p.Host().Windows {
				tables = append(tables, owner.at("target", platform, "tasks"))
			}
		}
		tables = append(tables, owner.at("tasks"))
	}
	p = p.WithEnv("PIXI_PROJECT_ROOT", manifest.dir()).WithEnv("INIT_CWD", p.Dir())
	return runEntry(p, words, readPixiTask, tables...)
}

func readPixiTask(p trace.Process, entry *node, c call) task {
	j := &jinja{p: p, ways: &trace.Ways{}, values: map[string]string{}}
	args := c.args
	for _, declared := range entry.get("args").list() {
		value := declared.get("default").text()
		if len(args) > 0 {
			value, args = args[0], args[1:]
		}
		j.values[declared.orField("arg").text()] = value
	}
	for _, setting := range c.settings {
		name, value, _ := strings.Cut(setting, "=")
		j.values[name] = value
	}
	t := task{p: inFolder(withEnv(p, entry.get("env")), entry.get("cwd"))}
	dependencies := cmp.Or(entry.get("depends-on"), entry.get("depends_on"))
	if entry.isList() {
		dependencies = entry
	} else if command := entry.orField("cmd"); command != nil {
		t.steps = []step{{code: j.render(strings.Join(command.texts(), " ")), args: args}}
	}
	for _, dependency := range dependencies.list() {
		needed := call{name: dependency.orField("task").text()}
		for _, arg := range dependency.get("args").list() {
			for name, value := range arg.entries() {
				needed.settings = append(needed.settings, name+"="+j.render(value.text()))
			}
			if arg.isText() {
				needed.args = append(needed.args, j.render(arg.text()))
			}
		}
		t.before = append(t.before, needed)
	}
	return t
}

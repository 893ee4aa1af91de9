package tasks

import (
	"cmp"
	"strings"

	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// Tox traces the commands of some environments, or else of those that run by default.
// Args are those after "--".
func Tox(p trace.Process, environments, args []string) {
	config := readToxFile(p)
	if config.node == nil {
		return
	}
	if len(environments) == 0 {
		listed := cmp.Or(config.get("env_list"), config.get("envlist")).texts()
		environments = strings.FieldsFunc(strings.Join(listed, ","), func(r rune) bool { return r == ',' || r == ' ' })
	}
	if len(environments) == 0 {
		environments = []string{"py"}
	}
	r := runner{find: func(_ trace.Process, c call) []definition {
		read := func(p trace.Process, _ *trace.Ways) task { return readToxEnvironment(p.In(config.dir()), config, c) }
		return []definition{{config.path, c.name, read}}
	}}
	for _, name := range environments {
		r.run(p, call{name: name, args: args})
	}
}

// readToxFile yields the settings as tox's TOML files arrange them.
func readToxFile(p trace.Process) document {
	for dir := range p.FoldersUpwards() {
		if text, exists := p.In(dir).Peek("tox.ini"); exists {
			return document{fromToxINI(text), p.In(dir).Resolve("tox.ini")}
		}
		if config := firstIn(p, dir, "pyproject.toml").at("tool", "tox"); config.node != nil {
			return config
		}
		if config := firstIn(p, dir, "tox.toml"); config.node != nil {
			return config
		}
	}
	return document{}
}

// fromToxINI reads each value as the list of its lines.
func fromToxINI(text string) *node {
	newTable := func() *node { return &node{fields: map[string]*node{}} }
	root, section, value := newTable(), newTable(), &node{}
	root.set("env", newTable())
	for line := range strings.Lines(strings.NewReplacer("\\\r\n", " ", "\\\n", " ").Replace(text)) {
		trimmed := strings.TrimSpace(line)
		name, isEnvironment := strings.CutPrefix(strings.Trim(trimmed, "[]"), "testenv:")
		switch {
		case trimmed == "" || trimmed[0] == '#' || trimmed[0] == ';':
		case line[0] == ' ' || line[0] == '\t':
			value.items = append(value.items, &node{scalar: trimmed})
		case trimmed == "[tox]":
			section = root
		case line[0] == '[':
			section = newTable()
			if isEnvironment {
				root.get("env").set(name, section)
			} else if name == "testenv" {
				root.set("env_run_base", section)
			}
		default:
			key, first, _ := strings.Cut(trimmed, "=")
			value = &node{items: []*node{{scalar: strings.TrimSpace(first)}}}
			key = strings.TrimSpace(key)
			if key != "env" {
				section.set(key, value)
			}
		}
	}
	return root
}

func readToxEnvironment(p trace.Process, config document, c call) task {
	setting := func(key string) *node { return cmp.Or(config.get("env", c.name, key), config.get("env_run_base", key)) }
	fields := func(name, rest string) (string, bool) {
		switch {
		case name == "posargs":
			return argumentsOr(c.args, rest), true
		case word.In(name, "toxinidir tox_root"):
			return p.Dir(), true
		case name == "homedir":
			return p.Home(), true
		case word.In(name, "envpython env_python"):
			return "python", true
		case word.In(name, "env /"):
			return hatchFields(p, nil)(name, rest)
		}
		return word.Given, name != ""
	}
	dir := strings.Join(cmp.Or(setting("change_dir"), setting("changedir")).texts(), "")
	t := task{p: p.In(cmp.Or(fillFields(p, dir, fields), "."))}
	for key := range strings.FieldsSeq("commands_pre commands commands_post") {
		for _, command := range setting(key).list() {
			words := command.texts()
			if command.isText() {
				words = splitWords(fillFields(p, forToxEnvironment(command.text(), c.name), fields))
			}
			for i := range command.items {
				words[i] = fillFields(p, words[i], fields)
			}
			if len(words) > 0 && words[0] == "-" { // Its failure is ignored.
				words = words[1:]
			}
			t.steps = append(t.steps, step{words: words})
		}
	}
	return t
}

// forToxEnvironment drops a line such as "docs: make html" unless its condition names a
// part of the environment's name.
func forToxEnvironment(line, environment string) string {
	condition, command, hasCondition := strings.Cut(line, ": ")
	if !hasCondition || strings.Contains(condition, " ") {
		return line
	}
	for factor := range strings.FieldsFuncSeq(condition, func(r rune) bool { return strings.ContainsRune(",-{}", r) }) {
		name, negated := strings.CutPrefix(factor, "!")
		if word.In(name, strings.ReplaceAll(environment, "-", " ")) != negated {
			return command
		}
	}
	return ""
}

package tasks

import (
	"cmp"
	"os"
	"strings"

	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// What the runners share whose tasks are the entries of one table.

// reader makes a task of a table's entry. The process is in the folder of its file.
type reader func(p trace.Process, entry *node, c call) task

// runEntry traces the task that words name, and reports whether there is one. Of the
// tables, the first that has the name counts.
func runEntry(p trace.Process, words []string, read reader, tables ...document) bool {
	r := runner{passesEnvironment: true}
	r.find = func(_ trace.Process, c call) []definition {
		for _, table := range tables {
			if entry := table.get(c.name); entry != nil {
				readEntry := func(p trace.Process, _ *trace.Ways) task { return read(p.In(table.dir()), entry, c) }
				return []definition{{table.path, c.name, readEntry}}
			}
		}
		return nil
	}
	return r.run(p, callOf(words))
}

// pyproject is a tool's table in the nearest pyproject.toml.
func pyproject(p trace.Process, tool string) document {
	return nearest(p, "pyproject.toml").at("tool", tool)
}

// withEnv sets a table's variables, in whose values ${NAME} stands for another.
func withEnv(p trace.Process, table *node) trace.Process {
	inOrderOfUse(p, table, func(name string, value *node) {
		if _, isSet := p.LookupEnv(name); value.isText() || !isSet && value.get("default") != nil {
			p = p.WithEnv(name, expandEnv(p, value.orField("default").text()))
		}
	})
	return p
}

func expandEnv(p trace.Process, text string) string {
	expanded := os.Expand(text, func(name string) string {
		value := p.Getenv(name)
		p.Spend(len(value) / trace.BytesPerWork)
		return value
	})
	return expanded
}

// inFolder moves to the folder that a task names, if it names one.
func inFolder(p trace.Process, dir *node) trace.Process {
	return p.In(cmp.Or(withHome(p, expandEnv(p, dir.text())), "."))
}

// commandStep is a command that is written as a line, or as a list of words.
func commandStep(command *node, args []string) step {
	if command.isList() {
		return step{words: command.texts(), args: args}
	}
	return step{code: command.text(), args: args}
}

// pythonStep calls a function that is named as "module:function", or runs a module.
func pythonStep(reference string, args []string) step {
	module, function, hasFunction := strings.Cut(reference, ":")
	if !hasFunction {
		return step{words: []string{"python", "-m", module}, args: args}
	}
	if !strings.Contains(function, "(") {
		function += "()"
	}
	code := "import " + module + "\n" + module + "." + function
	return step{code: code, interpreter: []string{"python", "-c"}, args: args}
}

// taskOrCommand is a line that calls another task if it starts with the name of one.
func taskOrCommand(line string, args []string, tables ...document) step {
	c := callOf(append(splitWords(line), args...))
	for _, table := range tables {
		if table.get(c.name) != nil {
			return step{call: &c}
		}
	}
	return step{code: line, args: args}
}

// withHooks adds the tasks pre_NAME and post_NAME, which need not exist.
func (t task) withHooks(name string) task {
	t.before = append(t.before, call{name: "pre_" + name})
	t.after = append(t.after, call{name: "post_" + name})
	return t
}

// fillFields replaces each {name} or {name:default} that field knows. Others stay as
// they are, since a shell has braces too.
func fillFields(p trace.Process, text string, field func(name, rest string) (string, bool)) string {
	var out strings.Builder
	for {
		end := strings.IndexByte(text, '}') + 1
		if end == 0 {
			return out.String() + text
		}
		piece := text[:end]
		if start := strings.LastIndexByte(piece, '{'); start >= 0 && !strings.HasSuffix(piece[:start], "$") {
			name, rest, _ := strings.Cut(piece[start+1:end-1], ":")
			if value, isField := field(name, rest); isField {
				piece = piece[:start] + value
			}
		}
		p.Spend(1 + len(piece)/trace.BytesPerWork)
		out.WriteString(piece)
		text = text[end:]
	}
}

// argumentsOr is the arguments as a shell reads them, or the fallback if there are none.
func argumentsOr(args []string, fallback string) string { return cmp.Or(word.Quote(args...), fallback) }

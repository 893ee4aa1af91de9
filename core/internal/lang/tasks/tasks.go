// Package tasks works out which commands a task runner would start, for the runners
// whose tasks are data in a TOML or YAML file: mise, Task, cargo-make, pixi and the
// Python tools that keep theirs in pyproject.toml.
//
// They differ in their notation and hardly at all in their behaviour. A task has a
// folder, an environment, tasks that it depends on and a list of steps. So each
// runner has a file here that only finds definitions and reads them into a [task],
// and [runner] follows them all in the same way.
//
// Only the tasks that a command leads to are read beyond their names. As in a
// makefile, what is not known becomes a hole, and no task counts as up to date.
package tasks

import (
	"path"
	"slices"
	"strings"

	"safety-net/core/internal/lang/shell"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// call asks for a task by its name.
type call struct {
	name string
	args []string
	// settings are NAME=value words, which the runner makes variables of.
	settings []string
}

// callOf is the call that a list of words spells: the name, and then the arguments.
func callOf(words []string) call {
	if len(words) == 0 {
		return call{}
	}
	return call{name: words[0], args: words[1:]}
}

// definition is a task as it stands in its file.
type definition struct {
	file, name string
	// read fills in the task's templates, which may run commands. A template that
	// tests an unknown value takes its branches in turn, as ways chooses.
	read func(p trace.Process, ways *trace.Ways) task
}

// task is a definition that is ready to run.
type task struct {
	p             trace.Process // in the task's folder, with its environment
	before, after []call
	steps         []step
}

// step is one thing that a task does. One of call, words and code is set.
type step struct {
	call  *call
	words []string // a command that no shell reads
	code  string
	// interpreter is the command that code is appended to, such as "node -e". Without
	// one, code is for the program in its "#!" line, or else for a POSIX shell.
	interpreter []string
	args        []string // those of the command line, which follow the words or the code
}

// runner follows the calls of one command line.
type runner struct {
	// find lists the definitions that a call means. A pattern may mean several.
	find func(p trace.Process, c call) []definition
	// exitsOnError is set when the runner starts its shell with -e.
	exitsOnError bool
	// passesEnvironment is set when a task that a step calls inherits the caller's variables.
	passesEnvironment bool
	// skipsDependencies is set when the command line asks for the named tasks alone.
	skipsDependencies bool

	done map[string]bool
}

// run traces a call, and reports whether there is such a task. Each task is traced
// once for the same arguments, which also ends a cycle.
func (r *runner) run(p trace.Process, c call) bool {
	defer p.Descend().End()
	if r.done == nil {
		r.done = map[string]bool{}
	}
	found := r.find(p, c)
	for _, d := range found {
		key := word.Quote(slices.Concat([]string{d.file, d.name}, c.args, c.settings)...)
		p.Spend(len(key) / trace.BytesPerWork)
		if !r.done[key] {
			r.done[key] = true
			p.FromRecipe(d.file, d.name, 0, func(p trace.Process) {
				trace.EachWay(func(ways *trace.Ways) { r.follow(p, d.read(p, ways)) })
			})
		}
	}
	return len(found) > 0
}

// follow traces one task. Its dependencies start from the process that it started from,
// since they share neither its folder nor its variables.
func (r *runner) follow(p trace.Process, t task) {
	r.runDependencies(p, t.before)
	for _, s := range t.steps {
		switch {
		case s.call == nil:
			r.perform(t.p, s)
		case r.passesEnvironment:
			r.run(t.p, *s.call)
		default:
			r.run(p, *s.call)
		}
	}
	r.runDependencies(p, t.after)
}

func (r *runner) runDependencies(p trace.Process, calls []call) {
	if r.skipsDependencies {
		return
	}
	for _, c := range calls {
		r.run(p, c)
	}
}

func (r *runner) perform(p trace.Process, s step) {
	withArgs := strings.TrimSpace(strings.TrimSpace(s.code) + " " + word.Quote(s.args...))
	switch {
	case len(s.words) > 0:
		words := slices.Concat(s.words, s.args)
		p.WrittenAs(word.Quote(words...)).Run(words...)
	case strings.HasPrefix(withArgs, "#!"):
		runScript(p, strings.TrimSpace(s.code), s.args)
	case slices.ContainsFunc(s.interpreter, isShell):
		p.Run(slices.Concat(s.interpreter, []string{withArgs})...)
	case len(s.interpreter) > 0:
		p.Run(slices.Concat(s.interpreter, []string{s.code}, s.args)...)
	default:
		shell.Options{ExitOnError: r.exitsOnError}.Trace(p, withArgs)
	}
}

// runScript hands code to the interpreter that its first line names.
func runScript(p trace.Process, code string, args []string) {
	line, _, _ := strings.Cut(code[len("#!"):], "\n")
	interpreter := strings.Fields(line)
	if slices.ContainsFunc(interpreter, isShell) {
		p.Run(slices.Concat(interpreter, []string{"-c", code, "sh"}, args)...)
	} else if len(interpreter) > 0 {
		p.WithInput(code).Run(slices.Concat(interpreter, []string{"-"}, args)...)
	}
}

func isShell(program string) bool { return word.In(path.Base(program), "sh bash zsh dash ksh fish") }

// withSettings gives a process the variables in NAME=value words.
func withSettings(p trace.Process, settings []string) trace.Process {
	for _, setting := range settings {
		name, text, _ := strings.Cut(setting, "=")
		p = p.WithEnv(name, text)
	}
	return p
}

// outputOf is what shell code prints, as a substitution yields it.
func outputOf(p trace.Process, code string) string {
	output := p.FillIn(p.Capture(func(p trace.Process) { p.Shell(code) }))
	if output == "" {
		return word.Output // A model's silence does not prove the program's.
	}
	return strings.TrimSpace(output)
}

// splitWords cuts a command into words at the spaces that are not in quotes.
func splitWords(text string) []string {
	var words []string
	for _, quoted := range splitOutside(strings.Join(strings.Fields(text), " "), " ") {
		if quoted != "" {
			words = append(words, unquoted(quoted))
		}
	}
	return words
}

// splitOutside cuts text at each separator that is in neither quotes nor brackets.
func splitOutside(text, separator string) []string {
	var parts []string
	var quote byte
	from, depth := 0, 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'' || c == '`':
			quote = c
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		case depth == 0 && i >= from && strings.HasPrefix(text[i:], separator):
			parts = append(parts, text[from:i])
			from = i + len(separator)
		}
	}
	return append(parts, text[from:])
}

func unquoted(text string) string {
	if len(text) >= 2 && strings.ContainsAny(text[:1], "\"'`") && text[len(text)-1] == text[0] {
		return text[1 : len(text)-1]
	}
	return text
}

package program

import (
	"path"
	"slices"
	"strings"

	"safety-net/core/internal/lang/script"
	"safety-net/core/internal/option"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

const (
	rakeOptions = "-f|--rakefile= -C|--directory= -I|--libdir= -r|--require= -R|--rakelib|--rakelibdir= " +
		"-E|--execute-continue= -j|--jobs? -T|--tasks? -D|--describe? -W|--where? -t|--trace?"
	// railsCommands are those whose operands are no tasks.
	railsCommands = "new generate g destroy d server s console c runner r dbconsole db test t routes plugin"
)

// rakeTasks traces the project's own tasks that rake or rails is asked for.
func (c command) rakeTasks(name string, args []string) {
	c.parsed = option.Parse(args, rakeOptions, 0)
	if c.Has("-T -D -W -P --prereqs -n --dry-run -h --help -V --version") ||
		name == "rails" && word.In(c.Operand(0), railsCommands) {
		return
	}
	p := c.movedBy("-C")
	var tasks []string
	for _, operand := range c.Operands {
		task, _, _ := strings.Cut(operand, "[") // Its arguments stay unknown.
		if variable, value, isSetting := strings.Cut(task, "="); isSetting {
			p = p.WithEnv(variable, value)
		} else {
			tasks = append(tasks, task)
		}
	}
	if len(tasks) == 0 && name == "rake" {
		tasks = []string{"default"}
	}
	p, files := rakeFiles(p, c.Value("-f"))
	for _, task := range tasks {
		for _, file := range files {
			traceRakeTask(p, file, task)
		}
	}
}

// rakeFiles finds the Rakefile and the usual files beside it. Tasks run in its folder.
func rakeFiles(p trace.Process, given string) (trace.Process, []string) {
	if given != "" {
		return p, []string{given}
	}
	for folder := range p.FoldersUpwards() {
		there, names := p.In(folder), []string{"Rakefile", "rakefile", "Rakefile.rb", "rakefile.rb"}
		if at := slices.IndexFunc(names, there.Exists); at >= 0 {
			files := []string{names[at]}
			for _, pattern := range []string{"rakelib/*.rake", "tasks/*.rake", "lib/tasks/*.rake", "lib/tasks/*/*.rake"} {
				files = append(files, there.GlobWith(pattern, trace.GlobOptions{})...)
			}
			return there, files
		}
	}
	return p, nil
}

// traceRakeTask passes over a file that cannot declare the task, since it lacks its name.
func traceRakeTask(p trace.Process, file, task string) {
	text, _ := p.Peek(file)
	p.Spend(len(text) / 1024)
	if task == "" || !strings.Contains(text, path.Base(strings.ReplaceAll(task, ":", "/"))) {
		return
	}
	p.TraceFile(file, func(p trace.Process, code string) {
		program := programIn(script.Ruby, nil)
		program.Code, program.File, program.Task = code, file, task
		script.Run(p, program)
	})
}

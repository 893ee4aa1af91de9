package program

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/core/host/paths"
	"safety-net/core/internal/lang/tasks"
	"safety-net/core/internal/option"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// taskRunners run the tasks that a project's files define. The models here read the
// command line, and package tasks reads the files.
var taskRunners = []model{
	{"mise rtx", miseOptions, leading, mise},
	{"pdm rye pipenv hatch pixi", projectOptions, leading, projectScript},
}

// taskReaders are not whole models. They trace a program's tasks, and its words are then
// judged as those of any other program are, so that `task db:reset` counts by its name too.
var taskReaders = []model{
	{"task go-task", "-d|--dir= -t|--taskfile= -o|--output= -C|--concurrency= -I|--interval= --sort=", 0, goTask},
	{"poe poethepoet", "-C|--directory|--root= -e|--executor= -X|--executor-opt=", leading, poe},
	{"cargo makers cargo-make", cargoMakeOptions, leading, cargoMake},
	{"turbo lerna", "-F|--filter|--scope= --ignore= --cwd= --concurrency= --cache-dir= --output-logs= --log-order= --ui=",
		0, runInPackages},
	{"rake", "", leading, func(c command) { c.rakeTasks(c.Name, c.Args) }},
	{"tox", "-e= -c|--conf= -x|--override= -m= -f= --workdir=", 0, tox},
	{"vercel vc netlify ntl eas firebase pulumi esc sst", "-P|--project= --cwd=", leading, runWithHostedSettings},
	{"nx", "-t|--target|--targets= -p|--projects= -c|--configuration= --exclude= --base= --head=", 0, nx},
}

const (
	miseOptions = "-C|--cd= -E|--env|--profile= -j|--jobs= -o|--output= -s|--shell= -t|--tool= --timeout= " +
		"--log-level= -n|--dry-run"
	// miseCommands are mise's own, which a task of the same name does not replace.
	miseCommands = "activate alias backends bin-paths cache completion config cfg current deactivate doctor dr en env e " +
		"exec x fmt generate g implode install i install-into latest link ln lock ls list ls-remote mcp outdated " +
		"plugins p prune registry reshim search self-update set settings shell sh sync tasks t task tool trust " +
		"uninstall unset unuse rm upgrade up use u version v where which help"
	projectOptions   = "-p|--project= --pyproject= -m|--manifest-path= -e|--env|--environment= --venv= -k|--skip="
	cargoMakeOptions = "--makefile= -t|--task= -p|--profile= --cwd= -e|--env= --env-file= -l|--loglevel="
)

func runTasks(inv *trace.Invocation, name string) {
	for _, m := range taskReaders {
		if word.In(name, m.names) {
			m.run(command{inv, option.Parse(inv.Args, m.spec, m.style)})
		}
	}
}

// readOn takes the options that follow a subcommand, and drops the subcommand.
func (c *command) readOn(spec string) {
	after := option.Parse(c.From(1), spec, leading)
	c.Options, c.Operands = append(c.Options, after.Options...), after.Operands
}

// movedBy is the process in the folder that one of the options names, if one does.
func (c command) movedBy(options string) trace.Process { return c.In(cmp.Or(c.Value(options), ".")) }

func mise(c command) {
	if word.In(c.Operand(0), "tasks task t") && word.In(c.Operand(1), "run r") {
		c.Operands = c.From(1)
	}
	if word.In(c.Operand(0), miseCommands) || len(c.Operands) == 0 {
		c.Process = c.movedBy("-C")
		runAfterDashes(c)
		return
	}
	if word.In(c.Operand(0), "run r watch w") {
		c.readOn(miseOptions)
	}
	if !c.Has("-n -h --help") {
		environments, _ := c.LookupEnv("MISE_ENV")
		environments = cmp.Or(strings.Join(c.Values("-E"), ","), environments)
		run := tasks.Mise{Words: c.Operands, SkipsDependencies: c.Has("--skip-deps")}
		run.Environments = commaList(environments)
		run.Run(c.movedBy("-C"))
	}
	printUnknown(c.Invocation)
}

// goTask models Task. Taskipy's program has the same name, and so has Taskwarrior's.
func goTask(c command) {
	if c.Has("-n --dry -l --list -a --list-all --summary --status -h --help --version -i --init") {
		return
	}
	run := tasks.Task{File: c.Value("-t"), Words: c.Operands, Cwd: c.Dir()}
	if c.Dashes >= 0 {
		run.Words, run.Args = c.Operands[:c.Dashes], c.Operands[c.Dashes:]
	}
	p := c.movedBy("-d")
	if c.Has("-g --global") {
		p = p.In(p.Home())
	}
	run.Run(p)
	tasks.Taskipy(c.Process, c.Args)
}

func poe(c command) {
	if !c.Has("-d --dry-run -h --help") {
		tasks.Poe(c.movedBy("-C"), c.Operands)
	}
}

// projectScript models the project managers whose "run" takes one of the project's
// scripts, or else any command.
func projectScript(c command) {
	if c.Name == "hatch" && c.Operand(0) == "env" && c.Operand(1) == "run" {
		c.Operands = c.From(1)
	}
	if !word.In(c.Operand(0), "run exec r") {
		if c.Name == "pdm" { // A script's name is a command of its own.
			tasks.PDM(c.movedBy("-p"), c.Operands)
		}
		c.service()
		return
	}
	c.readOn(projectOptions + " -s|--spec= -w|--with=")
	project := cmp.Or(c.Value("-p --pyproject -m"), ".")
	if strings.HasSuffix(project, ".toml") {
		project = paths.Dir(c.Resolve(project))
	}
	if c.Has("-n --dry-run -l --list") || c.runProjectScript(c.In(project)) {
		printUnknown(c.Invocation)
		return
	}
	c.Run(c.Operands...)
}

func (c *command) runProjectScript(p trace.Process) bool {
	switch c.Name {
	case "pdm":
		return tasks.PDM(p, c.Operands)
	case "rye":
		return tasks.Rye(p, c.Operands)
	case "pipenv":
		return tasks.Pipenv(p, c.Operands)
	case "pixi":
		return tasks.Pixi(p, c.Value("-e"), c.Operands)
	}
	// Hatch takes "+py=3.12" to pick from a matrix, and "ENVIRONMENT:" before the script.
	for strings.HasPrefix(c.Operand(0), "+") {
		c.Operands = c.From(1)
	}
	environment, _ := c.LookupEnv("HATCH_ENV")
	environment = cmp.Or(c.Value("-e"), environment)
	if before, script, hasEnvironment := strings.Cut(c.Operand(0), ":"); hasEnvironment {
		environment, c.Operands = before, append([]string{script}, c.From(1)...)
	}
	return tasks.Hatch(p, cmp.Or(environment, "default"), c.Operands)
}

func tox(c command) {
	var args []string
	if c.Dashes >= 0 {
		c.Operands, args = c.Operands[:c.Dashes], c.Operands[c.Dashes:]
	}
	runs := len(c.Operands) == 0 || word.In(c.Operand(0), "run r run-parallel p")
	if !runs || c.Has("-l -a -n --notest --showconfig -h --help --version") {
		return
	}
	environments, _ := c.LookupEnv("TOXENV")
	tasks.Tox(c.Process, commaList(cmp.Or(strings.Join(c.Values("-e"), ","), environments)), args)
}

func commaList(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' })
}

func cargoMake(c command) {
	if c.Operand(0) == "make" {
		c.readOn(cargoMakeOptions)
	} else if c.Name == "cargo" {
		return
	}
	p := c.movedBy("--cwd")
	for _, setting := range c.Values("-e") {
		name, value, _ := strings.Cut(setting, "=")
		p = p.WithEnv(name, value)
	}
	words := slices.Concat(c.Values("-t"), c.Operands)
	if len(words) == 0 {
		words = []string{"default"}
	}
	if !c.Has("--print-steps --list-all-steps -h --help") {
		tasks.CargoMake(p, cmp.Or(c.Value("--makefile"), "Makefile.toml"), words)
	}
}

// packagesOf lists a monorepo's packages that the filters select, or all of them.
func packagesOf(p trace.Process, filters []string) []manifest {
	_, byPnpm := nearestManifest(p, "pnpm-workspace.yaml", "")
	return packageSelection{filters: filters, all: true, byPnpm: byPnpm}.manifests(p)
}

// runInPackages models Turborepo and Lerna, which run a script in each package that has it.
func runInPackages(c command) {
	names, args := c.Operands, []string(nil)
	if c.Dashes >= 0 {
		names, args = c.Operands[:c.Dashes], c.Operands[c.Dashes:]
	}
	isRun := c.Operand(0) == "run" || c.Name == "turbo" && !word.In(c.Operand(0), "prune ls query gen login link daemon")
	if !isRun || len(names) == 0 || c.Has("--dry --dry-run --graph -h --help") {
		return
	}
	p, filters := c.movedBy("--cwd"), c.Values("-F")
	for _, ignored := range c.Values("--ignore") {
		filters = append(filters, "!"+ignored)
	}
	names = slices.Clone(withoutFirst(names, "run watch"))
	packages := packagesOf(p, filters)
	pipeline, _ := nearestManifest(p, "turbo.json", "tasks")
	for i := 0; i < len(names); i++ {
		p.Spend(len(names))
		for _, dependency := range pipeline.script(names[i]).Get("dependsOn").Array() {
			if name := strings.TrimPrefix(dependency.Str, "^"); !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
		selected, script := packages, names[i]
		if owner, name, hasOwner := strings.Cut(script, "#"); hasOwner && owner == "//" {
			selected, script = packageSelection{}.manifests(p), name
		} else if hasOwner {
			selected, script = packagesOf(p, []string{owner}), name
		}
		for _, m := range selected {
			m.runWithHooks(p, script, args)
		}
	}
}

// nx runs a target of some projects: a script of their package.json, or the commands
// in their project.json.
func nx(c command) {
	split := func(options string) []string { return commaList(strings.Join(c.Values(options), ",")) }
	targets, projects := []string{c.Operand(0)}, []string{c.Operand(1)}
	switch project, target, _ := strings.Cut(c.Operand(1), ":"); {
	case c.Has("--dry-run --graph -h --help"):
		return
	case word.In(c.Operand(0), "run-many affected"):
		targets, projects = append(split("-t"), c.From(1)...), split("-p")
	case c.Operand(0) == "run":
		targets, projects = []string{target}, []string{project}
	case len(c.Operands) != 2 || word.In(c.Operand(0), "g generate add show migrate list"):
		return
	}
	for _, m := range packagesOf(c.Process, projects) {
		for _, target := range targets {
			m.runWithHooks(c.Process, target, nil)
		}
	}
	if settings, isWorkspace := nearestManifest(c.Process, "nx.json", ""); isWorkspace {
		runNxProjects(c.In(paths.Dir(settings.path)), projects, targets)
	}
}

func runNxProjects(root trace.Process, projects, targets []string) {
	for _, folder := range findFolders(root, root.Dir(), "**") {
		m, _ := readManifest(root, paths.Child(folder, "project.json"), "targets")
		name := word.Literal(gjson.Get(m.text, "name").Str)
		isSelected := slices.ContainsFunc(projects, func(pattern string) bool { return root.Matches(pattern, name) })
		if len(projects) > 0 && !isSelected {
			continue
		}
		fill := strings.NewReplacer("{projectRoot}", folder, "{workspaceRoot}", root.Dir(), "{projectName}", name)
		for _, target := range targets {
			definition := m.script(target)
			commands := append(definition.Get("options.commands").Array(), definition, definition.Get("options"))
			for _, command := range commands {
				if command.IsObject() {
					command = command.Get("command")
				}
				code := fill.Replace(word.Literal(command.Str))
				if code != "" {
					p := root.In(cmp.Or(fill.Replace(definition.Get("options.cwd").Str), "."))
					p.FromRecipe(m.path, target, len(code), func(p trace.Process) { p.Shell(code) })
				}
			}
		}
	}
}

package program

import (
	"path"
	"slices"
	"strings"

	"safety-net/core/host/paths"
	"safety-net/core/internal/lang/makefile"
	"safety-net/core/internal/option"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// buildTools run commands that a project's files name.
var buildTools = []model{
	{"npm pnpm yarn", "", leading, packageManager},
	{"npm-run-all npm-run-all2 run-s run-p", "", 0, runAll},
	{"composer", "", 0, composer},
	{"make gmake", "-C|--directory= -f|--file|--makefile= -I= -o= -W= -j|--jobs? -l? " +
		"-n|--dry-run|--just-print|--recon -q|--question -t|--touch", 0, runMake},
	{"just", "-f|--justfile= -d|--working-directory= -n|--dry-run -l|--list -s|--show=", leading, just},
	{"go", "-C=", leading, goTool},
}

// firstFile reads the first of the files that exists.
func firstFile(p trace.Process, names ...string) (name, text string, ok bool) {
	for _, name := range names {
		if text, ok := p.Peek(name); ok {
			return name, text, true
		}
	}
	return "", "", false
}

func runMake(c command) {
	p := c.Process
	for _, folder := range c.Values("-C") {
		p = p.In(folder)
	}
	names := c.Values("-f")
	if len(names) == 0 {
		names = []string{"GNUmakefile", "makefile", "Makefile"}
	} else if names[0] == "-" {
		names[0] = "/dev/stdin"
	}
	name, text, ok := firstFile(p, names...)
	if !ok || c.Has("--help --version -v -h") {
		printUnknown(c.Invocation)
		return
	}
	var overrides, goals []string
	for _, operand := range c.Operands {
		if strings.Contains(operand, "=") {
			overrides = append(overrides, operand)
		} else if atoi(operand, 0) == 0 { // A number belongs to -j.
			goals = append(goals, operand)
		}
	}
	p.FromRecipe(p.Resolve(name), strings.Join(goals, " "), len(text), func(p trace.Process) {
		file := makefile.Read(p, name, text, overrides, goals) // Even a dry run expands $(shell).
		if !c.Has("-n -q -t") {
			file.Make(goals)
		}
	})
}

// just traces a recipe of a justfile.
func just(c command) {
	name, text, ok := firstFile(c.Process, c.Values("-f")...)
	for dir := range c.FoldersUpwards() {
		if ok {
			break
		}
		name, text, ok = firstFile(c.In(dir), "justfile", "Justfile", ".justfile")
		name = paths.Child(dir, name)
	}
	if !ok || c.Has("-n -l -s --summary --help") {
		printUnknown(c.Invocation)
		return
	}
	file := c.Resolve(name)
	c.In(paths.Dir(file)).FromRecipe(file, c.Operand(0), len(text), func(p trace.Process) {
		makefile.Just(p, name, text, c.Operands)
	})
}

func goTool(c command) {
	flags := option.Parse(c.From(1), "-mod=", option.Unbundled)
	mayWrite := flags.Has("-w -u -fix -vettool -toolexec") || flags.Value("-mod") == "mod"
	if word.In(c.Operand(0), "version env list doc vet help") && !mayWrite {
		c.NoOtherEffects()
	}
	if c.Operand(0) == "test" {
		runsTests(c.Process, c.Name)
	}
	// A package is not read, but it may be a tool that is known by its name.
	if word.In(c.Operand(0), "run tool") {
		const options = "-C= -tags= -ldflags= -gcflags= -mod= -modfile= -exec="
		run := option.Parse(c.From(1), options, leading|option.Unbundled)
		pkg, _, _ := strings.Cut(run.Operand(0), "@")
		if name := path.Base(pkg); word.In(name, "safety-net task") || !strings.HasPrefix(pkg, ".") && hasOperations(name) {
			c.Run(slices.Concat([]string{name}, run.From(1))...)
		}
	}
	opaque(c.Invocation)
}

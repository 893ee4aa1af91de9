package program

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/core/host/paths"
	"safety-net/core/internal/option"
	"safety-net/core/internal/trace"
	"safety-net/core/support/jsonfile"
	"safety-net/core/support/word"
)

// The package managers' options. In npm -w names a workspace, and in pnpm it is a flag.
const (
	packageOptions = "-C|--prefix|--dir|--cwd= -r|--recursive|--workspaces|--ws --registry= --loglevel= --tag= "
	npmOptions     = packageOptions + "-w|--workspace="
	pnpmOptions    = packageOptions + "-F|--filter|--filter-prod= -w|--workspace-root " +
		"--workspace-concurrency= --reporter="
)

// manifest is a file of named scripts, such as package.json.
type manifest struct {
	path    string
	text    string
	scripts gjson.Result
}

// readManifest reads a file whose scripts lie under the given key.
func readManifest(p trace.Process, file, key string) (manifest, bool) {
	text, ok := p.Peek(file)
	if !ok {
		return manifest{}, false
	}
	if plain, err := jsonfile.Plain(text); err == nil { // Bun and Deno allow comments.
		text = plain
	}
	return manifest{file, text, gjson.Get(text, key)}, true
}

// nearestManifest looks for a file in the working folder and those above it.
func nearestManifest(p trace.Process, name, key string) (manifest, bool) {
	for dir := range p.FoldersUpwards() {
		if m, ok := readManifest(p, paths.Child(dir, name), key); ok {
			return m, true
		}
	}
	return manifest{}, false
}

func (m manifest) script(name string) gjson.Result { return m.scripts.Get(gjson.Escape(name)) }

// run traces a script, which may be one command or a list of them.
func (m manifest) run(p trace.Process, name string, args []string) {
	script := m.script(name)
	if script.IsObject() {
		script = script.Get("command")
	}
	for _, code := range script.Array() {
		p.In(paths.Dir(m.path)).FromRecipe(m.path, name, len(code.Str), func(p trace.Process) {
			p.Shell(strings.TrimSpace(word.Literal(code.Str) + " " + word.Quote(args...)))
		})
	}
}

// runWithHooks also runs the scripts that npm runs before and after the named one.
func (m manifest) runWithHooks(p trace.Process, name string, args []string) {
	m.run(p, "pre"+name, nil)
	m.run(p, name, args)
	m.run(p, "post"+name, nil)
}

// packageManager models npm, pnpm, yarn and bun.
func packageManager(c command) {
	var selection packageSelection
	c.parsed, selection = parsePackageCommand(c.Name, c.Args)
	if c.Has("-C") {
		c.Process = c.In(c.Value("-C"))
	}
	if word.In(c.Operand(0), "exec x dlx") {
		c.execInPackages(selection)
		return
	}
	defer printUnknown(c.Invocation)
	if word.In(c.Operand(0), "create init innit") && c.Operand(1) != "" {
		c.Run(append([]string{initializer(c.Operand(1))}, withoutFirst(c.From(2), "--")...)...)
	}
	matchOperations(c.Invocation, c.Name)
	if c.Has("--help -h --version -v") {
		return
	}
	for _, m := range selection.manifests(c.Process) {
		c.packageAction(m)
	}
}

// parsePackageCommand reads a package manager's arguments. The action is the first
// operand of the result, whatever words came before it to select packages.
func parsePackageCommand(name string, args []string) (option.Args, packageSelection) {
	if name == "npm" { // Its options may come anywhere.
		parsed := option.Parse(args, npmOptions, 0)
		return parsed, packageSelection{
			filters: parsed.Values("--workspace"), all: parsed.Has("-r"), root: parsed.Has("--include-workspace-root"),
		}
	}
	parsed := option.Parse(args, pnpmOptions, leading)
	// readOn goes past some operands, and reads the options that follow them.
	readOn := func(skipped int, spec string) {
		after := option.Parse(parsed.From(skipped), spec, leading)
		parsed.Options, parsed.Operands = append(parsed.Options, after.Options...), after.Operands
	}
	selection := packageSelection{byPnpm: name == "pnpm"}
	switch first := parsed.Operand(0); {
	case first == "workspace":
		selection.filters = []string{parsed.Operand(1)}
		readOn(2, pnpmOptions)
	case first == "workspaces" && parsed.Operand(1) == "foreach":
		readOn(2, "-j|--jobs= --from= --include= --exclude=")
		selection.all = true
	case first == "workspaces" && parsed.Operand(1) == "run", name == "pnpm" && word.In(first, "recursive multi m"):
		readOn(1, pnpmOptions)
		selection.all = true
	}
	if parsed.Operand(0) == "run" {
		readOn(1, pnpmOptions)
		parsed.Operands = append([]string{"run"}, parsed.Operands...)
	}
	selection.filters = append(selection.filters, parsed.Values("--filter")...)
	selection.all = selection.all || parsed.Has("-r")
	selection.root = parsed.Has("--workspace-root --include-workspace-root")
	return parsed, selection
}

// execInPackages runs a program in the folder of each selected package, or else where it is.
func (c command) execInPackages(selection packageSelection) {
	args := option.Parse(c.Args[slices.Index(c.Args, c.Operand(0))+1:], packageRunnerOptions, leading)
	if !selection.isGiven() {
		runPackage(c, args)
		return
	}
	start := c.Process
	for _, m := range selection.manifests(start) {
		if m.path != "" {
			c.Process = start.In(paths.Dir(m.path))
		}
		runPackage(c, args)
	}
}

// packageAction traces the scripts that the action runs in one package.
func (c command) packageAction(m manifest) {
	action, args := c.Operand(0), withoutFirst(c.From(1), "--")
	explicit := word.In(action, "run run-script rum urn")
	if explicit {
		action, args = c.Operand(1), withoutFirst(c.From(2), "--")
	}
	lifecycle := func(names string) {
		for name := range strings.FieldsSeq(names) {
			if !c.Has("--ignore-scripts -g --global") {
				m.runWithHooks(c.Process, name, nil)
			}
		}
	}
	// Where there is a script, the test runner that it starts is what counts.
	if word.In(action, "test t") && (c.Name == "bun" && !explicit || !m.script("test").Exists()) {
		runsTests(c.Process, c.Name)
	}
	switch {
	case explicit && m.script(action).Exists():
		m.runWithHooks(c.Process, action, args)
	case word.In(action, "install i ci") && len(c.Operands) == 1, action == "" && c.Name == "yarn":
		lifecycle("install prepare")
	case action == "pack":
		lifecycle("prepare pack")
	case action == "publish":
		lifecycle("prepublishOnly prepare pack publish")
	case c.Name == "npm" && word.In(action, "t tst"):
		m.runWithHooks(c.Process, "test", args)
	case c.Name == "bun" && word.In(action, "test build"): // These are built in, and run no script.
	case c.Name == "npm" && !word.In(action, "test start stop restart"):
		if word.In(action, "ls list view info outdated whoami why explain search root prefix") {
			c.NoOtherEffects()
		}
	case m.script(action).Exists():
		m.runWithHooks(c.Process, action, args)
	case c.Name != "npm" && action != "" && !word.In(action, "add remove rm install link unlink patch env init"):
		c.Run(slices.Concat([]string{action}, args)...) // It is a program from node_modules.
	}
}

// runAll models npm-run-all, whose operands are patterns of script names.
func runAll(c command) {
	m, _ := nearestManifest(c.Process, "package.json", "scripts")
	for _, operand := range c.Operands {
		pattern, _, _ := strings.Cut(operand, " ")
		m.scripts.ForEach(func(name, _ gjson.Result) bool {
			if c.Matches(pattern, name.Str) {
				m.runWithHooks(c.Process, name.Str, nil)
			}
			return true
		})
	}
}

// denoTask traces `deno task`, given the arguments that follow those words.
func denoTask(p trace.Process, args []string) {
	parsed := option.Parse(args, "-c|--config= --cwd=", 0)
	for _, place := range [][2]string{{"deno.json", "tasks"}, {"deno.jsonc", "tasks"}, {"package.json", "scripts"}} {
		if m, _ := nearestManifest(p, place[0], place[1]); m.script(parsed.Operand(0)).Exists() {
			m.run(p, parsed.Operand(0), parsed.From(1))
			return
		}
	}
}

func composer(c command) {
	args := withoutFirst(c.Operands, "run run-script")
	if m, ok := nearestManifest(c.Process, "composer.json", "scripts"); ok && len(args) > 0 {
		m.run(c.Process, args[0], args[1:])
	}
	printUnknown(c.Invocation)
}

package program

import (
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/core/host/paths"
	"safety-net/core/internal/option"
	"safety-net/core/internal/trace"
	"safety-net/core/support/jsonfile"
	"safety-net/core/support/word"
)

const packageOptions = "-C|--prefix|--dir|--cwd= -F|--filter|--workspace= -r|--recursive|--workspaces|--ws --registry= --loglevel= --tag="

// manifest is a file of named scripts, such as package.json.
type manifest struct {
	path    string
	text    string
	scripts gjson.Result
}

// nearestManifest looks for a file in the working folder and those above it.
func nearestManifest(p trace.Process, name, key string) (manifest, bool) {
	for dir := p.Resolve("."); paths.IsAbs(dir); dir = paths.Dir(dir) {
		file := paths.Child(dir, name)
		if text, ok := p.Peek(file); ok {
			if plain, err := jsonfile.Plain(text); err == nil { // Bun and Deno allow comments
				text = plain
			}
			return manifest{file, text, gjson.Get(text, key)}, true
		}
		if paths.IsRoot(dir) {
			break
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

func (m manifest) runWithHooks(p trace.Process, name string, args []string) {
	m.run(p, "pre"+name, nil)
	m.run(p, name, args)
	m.run(p, "post"+name, nil)
}

// packageManager models npm, pnpm, yarn and bun.
func packageManager(c command) {
	spec, style := packageOptions, leading
	if c.Name == "npm" { // its options may come anywhere, and -w takes a value
		spec, style = strings.Replace(spec, "-F|", "-w|", 1), 0
	}
	if c.parsed = option.Parse(c.Args, spec, style); c.Operand(0) == "run" && style == leading {
		after := option.Parse(c.From(1), spec, style)
		c.Options, c.Operands = append(c.Options, after.Options...), append([]string{"run"}, after.Operands...)
	}
	if c.Has("-C") {
		c.Process = c.In(c.Value("-C"))
	}
	if c.Operand(0) == "workspace" {
		c.Options, c.Operands = append(c.Options, option.Option{Name: "-F", Value: c.Operand(1)}), c.From(2)
	}
	if word.In(c.Operand(0), "exec x dlx") {
		runPackage(c, option.Parse(c.Args[slices.Index(c.Args, c.Operand(0))+1:], packageRunnerOptions, leading))
		return
	}
	defer printUnknown(c.Invocation)
	if matchOperations(c.Invocation, c.Name); c.Has("--help -h --version -v") {
		return
	}
	root, _ := nearestManifest(c.Process, "package.json", "scripts")
	for _, m := range c.workspaces(root) {
		c.packageAction(m)
	}
}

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
	switch {
	case explicit && m.script(action).Exists():
		m.runWithHooks(c.Process, action, args)
	case word.In(action, "install i ci") && len(c.Operands) == 1, action == "" && c.Name == "yarn":
		lifecycle("install prepare")
	case action == "publish" || action == "pack":
		lifecycle("prepublishOnly prepare pack publish")
	case c.Name == "npm" && word.In(action, "t tst"):
		m.runWithHooks(c.Process, "test", args)
	case c.Name == "npm" && !word.In(action, "test start stop restart"), c.Name == "bun-package" && word.In(action, "test build"):
		if word.In(action, "ls list view info outdated whoami why explain search root prefix") {
			c.NoOtherEffects()
		}
	case m.script(action).Exists():
		m.runWithHooks(c.Process, action, args)
	case c.Name != "npm" && action != "" && !word.In(action, "add remove rm install link unlink patch env init"):
		c.Run(slices.Concat([]string{action}, args)...) // a program from node_modules
	}
}

// workspaces lists the packages that the options select, or else the root one.
func (c command) workspaces(root manifest) []manifest {
	filters := c.Values("-F --workspace")
	if len(filters) == 0 && !c.Has("-r") || root.path == "" {
		return []manifest{root}
	}
	patterns := []string{"packages/*", "apps/*"} // pnpm lists them in YAML, and these are the usual ones
	for _, pattern := range slices.Concat(gjson.Get(root.text, "workspaces").Array(), gjson.Get(root.text, "workspaces.packages").Array()) {
		if pattern.Str != "" && !slices.Contains(patterns, pattern.Str) {
			patterns = append(patterns, word.Literal(pattern.Str))
		}
	}
	var selected []manifest
	top := c.In(paths.Dir(root.path))
	for _, pattern := range patterns {
		for _, file := range top.Glob(pattern+"/package.json", false) {
			text, ok := top.Peek(file)
			if ok && (len(filters) == 0 || slices.ContainsFunc(filters, func(filter string) bool {
				return c.Matches(filter, gjson.Get(text, "name").Str) || path.Clean(filter) == path.Dir(file)
			})) {
				selected = append(selected, manifest{top.Resolve(file), text, gjson.Get(text, "scripts")})
			}
		}
	}
	if len(selected) == 0 {
		return []manifest{{}}
	}
	return selected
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

func denoTask(c command) {
	args := withoutFirst(c.Operands, "task")
	if m, ok := nearestManifest(c.Process, "deno.json", "tasks"); ok && len(args) > 0 {
		m.run(c.Process, args[0], args[1:])
	}
}

func composer(c command) {
	args := withoutFirst(c.Operands, "run run-script")
	if m, ok := nearestManifest(c.Process, "composer.json", "scripts"); ok && len(args) > 0 {
		m.run(c.Process, args[0], args[1:])
	}
	printUnknown(c.Invocation)
}

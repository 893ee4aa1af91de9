package program

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/filter"
	"safety-net/core/internal/lang/script"
	"safety-net/core/internal/option"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

const nodeOptions = "-e|--eval= -p|--print -r|--require|--import|--preload= --loader|--experimental-loader= " +
	"-C|--conditions= --input-type= --env-file|--env-file-if-exists= --title= --run= --cwd= " +
	"--inspect-port= --watch-path= --test-name-pattern= --test-reporter= --disable-warning= " +
	"--tsconfig= -P|--project= -O|--compiler-options= --filter|-F= --config="

var interpreters = []model{
	{"python pypy py pythonw ipython", "", leading, python},
	{"node nodejs tsx ts-node ts-node-esm babel-node vite-node esno zx", nodeOptions, leading, node},
	{"bun", nodeOptions, leading, bun},
	{"deno", "", leading, deno},
	{"ruby jruby", "-e= -r= -I= -C= -E= -F? -i? -x? -W? -K?", leading, ruby},
	{"perl", "-e|-E= -I= -M? -m? -F? -i? -x? -C? -d? -D? -V?", leading, perl},
	{"php", "-r|--run= -R= -B= -E= -f|--file= -d|--define= -c= -S= -t= -z=", leading, php},
	{untracedLanguages, "-e|-E|--eval=", 0, untracedOneLiner},
	{"awk gawk mawk nawk", awkOptions, leading, awk},
}

func programIn(language *script.Language, args []string) script.Program {
	return script.Program{Language: language, Args: withoutFirst(args, "--"), SQL: SQL, Below: matchesBelow}
}

// runInline traces code that the call itself holds.
func (c command) runInline(program script.Program, code ...string) {
	c.Perform(effect.RunInlineCode)
	program.Code = c.FillIn(strings.Join(code, "\n"))
	for literal := range strings.FieldsFuncSeq(program.Code, func(r rune) bool { return r == '"' || r == '\'' }) {
		if looksLikePath(literal) && plainlySecret(literal) {
			c.Use(literal) // strict denies even naming one
		}
	}
	script.Run(c.Process, program)
}

// runOperands traces the script that the first operand names, or else the input.
func (c command) runOperands(language *script.Language) {
	program := programIn(language, c.From(1))
	if name := c.Operand(0); name != "" && name != "-" {
		c.runScript(program, name)
		return
	}
	if !c.HasInput() {
		printUnknown(c.Invocation)
		return
	}
	if file, ok := c.SourceOf(c.Input()); ok {
		c.runScript(program, file)
		return
	}
	c.Perform(effect.RunInlineCode)
	program.Code = c.FillIn(c.Input())
	script.Run(c.WithInput(""), program)
}

func (c command) runScript(program script.Program, name string) {
	c.Use(name)
	if script.IsTestFile(c.Dir(), c.Resolve(name)) && strings.Contains(path.Base(name), "test") {
		runsTests(c.Process, c.Name)
	}
	traced := false
	c.TraceFile(name, func(p trace.Process, code string) {
		traced = true
		if program.Language == script.PHP && word.Fill(code, "") != "" {
			code = "?>" + code
		}
		program.Code, program.File = code, name
		script.Run(p, program)
	})
	if !traced {
		unread := *c.Invocation
		unread.Args = program.Args
		opaque(&unread)
	}
}

func python(c command) {
	const spec = "-c= -m= -W= -X= --check-hash-based-pycs="
	// What follows the value of -c or -m belongs to the program.
	for end := 1; end <= min(len(c.Args), 32); end++ {
		c.parsed = option.Parse(c.Args[:end], spec, leading)
		if len(c.Operands) > 0 || c.Value("-c -m") != "" {
			c.Operands = slices.Concat(c.Operands, c.Args[end:])
			break
		}
	}
	switch {
	case c.Has("-c"):
		program := programIn(script.Python, c.Operands)
		program.PrintsResult = c.Name == "ipython"
		c.runInline(program, c.Value("-c"))
	case c.Has("-m"):
		c.runModule(c.Value("-m"))
	case c.Has("-V --version -h --help"):
		c.prints(word.Output)
	default:
		if name := path.Base(c.Operand(0)); strings.HasSuffix(name, ".py") && hasOperations(name) {
			c.runAs(name, c.From(1))
		}
		c.runOperands(script.Python)
	}
}

func (c command) runModule(module string) {
	if !c.CheckCode(module) {
		return
	}
	base := strings.ReplaceAll(module, ".", "/")
	for _, name := range []string{base + ".py", base + "/__main__.py"} {
		if c.Kind(name) == disk.File {
			c.runAs(path.Base(name), c.Operands)
			c.runScript(programIn(script.Python, c.Operands), name)
			return
		}
	}
	switch module {
	case "json.tool", "json":
		files := option.Parse(c.Operands, "--indent=", 0).Operands
		text := c.DerivedFrom(c.readAll(files[:min(len(files), 1)]))
		if len(files) > 1 {
			c.Write(files[1], text)
		} else {
			c.Print(text + "\n")
		}
	case "py_compile", "compileall", "site", "pydoc", "timeit":
		printUnknown(c.Invocation)
	case "zipfile", "tarfile":
		args := option.Parse(c.Operands, "-e|--extract= -c|--create= --filter= --metadata-encoding=", 0)
		if args.Has("-e") {
			c.unpack(args.Operand(0))
			c.unpackOver(args.Operand(0), args.Value("-e"), 0, nil)
		} else if args.Has("-c") {
			c.Run(append([]string{"tar", "-cf", args.Value("-c")}, args.Operands...)...)
		}
		printUnknown(c.Invocation)
	case "django":
		c.Run(append([]string{"django-admin"}, c.Operands...)...)
	case "pdb", "cProfile", "trace":
		c.Run(append([]string{"python"}, option.Parse(c.Operands, "-o= -s= -c=", leading).Operands...)...)
	default:
		c.Run(append([]string{module}, c.Operands...)...)
	}
}

func node(c command) {
	c.Use(c.Values("--env-file")...)
	c.Process = c.WithSettingsOf(false, c.Values("--env-file")...)
	if c.Has("--test") {
		runsTests(c.Process, c.Name)
	}
	for _, module := range c.Values("-r") {
		c.CheckCode(module)
		if module == "dotenv/config" {
			c.Process = c.WithSettingsOf(false, ".env")
		}
		if strings.HasPrefix(module, ".") {
			c.runScript(programIn(script.JavaScript, nil), module)
		}
	}
	code := c.Values("-e")
	if c.Has("-p") && len(code) == 0 {
		code = []string{c.Value("-p")}
		if code[0] == "" {
			code[0], c.Operands = c.Operand(0), c.From(1)
		}
	}
	if c.Name == "tsx" && c.Operand(0) == "watch" {
		c.Operands = c.From(1)
	}
	switch {
	case len(code) > 0:
		program := programIn(script.JavaScript, c.Operands)
		program.PrintsResult = c.Has("-p")
		c.runInline(program, code...)
	case c.Has("--run"):
		c.Run(append([]string{"npm", "run", c.Value("--run"), "--"}, c.Operands...)...)
	case c.Has("-c --check -v --version -h --help --test"):
		printUnknown(c.Invocation)
	default:
		if name := c.Operand(0); name != "" && path.Ext(name) == "" && c.Kind(name+".js") == disk.File {
			c.Operands = append([]string{name + ".js"}, c.From(1)...)
		}
		if c.Operand(0) == "ace" || c.Operand(0) == "ace.js" {
			c.runAs("ace", c.From(1))
		}
		c.runOperands(script.JavaScript)
	}
}

func isJavaScript(name string) bool {
	return name == "-" || word.In(path.Ext(name), ".js .mjs .cjs .jsx .ts .mts .cts .tsx")
}

func bun(c command) {
	if c.Operand(0) == "run" {
		if run := option.Parse(c.From(1), nodeOptions, leading); isJavaScript(run.Operand(0)) {
			c.Options, c.Operands = append(c.Options, run.Options...), run.Operands
		}
	}
	if !c.Has("-e -p") && len(c.Operands) > 0 && !isJavaScript(c.Operand(0)) {
		packageManager(c)
		return
	}
	if c.Has("--cwd") {
		c.Process = c.In(c.Value("--cwd"))
	}
	if c.Has("-e -p") && !c.Has("--env-file --no-env-file") { // Bun loads these files unasked.
		c.Process = c.WithSettingsOf(false, ".env", ".env.local")
	}
	node(c)
}

func deno(c command) {
	subcommand, rest := c.Operand(0), c.From(1)
	if isJavaScript(subcommand) {
		subcommand, rest = "run", c.Operands
	}
	c.parsed = option.Parse(rest, "-c|--config= --import-map= --ext= --cert= -L|--log-level= -p|--print", leading)
	switch {
	case subcommand == "task":
		denoTask(c.Process, rest)
	case subcommand == "eval":
		program := programIn(script.JavaScript, c.From(1))
		program.PrintsResult = c.Has("-p")
		c.runInline(program, c.Operand(0))
	case subcommand != "run":
		if subcommand == "test" {
			runsTests(c.Process, c.Name)
		}
		c.service()
	case strings.HasPrefix(c.Operand(0), "https://") || strings.HasPrefix(c.Operand(0), "http://"):
		c.CheckCode(word.Download)
	default:
		c.runOperands(script.JavaScript)
	}
}

func ruby(c command) {
	if c.Has("-C") {
		c.Process = c.In(c.Value("-C"))
	}
	if c.Value("-r") == "un" && c.Value("-e") == "httpd" {
		c.serveWithRuby()
	}
	if c.Has("-S") {
		c.Run(c.Operands...)
		return
	}
	if name := path.Base(c.Operand(0)); word.In(name, "rails rake") && !c.Has("-e") {
		c.runAs(name, c.From(1))
	}
	c.runFilter(script.Ruby)
}

func perl(c command) { c.runFilter(script.Perl) }

// runFilter is Perl's and Ruby's command line, where -n and -p loop over the
// lines of files and -i writes the result back to them.
func (c command) runFilter(language *script.Language) {
	if c.Has("-c --version") || c.Has("-v") && len(c.Args) == 1 {
		printUnknown(c.Invocation)
		return
	}
	code, files := c.Values("-e"), c.Operands
	if len(code) == 0 {
		files = c.From(1)
	}
	program := programIn(language, files)
	program.Filter = c.Has("-n -p -a")
	source := strings.Join(code, "\n")
	if c.Has("-i") {
		for _, name := range files {
			c.Edit(name)
		}
		c.Process = c.WithInput(word.Output)
	} else if len(files) > 0 && (program.Filter || strings.Contains(source, "<>") || strings.Contains(source, "ARGF")) {
		c.Process = c.WithInput(c.readAll(files))
	}
	if c.Has("-p") && language == script.Perl && c.Filter(filter.PerlSubstitution(source).Run, c.Input()) {
		c.NoOtherEffects()
		return
	}
	if len(code) > 0 {
		c.runInline(program, source)
	} else {
		c.runOperands(language)
	}
	if c.Has("-p") {
		c.printFiltered(c.Input())
	}
}

func php(c command) {
	if c.Has("-f") {
		c.Operands = append([]string{c.Value("-f")}, c.Operands...)
	}
	switch code := c.Values("-r -B -R -E"); {
	case len(code) > 0:
		c.runInline(programIn(script.PHP, c.Operands), code...)
	case c.Has("-S"):
		c.serve(cmp.Or(c.Value("-t"), "."), c.Value("-S"))
		printUnknown(c.Invocation)
	case c.Has("-l -v --version -m -i"):
		printUnknown(c.Invocation)
	case len(c.Operands) == 0 && c.HasInput():
		c.runScript(programIn(script.PHP, nil), "/dev/stdin")
	default:
		if name := path.Base(c.Operand(0)); word.In(name, "artisan console") {
			c.runAs(name, c.From(1))
		}
		c.runOperands(script.PHP)
	}
}

package program

import (
	"path"
	"slices"
	"strings"

	"safety-net/core/host/paths"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/lang/shell"
	"safety-net/core/internal/option"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

const shellNames = "sh bash zsh ksh mksh dash ash fish csh tcsh"

var shells = []model{
	{shellNames, "", leading, startShell},
}

// NamedShell traces code in zsh if that is the program, and otherwise in bash.
func NamedShell(p trace.Process, program, code string) {
	shell.Options{Zsh: effect.ProgramName(program) == "zsh"}.Trace(p, code)
}

func startShell(c command) {
	// Shells also take options that start with "+", and those switch nothing on.
	args := make([]string, len(c.Args))
	for i, arg := range c.Args {
		args[i] = arg
		if len(arg) >= 2 && len(arg) <= 3 && arg[0] == '+' {
			args[i] = "-" + strings.NewReplacer("e", "v", "x", "v", "n", "v").Replace(arg[1:])
		}
	}
	c.parsed = option.Parse(args, "-c --command|--init-command= -o= -O= --rcfile|--init-file=", leading)
	c.Operands = c.Args[len(c.Args)-len(c.Operands):]
	c.NoOtherEffects()
	if c.Has("--version --help") || c.Has("-n") && !slices.Contains(c.Args, "+n") {
		printUnknown(c.Invocation)
		return
	}
	runStartupCode(c)
	options := shell.Options{
		ExitOnError:  c.Has("-e") || slices.Contains(c.Values("-o"), "errexit"),
		ShowCommands: c.Has("-x"),
		Zsh:          c.Name == "zsh",
	}
	switch {
	case c.Has("-c"):
		options.Trace(c.Process, c.Operand(0), c.From(1)...)
	case len(c.Operands) > 0 && !c.Has("-s") && c.Operand(0) != "-":
		if !runShellFile(c.Process, c.Operand(0), c.From(1), options) {
			opaque(c.Invocation)
		}
	case c.HasInput():
		args := append([]string{c.Name}, c.Operands...)
		codeFromInput(c.Process, func(p trace.Process, code string) { options.Trace(p, code, args...) })
	}
}

// runStartupCode traces what the call has a shell run before its own code.
func runStartupCode(c command) {
	files := c.Values("--rcfile")
	if c.SetByCall("BASH_ENV") {
		files = append(files, c.Getenv("BASH_ENV"))
	}
	if c.SetByCall("ENV") && c.Has("-i") {
		files = append(files, c.Getenv("ENV"))
	}
	for _, name := range files {
		runShellFile(c.WithoutEnv("BASH_ENV", "ENV"), name, nil, shell.Options{})
	}
	for _, code := range c.Values("--command") {
		c.Shell(code)
	}
	if c.Name == "fish" && c.Has("-C") {
		c.Shell(c.Operand(0))
	}
}

// shellFromInput traces a shell that reads its code from standard input.
func shellFromInput(p trace.Process) {
	codeFromInput(p, func(p trace.Process, code string) { p.Shell(code) })
}

// codeFromInput has interpret trace standard input, and also what went into any
// filter that it came out of.
func codeFromInput(p trace.Process, interpret func(trace.Process, string)) {
	raw := p.Input()
	code, p := p.FillIn(raw), p.WithInput("")
	if file, ok := p.SourceOf(raw); ok {
		p.FromFile(file, len(code), func(p trace.Process) { interpret(p, code) })
		return
	}
	interpret(p, code)
	if source := p.BeforeFilters(raw); !isBlank(source) {
		interpret(p.Guessing(effect.LaterWords), source)
	}
}

// isBlank reports whether code has nothing but holes and white space.
func isBlank(code string) bool { return strings.TrimSpace(word.Fill(code, "")) == "" }

// runShellFile traces a script in a new shell, and reports whether it could be read.
func runShellFile(p trace.Process, name string, args []string, options shell.Options) (traced bool) {
	p.Use(name)
	p.TraceFile(name, func(p trace.Process, code string) {
		traced = true
		options.Trace(p, code, append([]string{name}, args...)...)
	})
	if !traced {
		p.BeginStep(name) // This step may change any file.
	}
	return traced
}

// isLocalProgram reports whether a command names a file that may be the
// project's own script, as opposed to an installed program.
func isLocalProgram(inv *trace.Invocation) bool {
	if !strings.Contains(inv.Program, "/") || strings.Contains(inv.Program, "node_modules/") {
		return false
	}
	for _, installed := range []string{"/bin", "/sbin", "/usr", "/opt/homebrew", "/nix", "/snap"} {
		if paths.Within(installed, paths.Clean(inv.Program)) {
			return false
		}
	}
	return true
}

// runExecutable traces a script by its "#!" line, and reports whether it is one.
func runExecutable(inv *trace.Invocation) bool {
	code, ok := inv.PeekAtStart(inv.Program)
	isUnreadScript := path.Ext(inv.Name) == ".sh" && inv.MayBeDownloaded(inv.Program)
	if !ok && !isUnreadScript || strings.Contains(code, "\x00") {
		return false
	}
	interpreter := []string{"sh"}
	if line, isScript := strings.CutPrefix(code, "#!"); isScript {
		line, _, _ = strings.Cut(line, "\n")
		interpreter = strings.Fields(line)
	} else if ext := path.Ext(inv.Name); ext == ".ps1" {
		interpreter = []string{"pwsh", "-File"}
	} else if ext == ".bat" || strings.HasSuffix(strings.ToLower(inv.Program), ".cmd") {
		interpreter = []string{"cmd", "/c"}
	}
	if len(interpreter) == 0 {
		return false
	}
	// By name only, or a script that is its own interpreter would never end.
	interpreter[0] = path.Base(interpreter[0])
	inv.NoOtherEffects()
	inv.Run(append(append(interpreter, inv.Program), inv.Args...)...)
	return true
}

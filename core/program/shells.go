package program

import (
	"path"
	"strings"

	"safety-net/core/option"
	"safety-net/core/paths"
	"safety-net/core/trace"
	"safety-net/core/word"
)

const shellNames = "sh bash zsh ksh mksh dash ash fish csh tcsh"

var shells = []model{
	{shellNames, "", option.Leading, shell},
}

func shell(c command) {
	// Shells also take options that start with "+".
	args := make([]string, len(c.Args))
	for i, arg := range c.Args {
		if args[i] = arg; len(arg) >= 2 && len(arg) <= 3 && arg[0] == '+' {
			args[i] = "-" + strings.NewReplacer("e", "x", "u", "x", "n", "x").Replace(arg[1:])
		}
	}
	c.parsed = option.Parse(args, "-c|--command -o= -O= --rcfile|--init-file=", option.Leading)
	c.Operands = c.Args[len(c.Args)-len(c.Operands):]
	c.Inert()
	if c.Has("-n --version --help") {
		printUnknown(c.Invocation)
		return
	}
	for _, startup := range append(c.Values("--rcfile"), c.Getenv("BASH_ENV")) {
		if startup != "" && (startup != word.Unset || c.SetByCall("BASH_ENV")) {
			runShellFile(c.Process, startup, nil, "")
		}
	}
	options := ""
	if c.Has("-e") || strings.Contains(strings.Join(c.Values("-o"), " "), "errexit") {
		options = "set -e;"
	}
	switch {
	case c.Has("-c"):
		runShell(c.Process, options, c.Operand(0), c.From(1)...)
	case len(c.Operands) > 0 && !c.Has("-s") && c.Operand(0) != "-":
		runShellFile(c.Process, c.Operand(0), c.From(1), options)
	case c.HasInput():
		shellFromInput(c.Process, append([]string{c.Name}, c.Operands...)...)
	}
}

// runShell traces code after a prelude that sets the shell's options.
func runShell(p trace.Process, prelude, code string, args ...string) {
	if strings.TrimSpace(word.Fill(code, "")) == "" {
		prelude = ""
	}
	p.Shell(prelude+code, args...)
}

// shellFromInput traces a shell that reads its code from standard input.
func shellFromInput(p trace.Process, args ...string) {
	raw := p.Input()
	code := p.Reveal(raw)
	if file, ok := p.SourceOf(raw); ok {
		p.FromFile(file, len(code), func(p trace.Process) { p.WithInput("").Shell(code, args...) })
		return
	}
	p.WithInput("").Shell(code, args...)
}

func runShellFile(p trace.Process, name string, args []string, prelude string) {
	p.Use(name)
	traced := false
	p.Script(name, func(p trace.Process, code string) {
		traced = true
		runShell(p, prelude, code, append([]string{name}, args...)...)
	})
	if !traced {
		p.Begin(name).Print(word.Output + "\n") // a step that is not inert
	}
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
	code, ok := inv.Head(inv.Program)
	if !ok || strings.Contains(code, "\x00") {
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
	inv.Inert()
	inv.Run(append(append(interpreter, inv.Program), inv.Args...)...)
	return true
}

package program

import (
	"slices"
	"strings"

	"safety-net/core/host/paths"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/lang/batch"
	"safety-net/core/internal/lang/powershell"
	"safety-net/core/internal/lang/windows"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

var windowsTools = []model{
	{"powershell pwsh pwsh-preview", "", leading, powerShell},
	{"cmd", "", leading, cmdExe},
	{"wsl wslconfig", "", leading, wsl},
	{"wslpath cygpath", "", 0, convertPath},
	{"runas", "", leading, func(c command) { Cmd(c.Process, strings.Join(slashArgs(c).operands, " ")) }},
	{"gsudo", "", leading, wrapper},
	{"forfiles", "", leading, forFiles},
	// An agent on Windows may hand these to a tool that claims to be a POSIX shell.
	{"remove-item get-content get-childitem set-content add-content clear-content out-file copy-item move-item " +
		"select-string invoke-expression iex invoke-webrequest iwr invoke-restmethod irm format-volume clear-disk " +
		"stop-computer restart-computer stop-process get-process",
		"", leading, func(c command) { powershell.TraceCommand(c.Process, c.Name, c.Args) }},
	{"rd del erase", "", leading, func(c command) { Cmd(c.Process, c.Name+" "+windows.Quote(c.Args...)) }},

	{"robocopy", "", leading, robocopy},
	{"xcopy", "", leading, xcopy},
	{"findstr", "", leading, findstr},
	{"certutil", "", leading, certutil},
	{"takeown icacls cacls attrib", "", leading, changeAccess},
	{"sdelete sdelete64", "", leading, sdelete},
	{"diskpart", "", leading, diskpart},
	{"shutdown", "", leading, shutdown},
	{"reg", "", leading, reg},
	{"format cipher vssadmin wbadmin wmic bcdedit fsutil manage-bde net net1 systemreset netsh",
		"", leading, administer},
}

// PowerShell traces PowerShell code.
func PowerShell(p trace.Process, code string) { powershell.Trace(p, code) }

// Cmd traces code for cmd.exe.
func Cmd(p trace.Process, code string) { batch.Trace(p, code) }

// powerShell reads pwsh's own parameters, which may be shortened to any prefix.
func powerShell(c command) {
	const withValue = "executionpolicy ep windowstyle outputformat of inputformat if configurationname " +
		"configurationfile custompipename settingsfile psconsolefile encodedarguments version"
	c.NoOtherEffects()
	p := c.Process
	for args := c.Args; len(args) > 0; args = args[1:] {
		name := strings.ToLower(strings.TrimLeft(args[0], "-/"))
		is := func(list string) bool {
			startsWithName := func(full string) bool { return strings.HasPrefix(full, name) }
			return slices.ContainsFunc(strings.Fields(list), startsWithName)
		}
		next := strings.Join(args[1:min(2, len(args))], "")
		switch {
		case name == "" || next == "-" && is("command file"):
			args = args[len(args)-1:]
		case args[0][0] != '-' && (args[0][0] != '/' || strings.ContainsAny(name, "/.")):
			if strings.HasSuffix(name, ".ps1") {
				powershell.TraceFile(p, args[0], args[1:])
			} else {
				powerShellCommand(p, args)
			}
			return
		case is("command commandwithargs cwa"):
			powerShellCommand(p, args[1:])
			return
		case is("file"):
			powershell.TraceFile(p, next, args[min(2, len(args)):])
			return
		case is("encodedcommand ec"):
			if code, ok := powershell.Decode(next); ok {
				PowerShell(p, code)
			} else {
				p.CheckCode(p.DerivedFrom(next))
			}
			return
		case next == "":
		case is(withValue):
			args = args[1:]
		case is("workingdirectory wd"):
			p, args = p.In(windows.Path(p, next)), args[1:]
		}
	}
	if c.HasInput() {
		codeFromInput(p, PowerShell)
	}
}

// powerShellCommand reads $env:NAME as it was meant where a POSIX shell has taken
// $env for a variable of its own.
func powerShellCommand(p trace.Process, args []string) {
	PowerShell(p, strings.ReplaceAll(strings.Join(args, " "), word.Unset+":", "$env:"))
}

func cmdExe(c command) {
	c.NoOtherEffects()
	for i, arg := range c.Args {
		// Git Bash needs the slash doubled, and the code may follow without a space.
		for rest := arg; strings.HasPrefix(rest, "/"); {
			rest = strings.TrimLeft(rest, "/")
			if rest == "" {
				break
			}
			if letter := strings.ToLower(rest[:1]); word.In(letter, "c k r") {
				Cmd(c.Process, commandLine(append([]string{rest[1:]}, c.Args[i+1:]...)))
				return
			}
			rest = rest[1:]
		}
	}
	if c.HasInput() {
		codeFromInput(c.Process, Cmd)
	}
}

// commandLine is what cmd runs for the arguments after /c. It strips the quotes
// around the first, unless that names a program.
func commandLine(args []string) string {
	if args[0] == "" {
		args = args[1:]
	}
	if len(args) == 0 {
		return ""
	}
	first := args[0]
	if paths.HasDrive(first) && word.In(strings.ToLower(first[max(0, len(first)-4):]), ".exe .bat .cmd") {
		first = windows.Quote(first)
	} else if len(args) == 1 && len(first) > 2 && strings.HasPrefix(first, `""`) {
		first = first[1 : len(first)-1]
	}
	return strings.TrimSpace(first + " " + windows.Quote(args[1:]...))
}

func wsl(c command) {
	if len(c.Args) > 0 && c.Args[0] == "--shutdown" {
		matchOperations(c.Invocation, c.Name)
	}
	p, args := c.Process, c.Args
	isOption := func(arg string) bool { return strings.HasPrefix(arg, "-") || arg == "~" || c.Name == "wslconfig" }
	for ; len(args) > 0 && isOption(args[0]); args = args[1:] {
		switch name := strings.ToLower(args[0]); {
		case word.In(name, "--unregister /u /unregister"):
			c.Perform(effect.RemoveFromSystem)
			return
		case word.In(name, "-e --exec"):
			p.Run(fromMounts(p, args[1:])...)
			return
		case name == "~":
			p = p.In(p.Home())
		case word.In(name, "-d --distribution -u --user --shell-type --distribution-id") && len(args) > 1:
			args = args[1:]
		case name == "--cd" && len(args) > 1:
			args = args[1:]
			p = p.In(c.Host().ExpandHome(fromMounts(p, args[:1])[0]))
		case !word.In(name, "-- --system"):
			return // Any other option manages distributions.
		}
		if args[0] == "--" {
			args = args[1:]
			break
		}
	}
	c.NoOtherEffects()
	if len(args) == 0 && c.HasInput() {
		shellFromInput(p)
		return
	}
	// The rest is a command line for the distribution's shell, in which only
	// arguments with spaces have kept their quotes.
	args = fromMounts(p, args)
	for i, arg := range args {
		if strings.ContainsAny(arg, " \t\n") && len(args) > 1 {
			args[i] = word.Quote(arg)
		}
	}
	p.Shell(strings.Join(args, " "))
}

// fromMounts respells /mnt/c as Git Bash does, which a Windows host reads as C:.
func fromMounts(p trace.Process, args []string) []string {
	args = slices.Clone(args)
	for i := range args {
		for drive := 'a'; drive <= 'z' && p.Host().Windows && strings.Contains(args[i], "/mnt/"); drive++ {
			args[i] = strings.ReplaceAll(args[i], "/mnt/"+string(drive)+"/", "/"+string(drive)+"/")
		}
	}
	return args
}

// convertPath prints its operand, which names the same file in either spelling.
func convertPath(c command) {
	c.NoOtherEffects()
	for _, name := range c.Operands {
		c.Print(paths.FromWindows(name) + "\n")
	}
}

// Package program models what programs do.
//
// A model is a row: the program's names, its options in the notation of package
// option, and a function that reports effects or starts further commands. Most
// share a function; programs whose danger lies in a subcommand are rows of an
// operation table instead.
package program

import (
	"path"
	"strings"

	"safety-net/core/disk"
	"safety-net/core/effect"
	"safety-net/core/option"
	"safety-net/core/paths"
	"safety-net/core/trace"
	"safety-net/core/word"
)

type model struct {
	names string
	spec  string
	style option.Style
	run   func(command)
}

type parsed = option.Args

// command is an invocation with its arguments parsed.
type command struct {
	*trace.Invocation
	parsed
}

func modelTables() [][]model {
	return [][]model{
		textTools, gitTools, fileTools, inspectors, searchTools, printers, shells, wrappers, interpreters, runners,
		buildTools, networkTools, archivers, containerTools, databaseClients, systemTools, windowsTools, ownTools,
	}
}

func find(name string) *model {
	for _, table := range modelTables() {
		for i := range table {
			if word.In(name, table[i].names) {
				return &table[i]
			}
		}
	}
	return nil
}

// Run reports the effects of one command.
func Run(inv *trace.Invocation) {
	if !word.Known(inv.Name) {
		unknownName(inv)
		return
	}
	name := withoutVersion(inv.Name)
	if isLocalProgram(inv) && runExecutable(inv) {
		matchOperations(inv, name) // bin/rails is a script, and is also rails
		return
	}
	if m := find(name); m != nil {
		inv.Name = name
		m.run(command{inv, option.Parse(inv.Args, m.spec, m.style)})
		return
	}
	if !matchOperations(inv, name) {
		guessCommand(inv)
		if conventional.matches(inv.Args) {
			inv.Do(conventional.rule)
		}
	}
	opaque(inv)
}

// withoutVersion reduces python3.12 and mkfs.ext4 to the names that tables use.
func withoutVersion(name string) string {
	if strings.HasPrefix(name, "mkfs.") || strings.HasPrefix(name, "newfs_") {
		return "mkfs"
	}
	if strings.HasPrefix(name, "docker-credential-") || strings.HasPrefix(name, "git-credential-") {
		return "credential-helper"
	}
	if stem := strings.TrimRight(name, "0123456789."); word.In(stem, "python pypy perl ruby php pip node") {
		return stem
	}
	return name
}

// unknownName handles a program whose name is computed.
func unknownName(inv *trace.Invocation) {
	switch {
	case strings.HasPrefix(inv.Program, word.Download), strings.HasPrefix(inv.Program, word.Input) && word.Fill(inv.Program, "") == "":
		inv.Unseen(word.Holes(inv.Program))
	default:
		inv.Do("shell.dynamic-executable")
	}
	if word.Emptied(inv.Program) == "" && len(inv.Args) > 0 && !strings.HasPrefix(inv.Args[0], "-") {
		inv.Guessing(effect.LaterWords).Run(inv.Args...) // as in $SUDO rm …
		return
	}
	opaque(inv)
}

// guessCommand looks for a command among the arguments of a program that may be
// a wrapper, such as `rtk git reset --hard`.
func guessCommand(inv *trace.Invocation) {
	const telling = "git rm find sh bash zsh dash ksh fish dd shred sudo xargs rsync python node perl ruby psql mysql " +
		"redis-cli mongosh dropdb docker kubectl terraform aws gcloud az gh npx pwsh powershell safety-net"
	declared := inv.IsWrapper(inv.Name)
	for i, arg := range inv.Args {
		name := withoutVersion(trace.ProgramName(arg))
		switch {
		case declared && arg == "--":
			inv.Run(inv.Args[i+1:]...)
		case declared && !strings.HasPrefix(arg, "-") && i == 0:
			inv.Run(inv.Args...)
			if find(name) == nil && !hasOperations(name) {
				continue // it may be the wrapper's own subcommand
			}
		case declared && (find(name) != nil || hasOperations(name) || inv.IsWrapper(name)):
			inv.Run(inv.Args[i:]...)
		case word.In(arg, "echo printf grep rg"):
		case word.In(name, telling) && i+1 < len(inv.Args) || i > 0 && inv.Args[i-1] == "--" && (find(name) != nil || hasOperations(name)):
			inv.Guessing(effect.LaterWords).Run(inv.Args[i:]...)
		default:
			continue
		}
		return
	}
}

// opaque is the model of a program that is not understood: it may pass on any
// file that it is given, and prints something.
func opaque(inv *trace.Invocation) {
	previous := ""
	for _, arg := range inv.Args {
		name := arg
		if key, value, ok := strings.Cut(arg, "="); ok && (!strings.HasPrefix(previous, "-") || !onlyUses(previous)) {
			previous, name = key, value
		}
		name = strings.TrimPrefix(name, "@")
		switch {
		case !looksLikePath(name):
		case onlyUses(previous) || !plainlySecret(name) && !exists(inv.Process, name):
			if inv.InScript() || strings.ContainsAny(name, "./") {
				inv.Use(name)
			}
		default:
			inv.Read(name)
		}
		previous = arg
	}
	printUnknown(inv)
}

// mayBeOption reports whether an argument is unknown where it could start with a dash.
func mayBeOption(arg string) bool {
	return word.StartsUnknown(arg) && !strings.HasPrefix(arg, word.Name) && !strings.Contains(arg, "/")
}

func looksLikePath(arg string) bool {
	return arg != "" && arg[0] != '-' && len(arg) < 1024 && !strings.Contains(arg, "\n") && !strings.Contains(arg, "://")
}

func exists(p trace.Process, name string) bool { return p.Kind(name) != disk.Missing }

// plainlySecret reports whether a word can hardly be anything but a secret file.
func plainlySecret(arg string) bool {
	if strings.Contains(arg, " ") {
		return false
	}
	name := arg[strings.LastIndexByte(arg, '/')+1:]
	return strings.HasPrefix(name+".", ".env.") || word.In(path.Ext(name), ".pem .p12 .pfx .jks .npmrc .netrc .pypirc") ||
		strings.HasPrefix(name, "id_") || paths.IsAbs(arg) && strings.Contains(arg, "/.")
}

// onlyUses reports whether an option, by its name, gives a program a file to
// load or to pass over, rather than data to pass on.
func onlyUses(flag string) bool {
	if !strings.HasPrefix(flag, "-") {
		return strings.Contains(flag, "ENV") || strings.Contains(flag, "KEY") || strings.Contains(flag, "CONFIG") // make ENV_FILE=.env
	}
	flag = strings.ToLower(flag)
	for _, hint := range []string{"env", "key", "cert", "cred", "identity", "config", "tls", "ssl", "exclude", "ignore", "auth", "secret", "netrc", "pass", "account"} {
		if strings.Contains(flag, hint) {
			return true
		}
	}
	return flag == "-i" || flag == "-ca" || flag == "--ca" || flag == "-e"
}

// printUnknown prints output that is downloaded code only if the input was.
func printUnknown(inv *trace.Invocation) {
	if strings.Contains(inv.Derive(inv.Input()), word.Download) {
		inv.Print(word.Download)
	}
	inv.Print(word.Output + "\n")
}

func asksForHelp(args []string) bool {
	for _, arg := range args {
		if arg == "--" {
			break
		}
		if arg == "--help" || arg == "-help" {
			return true
		}
	}
	return len(args) > 0 && (args[0] == "help" || args[len(args)-1] == "-h" || len(args) == 3 && args[2] == "help")
}

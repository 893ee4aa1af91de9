package program

import (
	"path"
	"strings"

	"safety-net/core/host/paths"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/program/catalog"
	"safety-net/core/internal/secret"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// What to make of a program that has no model.

// unknownName handles a program whose name is computed.
func unknownName(inv *trace.Invocation) {
	switch {
	case strings.HasPrefix(inv.Program, word.Download),
		strings.HasPrefix(inv.Program, word.Input) && word.Fill(inv.Program, "") == "":
		inv.CheckCode(word.Holes(inv.Program))
	default:
		inv.Perform(effect.RunUnknownProgram)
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
	// These names are so rarely anything but a program that they give a command away.
	const unmistakable = "git rm find sh bash zsh dash ksh fish dd shred sudo xargs rsync python node perl ruby " +
		"psql mysql redis-cli mongosh dropdb docker kubectl terraform aws gcloud az gh npx pwsh powershell safety-net"
	declared := inv.IsWrapper(inv.Name)
	for i, arg := range inv.Args {
		name := withoutVersion(effect.ProgramName(arg))
		switch {
		case declared && arg == "--":
			inv.Run(inv.Args[i+1:]...)
		case declared && !strings.HasPrefix(arg, "-") && i == 0:
			inv.Run(inv.Args...)
			if !isKnown(name) {
				continue // it may be the wrapper's own subcommand
			}
		case declared && (isKnown(name) || inv.IsWrapper(name)):
			inv.Run(inv.Args[i:]...)
		case word.In(arg, "echo printf grep rg"):
		case word.In(name, unmistakable) && i+1 < len(inv.Args) || i > 0 && inv.Args[i-1] == "--" && isKnown(name):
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
	if !catalog.Read(inv.Name, inv.Args).ShowsNoFile() {
		readArguments(inv)
	}
	if word.In(inv.Name, "aws gsutil gcloud") {
		command{Invocation: inv}.sendToBucket()
	}
	if inv.HasInput() {
		command{Invocation: inv}.printResembling(inv.Input())
	}
	printUnknown(inv)
}

func readArguments(inv *trace.Invocation) {
	previous := ""
	for _, arg := range inv.Args {
		name := arg
		if key, value, ok := strings.Cut(arg, "="); ok && (!strings.HasPrefix(previous, "-") || !onlyUses(previous)) {
			previous, name = key, value
		}
		name = strings.TrimPrefix(name, "@")
		if word.In(previous, "-o --out --output --outfile --output-file") && strings.ContainsAny(name, "./") {
			command{Invocation: inv}.revise(name)
		}
		switch {
		case !looksLikePath(name), takesText(inv.Name, previous):
		case onlyUses(previous) || !plainlySecret(name) && !inv.Exists(name):
			if strings.ContainsAny(name, "./") {
				inv.Use(name)
			}
		case word.In(inv.Name, uploaders) && secret.IsArchive(name):
			inv.SendAway(inv.Read(name))
		default:
			inv.Read(name)
		}
		previous = arg
	}
}

// takesText knows the short options for a title, a body, a label and the like.
func takesText(program, flag string) bool {
	return word.In(program, "gh glab") && word.In(flag, "-t -b -n -l -m -S") || program == "glab" && flag == "-d"
}

func looksLikePath(arg string) bool {
	return arg != "" && arg[0] != '-' && len(arg) < 1024 && !strings.Contains(arg, "\n") && !strings.Contains(arg,
		"://")
}

// plainlySecret reports whether a word can hardly be anything but a secret file.
func plainlySecret(arg string) bool {
	if strings.Contains(arg, " ") {
		return false
	}
	name := arg[strings.LastIndexByte(arg, '/')+1:]
	return strings.HasPrefix(name+".", ".env.") || strings.HasPrefix(name, "id_") ||
		word.In(path.Ext(name), ".pem .p12 .pfx .jks .npmrc .netrc .pypirc") ||
		paths.IsAbs(arg) && strings.Contains(arg, "/.")
}

// onlyUses reports whether an option, by its name, gives a program a file to
// load or to pass over, rather than data to pass on.
func onlyUses(flag string) bool {
	if !strings.HasPrefix(flag, "-") {
		// It is a variable, as in `make ENV_FILE=.env`.
		return strings.Contains(flag, "ENV") || strings.Contains(flag, "KEY") || strings.Contains(flag, "CONFIG")
	}
	flag = strings.ToLower(flag)
	if word.In(flag, "--title --message --body --description --name --label --search --query --filter") {
		return true // Its value is text.
	}
	const hints = "env key cert cred identity config tls ssl exclude ignore auth secret netrc pass account var-file"
	for hint := range strings.FieldsSeq(hints) {
		if strings.Contains(flag, hint) {
			return true
		}
	}
	return word.In(flag, "-i -e -ca --ca")
}

// printUnknown prints output that is downloaded code only if the input was.
func printUnknown(inv *trace.Invocation) {
	if strings.Contains(inv.DerivedFrom(inv.Input()), word.Download) {
		inv.Print(word.Download)
	}
	inv.Print(word.Output + "\n")
}

package shell

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"safety-net/core/host/disk"
	"safety-net/core/internal/option"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// builtin runs the commands that change the shell itself. Those that only
// print, such as echo, are modelled as programs.
func (x *expander) builtin(command []string) (flow, bool) {
	name, args := command[0], command[1:]
	switch name {
	case "cd", "chdir", "pushd", "popd":
		return x.changeFolder(name, args), true
	case ":", "true", "false":
		return x.constant(name != "false"), true
	case "test", "[":
		return x.testCommand(command), true
	case "command", "builtin", "exec", "noglob", "nocorrect":
		return x.prefixed(command), true
	case "eval":
		return x.evalCommand(command), true
	case "source", ".":
		return x.sourceCommand(command), true
	case "exit", "return", "break", "continue":
		return x.jump(name, args), true
	case "trap":
		return x.trap(option.Parse(args, "", option.Leading).Operands), true
	case "read", "mapfile", "readarray":
		return x.readCommand(name, args), true
	case "getopts":
		return x.getopts(args), true
	case "export", "declare", "typeset", "local", "readonly":
		return x.declareCommand(name, args), true
	case "set":
		x.setCommand(args)
	case "setopt", "unsetopt":
		for _, setting := range args {
			x.setZshOption(setting, name == "setopt")
		}
	case "shopt":
		parsed := option.Parse(args, "", 0)
		for _, setting := range parsed.Operands {
			if parsed.Has("-s -u") {
				x.setOption(setting, !parsed.Has("-u"))
			}
		}
	case "unset":
		x.unsetCommand(option.Parse(args, "", 0))
	case "shift":
		return x.shift(args), true
	case "alias":
		for _, definition := range args {
			if alias, code, ok := strings.Cut(definition, "="); ok {
				x.set(aliasPrefix+alias, trace.Scalar(code))
			}
		}
	case "hash":
		if len(args) == 3 && args[0] == "-p" {
			x.set(aliasPrefix+args[2], trace.Scalar(word.Quote(args[1])))
		}
	case "type":
		if len(args) != 2 || !word.In(args[0], "-p -P") {
			return flow{}, false
		}
		return x.builtinOrProgram([]string{"which", args[1]}), true
	case "compgen":
		if len(args) == 0 || !word.In(args[0], "-e -v") {
			return flow{}, false
		}
		names := x.namesStarting(option.Parse(args, "", 0).Operand(0))
		return x.builtinOrProgram(append([]string{"printf", `%s\n`}, names...)), true
	case "printf":
		if len(args) < 3 || args[0] != "-v" {
			return flow{}, false
		}
		text := x.process().Capture(func(p trace.Process) { p.Run(append([]string{name}, args[2:]...)...) })
		x.set(args[1], trace.Scalar(text))
	default:
		if x.zsh {
			return x.zshBuiltin(name, args)
		}
		return flow{}, false
	}
	return succeeded(x.st), true
}

// constant is the outcome of true or false. In the call itself both outcomes
// are followed, since code that is switched off so is still worth judging.
func (x *expander) constant(ok bool) flow {
	switch {
	case ok:
		return x.assumeSuccess(x.st)
	case !x.TracesInFull():
		return flow{failed: x.st}
	}
	return either(x.st)
}

// prefixed runs what follows a word such as exec or command, which passes over functions.
func (x *expander) prefixed(command []string) flow {
	parsed := option.Parse(command[1:], "-a=", option.Leading)
	switch {
	case len(parsed.Operands) == 0:
		return succeeded(x.st)
	case command[0] == "command" && parsed.Has("-v -V"):
		return x.builtinOrProgram(append([]string{"which"}, parsed.Operands...))
	}
	defer x.Descend().End()
	end := x.builtinOrProgram(parsed.Operands)
	if command[0] == "exec" {
		x.leave(end)
		return flow{}
	}
	return end
}

// changeFolder traces cd, pushd and popd. The stack holds two paths for each folder,
// as [dirSlot] does.
func (x *expander) changeFolder(name string, args []string) flow {
	p := x.record(append([]string{name}, args...)...)
	parsed := option.Parse(args, "", option.Leading)
	before, target, stack := x.st, parsed.Operand(0), x.setting(dirStackSlot).Items
	switch {
	case name == "popd" && len(stack) == 0:
		return flow{failed: before}
	case name == "popd":
		x.set(dirStackSlot, trace.List(stack[2:]))
		x.set(dirSlot, trace.List(stack[:2]))
		return succeeded(x.st)
	case len(parsed.Operands) == 0:
		target = x.variable("HOME").Text()
	case target == "-":
		target = x.variable("OLDPWD").Text()
	}
	if name == "pushd" {
		x.set(dirStackSlot, trace.List(append([]string{p.Folder.Path, p.Folder.IfEmpty}, stack...)))
	}
	next := p.In(target)
	if parsed.Has("-P") {
		next = p.In(p.Resolve(target))
	}
	x.set("OLDPWD", trace.Scalar(p.Folder.Path))
	x.set(dirSlot, folderValue(next.Folder))
	// A folder that cannot be looked at is taken to be there.
	isUnknown := word.StartsUnknown(next.Dir()) || strings.Trim(word.Holes(next.Dir()), word.Name) != ""
	if p.Remote() || isUnknown || next.Kind(".") == disk.Folder {
		return x.assumeSuccess(before)
	}
	return flow{ok: x.st, failed: before}
}

func (x *expander) setCommand(args []string) {
	if len(args) == 0 {
		x.withProcess(func(p trace.Process) { p.Run("env") })
	}
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg == "--" || arg == "" || arg[0] != '-' && arg[0] != '+' {
			if arg == "--" {
				i++
			}
			x.set(argumentsSlot, trace.List(args[i:]))
			return
		}
		for _, letter := range arg[1:] {
			if letter == 'o' && i+1 < len(args) {
				i++
				x.setOption(args[i], arg[0] == '-')
			} else if at := strings.IndexRune("eufax", letter); at >= 0 {
				x.setOption([...]string{"errexit", "nounset", "noglob", "allexport", "xtrace"}[at], arg[0] == '-')
			}
		}
	}
}

func (x *expander) setOption(name string, on bool) {
	if on {
		x.set(optionPrefix+name, trace.Scalar(""))
	} else {
		x.st = x.st.bind(optionPrefix+name, nil)
	}
}

func (x *expander) unsetCommand(parsed option.Args) {
	for _, name := range parsed.Operands {
		if !parsed.Has("-v") {
			x.st = x.st.bind(functionPrefix+name, nil)
		}
		if !parsed.Has("-f") && syntax.ValidName(name) {
			x.set(name, unsetValue)
			x.st = x.st.bind(keysPrefix+name, nil).bind(referencePrefix+name, nil)
		}
	}
}

func (x *expander) shift(args []string) flow {
	items, count := x.variable(argumentsSlot).Items, 1
	if len(args) > 0 {
		var err error
		count, err = strconv.Atoi(args[0])
		if err != nil { // It is taken to be `shift $((OPTIND-1))`.
			count = len(items) - len(option.Parse(items, "", option.Leading).Operands)
		}
	}
	if count < 0 || count > len(items) {
		return either(x.st)
	}
	x.set(argumentsSlot, trace.List(items[count:]))
	return succeeded(x.st)
}

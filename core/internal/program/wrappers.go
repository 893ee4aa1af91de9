package program

import (
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/option"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// wrappers run the command in their operands.
var wrappers = []model{
	{"nohup setsid builtin command busybox toybox chronic unbuffer cpulimit fakeroot catchsegv winpty torsocks", "", leading, wrapper},
	{"exec", "-a=", leading, wrapper},
	{"nice", "-n|--adjustment=", leading, wrapper},
	{"ionice", "-c|--class= -n|--classdata=", leading, wrapper},
	{"stdbuf", "-i|--input= -o|--output= -e|--error=", leading, wrapper},
	{"time gtime", "-f|--format= -o|--output=", leading, wrapper},
	{"caffeinate", "-t= -w=", leading, wrapper},
	{"strace ltrace", "-e= -o= -p= -s= -u= -E= -P=", leading, wrapper},
	{"xvfb-run", "-n|--server-num= -s|--server-args= -e|--error-file= -f|--auth-file=", leading, wrapper},
	{"proxychains proxychains4", "-f=", leading, wrapper},
	{"sshpass", "-p= -f= -d= -P=", leading, wrapper},
	{"systemd-run", "-u|--unit= -p|--property= -E|--setenv= --uid= --slice=", leading, wrapper},
	{"unshare nsenter setpriv prlimit numactl valgrind arch", "-t|--target= -arch=", leading, wrapper},
	{"timeout gtimeout", "-k|--kill-after= -s|--signal=", leading, wrapperAfterOperand},
	{"taskset chrt chroot gosu su-exec faketime", "", leading, wrapperAfterOperand},
	{"flock", "-w|--timeout|--wait= -E|--conflict-exit-code=", leading, flock},
	{"env genv", "-u|--unset= -C|--chdir= -S|--split-string= -P= -a|--argv0= -i|--ignore-environment", leading, env},
	{"cross-env cross-env-shell", "", leading, env},
	{"sudo doas pkexec run0", "-u|--user= -g|--group= -h|--host= -p|--prompt= -C|--close-from= -D|--chdir= -R|--chroot= " +
		"-T|--command-timeout= -U|--other-user= -r|--role= -t|--type= -i|--login -s|--shell -e|--edit -l|--list", leading, sudo},
	{"su runuser", "-c|--command= -s|--shell= -g|--group= -u|--user=", 0, su},
	{"script", "-c|--command= -T= -B= -I= -O=", 0, scriptTool},
	{"watch", "-n|--interval= -x|--exec -d|--differences? -q|--equexit=", leading, watch},
	{"eval", "", leading, func(c command) { c.Shell(strings.Join(c.Args, " ")) }},
	{"at batch", "-f= -q= -t=", 0, func(c command) { shellFromInput(c.Process) }},
	{"hyperfine", "-p|--prepare= -s|--setup= -c|--cleanup= -w|--warmup= -r|--runs= -n|--command-name= -S|--shell=", 0, eachIsShell},
	{"concurrently", "-n|--names= -c|--prefix-colors= -p|--prefix= -s|--success= -m|--max-processes=", 0, eachIsShell},
	{"tmux screen", "-L= -S= -f=", leading, terminalSession},
	{"xargs gxargs", "-a|--arg-file= -d|--delimiter= -E= -e|--eof? -I= -J= -i|--replace? -L|--max-lines= -l? -n|--max-args= " +
		"-P|--max-procs= -R= -S= -s|--max-chars= --process-slot-var= -0|--null", leading, xargs},
	{"parallel", parallelOptions, leading, parallel},
}

func wrapper(c command) {
	c.NoOtherEffects()
	if c.Name != "command" || !c.Has("-v -V") {
		c.Run(c.Operands...)
	}
}

func wrapperAfterOperand(c command) {
	c.NoOtherEffects()
	c.Run(option.Parse(c.From(1), "-k= -s=", leading).Operands...)
}

func flock(c command) {
	if word.In(c.Operand(1), "-c --command") {
		c.Shell(c.Operand(2))
		return
	}
	c.Run(c.From(1)...)
}

// withAssignments applies the leading NAME=value words, and returns the rest.
func withAssignments(p trace.Process, args []string) (trace.Process, []string) {
	for len(args) > 0 {
		name, value, ok := strings.Cut(args[0], "=")
		if !ok || strings.ContainsAny(name, "/ ") {
			break
		}
		p, args = p.WithEnv(name, value), args[1:]
	}
	return p, args
}

func env(c command) {
	c.NoOtherEffects()
	p, args := c.Process, c.Operands
	if c.Has("-i") || c.Operand(0) == "-" {
		p = p.WithoutEnv()
	}
	if c.Operand(0) == "-" {
		args = args[1:]
	}
	for _, name := range c.Values("-u") {
		p = p.WithoutEnv(name)
	}
	if c.Has("-C") {
		p = p.In(c.Value("-C"))
	}
	if c.Has("-S") {
		if p.CheckCode(c.Value("-S")) {
			p.Shell("env " + c.Value("-S") + " " + word.Quote(args...))
		} else {
			p.Run(args...)
		}
		return
	}
	if p, args = withAssignments(p, args); len(args) > 0 {
		p.Run(args...)
		return
	}
	p.Print(strings.Join(p.Environ(), "\n") + "\n" + word.Output + "\n")
}

func sudo(c command) {
	c.NoOtherEffects()
	p, args := withAssignments(c.Process, c.Operands)
	if c.Has("-D") {
		p = p.In(c.Value("-D"))
	}
	isShell := len(args) == 0 && c.Has("-i -s") || len(args) == 1 && word.In(effect.ProgramName(args[0]), shellNames)
	switch {
	case c.Has("-l"):
	case c.Has("-e"):
		for _, name := range args {
			c.Edit(name)
		}
	case isShell && c.HasInput() && c.Input() != "":
		shellFromInput(p)
	case isShell:
		c.Perform(effect.OpenRootShell)
	case c.Has("-i -s") && len(args) == 1:
		p.Shell(args[0])
	default:
		p.Run(args...)
	}
}

func su(c command) {
	switch {
	case c.Has("-c"):
		c.Shell(c.Value("-c"))
	case c.Has("-u"):
		c.Run(c.Operands...)
	case c.HasInput():
		shellFromInput(c.Process)
	case !asksForHelp(c.Args):
		c.Perform(effect.OpenRootShell)
	}
}

func scriptTool(c command) {
	if c.Has("-c") {
		c.Shell(c.Value("-c"))
		return
	}
	c.Run(option.Parse(c.Args, "-t= -T=", leading).From(1)...) // BSD: script FILE COMMAND…
}

func watch(c command) {
	if c.Has("-x") {
		c.Run(c.Operands...)
		return
	}
	c.Shell(strings.Join(c.Operands, " "))
}

func eachIsShell(c command) {
	if c.Name == "hyperfine" {
		c.Operands = append(c.Values("-p -s -c"), c.Operands...)
	}
	for _, code := range c.Operands {
		if name, ok := strings.CutPrefix(code, "npm:"); ok {
			code = "npm run " + name
		}
		c.Shell(code)
	}
}

// terminalSession traces the commands that tmux and screen start or type.
func terminalSession(c command) {
	defer printUnknown(c.Invocation)
	if c.Name == "screen" {
		c.Run(option.Parse(c.Args, "-S= -c= -t= -p=", leading).Operands...)
		return
	}
	rest := option.Parse(c.From(1), "-t= -s= -n= -c= -e= -x= -y= -F= -N=", leading).Operands
	switch {
	case len(rest) == 0:
	case word.In(c.Operand(0), "send-keys send") && word.In(rest[len(rest)-1], "Enter C-m"):
		// The pane may be running anything, in any folder.
		c.In(word.Given).Guessing(effect.LaterWords).Shell(strings.Join(rest[:len(rest)-1], ""))
	case !word.In(c.Operand(0), "new-session new new-window neww split-window splitw run-shell run respawn-pane"):
	case len(rest) == 1:
		c.Shell(rest[0])
	default:
		c.Run(rest...)
	}
}

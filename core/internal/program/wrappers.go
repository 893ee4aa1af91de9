package program

import (
	"cmp"
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/option"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// wrappers run the command in their operands. A row must list every option that
// takes a value, or that value would be taken for the program.
var wrappers = []model{
	{"nohup gnohup setsid builtin command busybox toybox chronic unbuffer catchsegv winpty noglob nocorrect " +
		"eatmydata tsocks ifne linux32 linux64", "", leading, wrapper},
	{"exec", "-a=", leading, wrapper},
	{"nice gnice", "-n|--adjustment=", leading, wrapper},
	{"ionice", "-c|--class= -n|--classdata=", leading, wrapper},
	{"choom", "-n|--adjust=", leading, wrapper},
	{"nocache", "-n=", leading, wrapper},
	{"cpulimit", "-l|--limit= -c|--cpu= -s|--signal= -p|--pid= -e|--exe= -P|--path=", leading, wrapper},
	{"trickle", "-d= -u= -w= -t= -l= -n= -L= -P=", leading, wrapper},
	{"stdbuf gstdbuf", "-i|--input= -o|--output= -e|--error=", leading, wrapper},
	{"time gtime", "-f|--format= -o|--output=+", leading, wrapper},
	{"caffeinate", "-t= -w=", leading, wrapper},
	{"fakeroot", "-s=+ -i= -l|--lib= -f|--faked= -b|--fd-base=", leading, wrapper},
	{"strace", "-o|--output=+ -e= -p|--attach= -s|--string-limit= -u|--user= -E|--env= -P|--trace-path= " +
		"-a|--columns= -b|--detach-on= -I|--interruptible= -O= -S= -U= -X= --trace= --signal=", leading, wrapper},
	{"ltrace", "-o|--output=+ -a|--align= -A= -D|--debug= -e= -F= -l|--library= -n|--indent= -p= -s= -u= " +
		"-w|--where= -x=", leading, wrapper},
	{"valgrind", "--log-file=+ --xml-file=+", leading, profiler},
	{"perf", "", leading, perf},
	{"xvfb-run", "-n|--server-num= -s|--server-args= -e|--error-file=+ -f|--auth-file= -p|--xauth-protocol= " +
		"-w|--wait=", leading, wrapper},
	{"proxychains proxychains4", "-f=", leading, wrapper},
	{"torsocks", "-u|--user= -p|--pass= -a|--address= -P|--port=", leading, wrapper},
	{"sshpass", "-p= -f= -d= -P=", leading, wrapper},
	{"rlwrap", "-l|--logfile=+ -H|--history-filename= -b= -C= -D= -e= -f= -g= -M= -O= -P= -q= -s= -S= -t= -w= -z=",
		leading, wrapper},
	{"tini", "-p= -e=", leading, wrapper},
	{"dumb-init", "-r|--rewrite=", leading, wrapper},
	{"dbus-run-session", "--config-file= --dbus-daemon=", leading, wrapper},
	{"systemd-run", "-u|--unit= -p|--property= -E|--setenv= -H|--host= -M|--machine= --uid= --gid= --slice= " +
		"--description= --nice= --service-type= --working-directory= --on-active= --on-calendar=", leading, wrapper},
	{"systemd-inhibit", "--what= --who= --why= --mode=", leading, wrapper},
	{"systemd-cat", "-t|--identifier= -p|--priority=", leading, wrapper},
	{"sandbox-exec", "-f= -n= -p= -D=", leading, wrapper},
	{"firejail", "--output=+", leading, wrapper},
	{"unshare", "-R|--root= -w|--wd= -S|--setuid= -G|--setgid= --map-user= --map-group= --map-users= --map-groups= " +
		"--propagation= --setgroups= --monotonic= --boottime=", leading, wrapper},
	{"nsenter", "-t|--target= -S|--setuid= -G|--setgid= -W|--wdns= -m? -u? -i? -n? -p? -C? -U? -T? -r? -w?",
		leading, wrapper},
	{"setpriv", "--ruid= --euid= --reuid= --rgid= --egid= --regid= --groups= --inh-caps= --ambient-caps= " +
		"--bounding-set= --securebits= --pdeathsig= --selinux-label= --apparmor-profile=", leading, wrapper},
	{"prlimit", "-p|--pid= -o|--output=", leading, wrapper}, // Its -o lists columns.
	{"numactl", "-i|--interleave= -m|--membind= -N|--cpunodebind= -C|--physcpubind= -p|--preferred= " +
		"-P|--preferred-many=", leading, wrapper},
	{"arch", "-arch= -d= -e= -arm64 -arm64e -x86_64 -i386", leading, wrapper},
	{"timeout gtimeout", "-k|--kill-after= -s|--signal=", leading, wrapperAfterOperand},
	{"taskset gosu su-exec setuidgid envdir", "", leading, wrapperAfterOperand},
	{"faketime", "-p= --date-prog=", leading, wrapperAfterOperand},
	{"chrt", "-T|--sched-runtime= -P|--sched-period= -D|--sched-deadline=", leading, wrapperAfterOperand},
	{"chroot", "--userspec= --groups= -u= -g= -G=", leading, wrapperAfterOperand},
	{"setarch", "", leading, setarch},
	{"flock", "-w|--timeout|--wait= -E|--conflict-exit-code=", leading, flock},
	{"env genv", "-u|--unset= -C|--chdir= -S|--split-string= -P= -a|--argv0= -i|--ignore-environment", leading, env},
	{"cross-env cross-env-shell", "", leading, env},
	{"sudo sudoedit", "-u|--user= -g|--group= -h|--host= -p|--prompt= -C|--close-from= -D|--chdir= -R|--chroot= " +
		"-T|--command-timeout= -U|--other-user= -r|--role= -t|--type= -a|--auth-type= -c|--login-class= " +
		"-i|--login -s|--shell -e|--edit -l|--list", leading, sudo},
	{"doas", "-u= -a= -C=", leading, sudo},
	{"pkexec run0", "-u|--user= -g|--group= -D|--chdir= --setenv= --unit= --property= --nice=", leading, sudo},
	{"su runuser", "-c|--command|--session-command= -s|--shell= -g|--group= -G|--supp-group= -u|--user= " +
		"-w|--whitelist-environment=", 0, su},
	{"script", "", leading, scriptTool},
	{"watch", "-n|--interval= -x|--exec -d|--differences? -q|--equexit=", leading, watch},
	{"nodemon", "-x|--exec= -w|--watch= -e|--ext= -i|--ignore= -d|--delay= --config= -s|--signal=", leading, nodemon},
	{"entr", "", leading, entr},
	{"eval", "", leading, func(c command) { c.Shell(strings.Join(c.Args, " ")) }},
	{"at batch", "-f= -q= -t=", 0, func(c command) { shellFromInput(c.Process) }},
	{"hyperfine", "-p|--prepare= -s|--setup= -c|--cleanup= -C|--conclude= -w|--warmup= -r|--runs= -m|--min-runs= " +
		"-M|--max-runs= -n|--command-name= -S|--shell= --export-json=+ --export-csv=+ --export-markdown=+",
		0, eachIsShell},
	{"concurrently", "-n|--names= -c|--prefix-colors= -p|--prefix= -s|--success= -m|--max-processes=", 0, eachIsShell},
	{"tmux screen", "-L= -S= -f=", leading, terminalSession},
	{"xargs gxargs", xargsOptions, leading, xargs},
	{"parallel", parallelOptions, leading, parallel},
}

func wrapper(c command) {
	c.NoOtherEffects()
	if c.Name != "command" || !c.Has("-v -V") {
		c.Run(c.Operands...)
	}
}

// profiler is a wrapper that leaves reports in files of its own choosing.
func profiler(c command) { c.Run(c.Operands...) }

func perf(c command) {
	const options = "-o|--output=+ -e|--event= -p|--pid= -t|--tid= -C|--cpu= -F|--freq= -c|--count= -r|--repeat= " +
		"-I= -x= -m= -D= -G= --call-graph="
	if !word.In(c.Operand(0), "stat record trace") {
		opaque(c.Invocation)
		return
	}
	c.parsed = option.Parse(c.From(1), options, leading)
	c.openOutputs()
	profiler(c)
}

// setarch takes an architecture before its options, or none.
func setarch(c command) {
	if len(c.Options) > 0 {
		wrapper(c)
		return
	}
	wrapperAfterOperand(c)
}

// wrapperAfterOperand models a wrapper whose first operand is its own, as in `timeout 5 COMMAND`.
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
	p, args = withAssignments(p, args)
	if len(args) > 0 {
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
	case c.Has("-e") || c.Name == "sudoedit":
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

// scriptTool records a terminal in the file that its first operand names. Linux's
// takes the command as an option, which may come last. BSD's takes it after the file.
func scriptTool(c command) {
	const (
		linuxOptions = "-c|--command= -I|--log-in=+ -O|--log-out=+ -B|--log-io=+ -T|--log-timing=+ -t|--timing? " +
			"-m|--logging-format= -E|--echo= -o|--output-limit="
		bsdOptions = "-t= -T="
	)
	bsd := option.Parse(c.Args, bsdOptions, leading)
	hasCommand := bsd.Operand(1) != "" && !strings.HasPrefix(bsd.Operand(1), "-")
	if hasCommand && !bsd.Has("-c --command -I -O -B") {
		c.writeExtra(bsd.Operand(0))
		c.Run(bsd.From(1)...)
		return
	}
	c.parsed = option.Parse(c.Args, linuxOptions, 0)
	c.openOutputs()
	c.writeExtra(c.Operand(0))
	c.Shell(c.Value("-c"))
}

// nodemon runs a script, or the command of --exec, whenever a file changes.
func nodemon(c command) {
	c.Shell(cmp.Or(c.Value("-x"), "node") + " " + word.Quote(c.Operands...))
}

// entr runs a command whenever a file changes. With -s the command is shell code.
func entr(c command) {
	if c.Has("-s") {
		c.Shell(c.Operand(0))
		return
	}
	c.Run(c.Operands...)
}

func watch(c command) {
	if c.Has("-x") {
		c.Run(c.Operands...)
		return
	}
	c.Shell(strings.Join(c.Operands, " "))
}

// eachIsShell models a program whose every operand is a line of shell code.
func eachIsShell(c command) {
	if c.Name == "hyperfine" {
		c.Operands = append(c.Values("-p -s -c -C"), c.Operands...)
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
	c.endSessions()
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

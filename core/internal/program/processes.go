package program

import (
	"cmp"
	"slices"
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/option"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// Ending processes.
//
// `pkill node` and `ps aux | grep node | awk '{print $2}' | xargs kill` do the same.
// So a program that lists processes prints text with a label, a search narrows the
// label or drops it, and kill looks for it among its arguments.

const matchOptions = "-u|-U|--user|--uid|--euid= --signal= -P|--parent= -g|--pgroup= -G|--group= -t|--terminal= " +
	"-F|--pidfile= -s|--session= -n|--newest -d|--delimiter= --cgroup= --ns="

const killallOptions = "-u|--user= -s|--signal= -t= -y|--younger-than= -o|--older-than="

var processTools = []model{
	{"kill", "", leading, kill},
	{"pkill killall pskill tskill fkill fkill-cli", "", 0, killByName},
	{"pgrep pidof", matchOptions, 0, findProcesses},
	{"ps", "-C= -p|--pid|-q= --ppid= -o|--format= -u|-U|--user= -t= -g=", 0, listProcesses},
	{"lsof", "-c= -p= -u= -i?", 0, listOpenFiles},
	{"tasklist", "", leading, tasklist},
	{"squeue atq", "-j|--jobs= -n|--name=", 0, listJobs},
	{"scancel atrm", "", 0, cancelJobs},
	{"taskkill", "", leading, taskkill},
}

// Many unrelated processes share each of these names. A project's own program, or a
// tool such as vite, is left out: whoever names one means the few that it has started.
const (
	runtimes = "node nodejs bun deno npm npx pnpm yarn tsx electron python pythonw py pypy uv ruby java javaw php " +
		"perl dotnet mono go cargo r rsession julia beam beam.smp erl bash zsh sh fish pwsh powershell cmd conhost"
	applications = "code code-insiders codium cursor windsurf zed idea pycharm webstorm goland rider studio xcode " +
		"devenv vim nvim emacs sublime_text notepad notepad++ claude codex gemini copilot opencode " +
		"chrome chromium chromium-browser google-chrome firefox safari edge msedge brave opera arc " +
		"terminal iterm windowsterminal gnome-terminal konsole alacritty kitty wezterm ghostty warp tmux screen " +
		"slack discord teams zoom zoom.us outlook thunderbird mail spotify obsidian notion figma excel winword " +
		"powerpnt soffice blender unity unrealeditor godot photoshop obs matlab jupyter jupyter-lab " +
		"explorer svchost windowserver loginwindow xorg gnome-shell plasmashell ssh wsl " +
		"docker dockerd containerd com.docker.backend qemu virtualbox ollama"
	// These take SIGHUP as a request to read their settings again.
	daemons = "postgres mysqld mariadbd mongod redis-server nginx httpd apache php-fpm sshd"
)

// patternMarks are pairs that take a regular expression back to the plain name.
var patternMarks = []string{
	".*", "", `\b`, "", `\.`, ".", "*", "", "^", "", "$", "", "[", "", "]", "", "(", "", ")", "",
}

// namesOneOf reports whether a pattern, or one of its alternatives, is no more than a
// name in the list. It may have a folder, a version or a maker's name with it.
func namesOneOf(list, pattern string) bool {
	pattern = strings.NewReplacer(patternMarks...).Replace(strings.ToLower(pattern))
	for name := range strings.SplitSeq(strings.ReplaceAll(pattern, `\|`, "|"), "|") {
		words := strings.Fields(name)
		words = slices.DeleteFunc(words, func(w string) bool {
			return word.In(w, "google microsoft visual android desktop helper browser")
		})
		name = strings.TrimPrefix(strings.Join(words, " "), "studio ")
		if _, program, inFolder := strings.Cut(name, "bin/"); inFolder && isSystemFolder(name) {
			name = program
		}
		name = strings.TrimRight(strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".app"), "0123456789.")
		if word.In(name, list) {
			return true
		}
	}
	return false
}

func isSystemFolder(name string) bool {
	return strings.HasPrefix(name, "/usr/") || strings.HasPrefix(name, "/bin/") ||
		strings.HasPrefix(name, "/opt/homebrew/")
}

func isSharedName(pattern string) bool {
	return namesOneOf(runtimes+" "+applications+" "+daemons, pattern)
}

// signalOf is the signal that a command sends, without "SIG", and its other arguments.
func signalOf(args []string) (signal string, rest []string) {
	const signals = "HUP INT QUIT ABRT KILL TERM USR1 USR2 CONT STOP TSTP WINCH INFO"
	for i, arg := range args {
		name := strings.TrimPrefix(strings.TrimPrefix(strings.ToUpper(arg), "--SIGNAL="), "-")
		name = strings.TrimPrefix(name, "SIG")
		if strings.HasPrefix(arg, "-") && (word.In(name, signals) || name != "" && strings.Trim(name, "0123456789") == "") {
			return name, slices.Delete(slices.Clone(args), i, i+1)
		}
	}
	return "", args
}

func onlyNotifies(signal string) bool { return word.In(signal, "0 USR1 USR2 CONT WINCH INFO") }

func kill(c command) {
	c.NoOtherEffects()
	signal, _ := signalOf(c.Args[:min(1, len(c.Args))])
	if len(c.Args) > 1 && c.Args[0] == "-s" {
		signal = strings.TrimPrefix(c.Args[1], "SIG")
	}
	switch {
	case len(c.Args) == 0 || signal == "0" || c.Args[0] == "-l":
	case slices.Contains(c.Args[1:], "-1"): // This id stands for all processes.
		c.Perform(effect.KillEverything)
	case !onlyNotifies(signal) && c.HasLabel(strings.Join(c.Args, " "), trace.ProcessesByName):
		c.Perform(effect.EndByName)
	case c.HasLabel(strings.Join(c.Args, " "), trace.EverySession):
		c.Perform(effect.EndAllSupervised)
	}
}

// withoutSignal parses a command again, since -TERM would read as a row of options.
func (c command) withoutSignal(spec string) (signal string, rest command) {
	signal, args := signalOf(c.Args)
	c.parsed = option.Parse(args, spec, 0)
	return cmp.Or(signal, strings.TrimPrefix(c.Value("--signal"), "SIG")), c
}

// picksFew reports whether options tie the processes to a parent, a terminal or a time.
func (c command) picksFew() bool {
	return c.Has("--parent --pgroup -t --pidfile --session --newest --cgroup --ns --younger-than")
}

func killByName(c command) {
	c.NoOtherEffects()
	spec := killallOptions
	if c.Name == "pkill" {
		spec = matchOptions
	}
	signal, c := c.withoutSignal(spec)
	if onlyNotifies(signal) || c.picksFew() || c.Has("--help") {
		return
	}
	if c.Has("-u") && len(c.Operands) == 0 || c.Name == "pkill" && word.In(c.Operand(0), ". .*") {
		c.Perform(effect.KillEverything)
	}
	// An empty pattern matches every process.
	if c.Name == "pkill" && c.Operand(0) == word.Unset {
		c.ifUnset().PerformOn(effect.EndByName, effect.Target{Name: word.Unset})
	}
	for _, name := range c.Operands {
		if reloads := word.In(signal, "HUP 1") && namesOneOf(daemons, name); !reloads {
			c.endByName(name)
		}
	}
}

func (c command) endByName(pattern string) {
	if isSharedName(pattern) {
		c.PerformOn(effect.EndByName, effect.Target{Name: pattern})
	}
}

func taskkill(c command) {
	defer printUnknown(c.Invocation)
	s := slashArgs(c)
	if len(s.switches) == 0 { // It also takes its options with dashes.
		for i, arg := range c.Args[:max(0, len(c.Args)-1)] {
			name := strings.ToLower(strings.TrimPrefix(arg, "-"))
			s.after[name] = append(s.after[name], c.Args[i+1])
		}
	}
	names, picksFew := readTaskFilters(s.after["fi"])
	names = append(names, s.after["im"]...)
	switch {
	case s.has("?"):
	case s.value("im") == "*":
		c.Perform(effect.KillEverything)
	case picksFew:
	case c.HasLabel(strings.Join(s.after["pid"], " "), trace.ProcessesByName):
		c.Perform(effect.EndByName)
	default:
		c.endByName(strings.Join(names, "|"))
	}
}

// endWithWMIC reads `wmic process where name='node.exe' delete`.
func (c command) endWithWMIC() {
	line := strings.ToLower(unquote(strings.Join(c.Args, " ")))
	condition, isProcess := strings.CutPrefix(line, "process where ")
	condition, ends := strings.CutSuffix(strings.Replace(condition, " call terminate", " delete", 1), " delete")
	name, isName := strings.CutPrefix(strings.NewReplacer(" like ", "=", " ", "", "%", "").Replace(condition), "name=")
	if isProcess && ends && isName {
		c.endByName(name)
	}
}

package program

import (
	"slices"
	"strconv"
	"strings"

	"safety-net/core/host/paths"
	"safety-net/core/host/place"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/git"
	"safety-net/core/internal/option"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

const gitOptions = "-C= -c= --git-dir= --work-tree= --namespace= --super-prefix= --config-env= --attr-source= " +
	"--exec-path?"

var gitTools = []model{
	{"git", gitOptions, leading, gitTool},
	{"git-reset git-clean git-checkout git-restore git-push git-branch git-stash git-rm", "", 0, gitByOwnName},
	{"git-filter-repo bfg", "", 0, gitByOwnName},
}

// gitByOwnName is a subcommand that is run as a program. BFG does what filter-repo does.
func gitByOwnName(c command) {
	subcommand := strings.TrimPrefix(c.Name, "git-")
	if c.Name == "bfg" {
		subcommand = "filter-repo"
	}
	c.Run(append([]string{"git", subcommand}, c.Args...)...)
}

// gitCommand is a git subcommand with its arguments parsed.
type gitCommand struct {
	command
	subcommand    string
	globalOptions []option.Option   // those before the subcommand, in order
	settings      map[string]string // from -c and the environment, by lower-case key
	elsewhere     bool              // the repository is not the one around the folder
	output        string            // the line that it prints last
}

func (g *gitCommand) repository() place.Repository {
	return place.FindRepository(g.Disk(), g.Resolve("."))
}

func gitTool(c command) {
	if c.Has("--help -h --version") {
		c.Operands = nil
	}
	for _, folder := range c.Values("-C") {
		c.Process = c.In(folder)
	}
	g := &gitCommand{command: c, output: word.Output, settings: gitSettings(c), globalOptions: c.Options}
	g.elsewhere = c.Has("--git-dir --work-tree")
	for _, name := range []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE"} {
		_, set := c.LookupEnv(name)
		g.elsewhere = g.elsewhere || set
	}
	args, ok := g.expandAliases(c.Operands)
	if !ok {
		return
	}
	if len(args) == 0 {
		args = []string{"help"}
	}
	g.run(args[0], args[1:])
}

func (g *gitCommand) run(subcommand string, args []string) {
	g.subcommand, g.Args = subcommand, args
	if !word.Known(g.subcommand) {
		g.Perform(effect.PassUnknownOption)
	}
	if word.In(g.subcommand, gitLeavesFiles) {
		g.NoOtherEffects()
	} else if g.Dir() != g.Step.Dir {
		g.revise(".") // With -C it works in another folder than its step.
	}
	if word.In(g.subcommand, gitPrintsDiffs) {
		g.printTo(option.Parse(g.Args, "--output=", 0).Value("--output"))
	}
	g.checkTransport()
	g.runConfiguredPrograms()
	for _, sub := range gitSubcommands {
		if !word.In(g.subcommand, sub.names) {
			continue
		}
		g.parsed = option.Parse(g.Args, sub.spec, gnu)
		onlyHelps := g.Has("--help") || g.Has("-h") && subcommand != "grep"
		if !onlyHelps {
			sub.run(g)
		}
	}
	if g.changesOnlyState() {
		g.revise(".")
	}
	g.Print(g.output + "\n")
}

// changesOnlyState reports whether a command that leaves the files moves a ref or
// changes the index, which makes it a step of the history.
func (g *gitCommand) changesOnlyState() bool {
	switch g.subcommand {
	case "add":
		return !g.Has("-n")
	case "branch", "tag":
		return len(g.Operands) > 0 && !g.Has("-l --list --contains --merged --no-merged --points-at")
	case "symbolic-ref":
		return len(option.Parse(g.Args, "-m=", 0).Operands) > 1
	case "fetch":
		return slices.ContainsFunc(g.Args, func(arg string) bool { return strings.Contains(arg, ":") })
	}
	return false
}

// gitLeavesFiles are the subcommands that change no file but those that their models report.
const gitLeavesFiles = "status log diff show blame annotate grep ls-files ls-tree ls-remote rev-parse rev-list " +
	"cat-file describe shortlog show-ref show-branch for-each-ref merge-base merge-tree name-rev check-ignore " +
	"check-attr cherry count-objects diff-tree diff-files diff-index range-diff whatchanged verify-commit " +
	"verify-tag version help var symbolic-ref reflog branch tag remote config fetch push add fsck notes"

// gitPrintsDiffs are the subcommands that take the options of diff, and with those --output.
const gitPrintsDiffs = "diff log show whatchanged diff-tree diff-files diff-index range-diff rev-list shortlog " +
	"blame annotate reflog stash format-patch"

// gitBuiltIn are further subcommands, which no alias can replace.
const gitBuiltIn = "am apply archive bisect bundle checkout cherry-pick clean clone commit format-patch gc init " +
	"merge merge-file mv pull rebase reset restore revert rm stash submodule switch worktree update-ref " +
	"update-index prune filter-branch"

func gitSettings(c command) map[string]string {
	settings := map[string]string{}
	add := func(key, value string) {
		if !word.Known(key) {
			c.Perform(effect.PassUnknownOption)
		}
		settings[strings.ToLower(key)] = value
	}
	if count, ok := c.LookupEnv("GIT_CONFIG_COUNT"); ok {
		for i := range min(atoi(count, 0), 100) {
			add(c.Getenv("GIT_CONFIG_KEY_"+strconv.Itoa(i)), c.Getenv("GIT_CONFIG_VALUE_"+strconv.Itoa(i)))
		}
	}
	if list, ok := c.LookupEnv("GIT_CONFIG_PARAMETERS"); ok {
		for entry := range strings.SplitSeq(list, "' '") {
			key, value, _ := strings.Cut(strings.ReplaceAll(entry, "'", ""), "=")
			add(key, value)
		}
	}
	for _, setting := range c.Options {
		if key, value, _ := strings.Cut(setting.Value, "="); setting.Is("-c") {
			add(key, value)
		} else if setting.Is("--config-env") {
			add(key, c.Getenv(value))
		}
	}
	return settings
}

// expandAliases rewrites args until they start with a real subcommand. It
// reports false when it has dealt with the command itself.
func (g *gitCommand) expandAliases(args []string) ([]string, bool) {
	const maxAliases = 5
	for depth := 0; len(args) > 0 && !word.In(args[0], gitLeavesFiles) && !word.In(args[0], gitBuiltIn); depth++ {
		definition, inline := g.settings["alias."+strings.ToLower(args[0])]
		if !inline {
			definition = g.storedAlias(args[0])
		}
		if !inline && definition == "" {
			break
		}
		code, isShell := strings.CutPrefix(definition, "!")
		if inline && (isShell || definition == "" || !word.Known(definition)) || depth == maxAliases {
			g.Perform(effect.RunOpaqueAlias)
			return nil, false
		}
		if isShell {
			g.Shell(code+` "$@"`, args...)
			return nil, false
		}
		expansion := strings.Fields(unquote(definition))
		args, g.elsewhere = slices.Concat(option.Parse(expansion, "-c= -C=", leading).Operands, args[1:]), true
	}
	return args, true
}

// storedAlias finds an alias that the call has defined, or else the one in git's settings.
func (g *gitCommand) storedAlias(name string) string {
	defined := *trace.Memory[definedAliases](g.Process)
	if definition := defined[strings.ToLower(name)]; definition != "" || g.Remote() {
		return definition
	}
	repository := g.repository()
	return word.Literal(git.ReadConfig(g.Host(), repository.Git, repository.Common)["alias."+strings.ToLower(name)])
}

// definedAliases are the git aliases that the call has defined, by lower-case name.
type definedAliases map[string]string

func (g *gitCommand) defineAlias(name, definition string) {
	aliases := trace.Memory[definedAliases](g.Process)
	if *aliases == nil {
		*aliases = definedAliases{}
	}
	(*aliases)[strings.ToLower(name)] = definition
}

func (g *gitCommand) checkTransport() {
	connects := word.In(g.subcommand, "clone fetch pull push ls-remote submodule") ||
		g.subcommand == "remote" && slices.Contains(g.Args, "update") ||
		g.subcommand == "archive" && strings.Contains(strings.Join(g.Args, " "), "--remote")
	if !connects {
		return
	}
	command, isSet := g.settings["core.sshcommand"]
	replaced := isSet && !isPlainSSH(command) || g.SetByCall("GIT_SSH_COMMAND") && !isPlainSSH(g.Getenv("GIT_SSH_COMMAND"))
	if g.subcommand == "clone" { // It has a -c of its own.
		replaced = replaced || strings.Contains(strings.ToLower(strings.Join(g.Args, " ")), "core.sshcommand=")
	}
	if replaced || g.SetByCall("GIT_SSH") || g.SetByCall("GIT_SSH_VARIANT") {
		g.Perform(effect.ReplaceTransport)
	}
}

// runConfiguredPrograms traces the commands that the call hands git to run.
func (g *gitCommand) runConfiguredPrograms() {
	const programs = "core.pager core.editor core.fsmonitor core.sshcommand sequence.editor diff.external " +
		"credential.helper"
	if len(g.settings) > 0 {
		for key := range strings.FieldsSeq(programs) {
			g.Shell(strings.TrimPrefix(g.settings[key], "!"))
		}
	}
	for name := range strings.FieldsSeq("GIT_PAGER GIT_EDITOR GIT_SEQUENCE_EDITOR GIT_EXTERNAL_DIFF GIT_SSH_COMMAND") {
		if g.SetByCall(name) {
			g.WithoutEnv(name).Shell(g.Getenv(name))
		}
	}
}

// target is an operation's target, with the repository that git runs in.
func (g *gitCommand) target(t effect.Target) effect.Target {
	if !g.elsewhere && !g.Remote() {
		t.Repository = g.Resolve(".")
	}
	return t
}

// discards reports an operation that loses something in the repository around the
// working folder.
func (g *gitCommand) discards(verb effect.Verb, t effect.Target) { g.discardsIn(".", verb, t) }

// discardsIn is [gitCommand.discards] for another work tree.
func (g *gitCommand) discardsIn(folder string, verb effect.Verb, t effect.Target) {
	_, recurses := g.settings["submodule.recurse"]
	t.BeyondWorkTree = t.BeyondWorkTree || recurses || g.Has("--recurse-submodules")
	e := effect.Effect{Kind: effect.Operate, Remote: g.Remote()}
	e.Operation = &effect.Operation{Tool: "git", Verb: verb, Target: g.target(t)}
	if !g.elsewhere {
		e.Path = g.Resolve(folder)
	}
	g.Report(e)
}

// pathsAt is the target of a subcommand that acts on the named paths.
func (g *gitCommand) pathsAt(names []string) effect.Target {
	var t effect.Target
	for _, name := range names {
		t.Paths = append(t.Paths, paths.Join(g.Resolve("."), g.Host().Path(name)))
	}
	return t
}

// checkStructure reports an unknown value where an option could stand.
func (g *gitCommand) checkStructure() {
	operands := g.Operands
	if g.Dashes >= 0 {
		operands = operands[:g.Dashes]
	}
	if slices.ContainsFunc(operands, mayBeOption) ||
		slices.ContainsFunc(g.Options, func(o option.Option) bool { return !word.Known(o.Name) }) {
		g.Perform(effect.PassUnknownOption)
	}
}

package program

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"safety-net/core/effect"
	"safety-net/core/option"
	"safety-net/core/place"
	"safety-net/core/word"
)

// gitSubcommands each report whether they have printed what git would.
var gitSubcommands = []struct {
	names, spec string
	run         func(gitCommand) bool
}{
	{"show diff log blame annotate cat-file whatchanged", "-G= -S= -L= -n= -U? --grep= --author= --format|--pretty? --since= --until= -p|-u|--patch", gitShow},
	{"grep", grepOptions + "--name-only", gitGrep},
	{"add stage hash-object", "-n|--dry-run --pathspec-from-file=", gitAdd},
	{"commit", "-m|--message= -F|--file= -C= -c= --author= --date= -t|--template= --trailer= --fixup= --squash=", gitCommit},
	{"rev-parse", "", gitRevParse},
	{"ls-files", "-z", gitListFiles},
	{"checkout", "-b= -B= --orphan= -f|--force -t --track? -d|--detach -p|--patch --conflict= --pathspec-from-file= --recurse-submodules? -2|-3|--ours|--theirs", gitCheckout},
	{"switch", "-c|--create= -C|--force-create= --orphan= -f|--force --discard-changes -d|--detach -t --track? --conflict= --recurse-submodules?", gitSwitch},
	{"restore", "-s|--source= -S|--staged -W|--worktree -p|--patch --conflict= --pathspec-from-file= --recurse-submodules?", gitRestore},
	{"reset", "--hard --mixed --merge --soft --keep --pathspec-from-file= --recurse-submodules?", gitReset},
	{"clean", "-f|--force -n|--dry-run -e|--exclude= -i|--interactive", gitClean},
	{"rm", "-f|--force -n|--dry-run --cached --pathspec-from-file=", gitRemove},
	{"mv", "-n|--dry-run", func(g gitCommand) bool { g.Run(append([]string{"mv", "--"}, g.Operands...)...); return false }},
	{"push", "-f|--force --force-with-lease? --force-if-includes -d|--delete --mirror --prune --progress -n|--dry-run " +
		"-o|--push-option= --repo= --receive-pack|--exec= --all|--branches --follow-tags", gitPush},
	{"branch", "-d|--delete -D -f|--force -m|--move -M -c|--copy -C -r|--remotes -u|--set-upstream-to= --format= --sort= --points-at=", gitBranch},
	{"tag", "-d|--delete -m|--message= -F|--file= -u= --format= --sort=", gitTag},
	{"stash", "-m|--message=", gitStash},
	{"rebase merge difftool", "--abort --autostash -x|--exec|--extcmd= -m|--message= -s|--strategy= -X= --onto=", gitIntegrate},
	{"worktree", "-f|--force -b= -B= --reason=", gitWorktree},
	{"reflog gc prune update-ref filter-branch filter-repo read-tree checkout-index",
		"-n|--dry-run --prune? --analyze -m= --reset -f|--force", gitMaintenance},
	{"submodule bisect", "", gitRunEach},
	{"clone", "-b|--branch= -o|--origin= -c|--config= --depth= --reference= --filter= -j|--jobs=", gitClone},
	{"config", "-f|--file= --type= --default=", gitConfig},
	{"credential", "", gitCredential},
}

func gitShow(g gitCommand) bool {
	namesOnly := g.Has("--stat --name-only --name-status --numstat --shortstat --summary --quiet -s -e -t") && !g.Has("-p")
	if g.subcommand == "log" && !g.Has("-p") {
		namesOnly = true
	}
	for _, operand := range g.Operands {
		name := operand[strings.LastIndexByte(operand, ':')+1:]
		switch {
		case strings.HasPrefix(operand, ":!") || strings.HasPrefix(operand, ":(") || strings.HasPrefix(operand, ":^"):
		case namesOnly:
			g.Use(name)
		case name != operand || g.Dashes >= 0 || plainlySecret(name) || exists(g.Process, name):
			g.Print(g.Derive(g.Read(name)))
		}
	}
	return false
}

func gitGrep(g gitCommand) bool {
	names := g.Operands
	if !g.Has("-e -f") {
		names = g.From(1)
	}
	for _, name := range names {
		if !strings.HasPrefix(name, ":") && !g.Has("-l -q -c --name-only") {
			g.Print(g.Derive(g.Read(name)))
		}
	}
	return false
}

// gitAdd counts staging a file as passing it on, since a push is next.
func gitAdd(g gitCommand) bool {
	for _, name := range g.Operands {
		if !g.Has("-n") && !strings.HasPrefix(name, ":") {
			g.ReadByName(name)
		}
	}
	return false
}

func gitCommit(g gitCommand) bool {
	if name := g.Value("-F"); name != "" {
		g.Read(name)
	}
	return false
}

func gitRevParse(g gitCommand) bool {
	if len(g.Args) != 1 || g.elsewhere || !word.In(g.Args[0], "--show-toplevel --git-dir --absolute-git-dir --git-common-dir") {
		if g.Has("--abbrev-ref --short --verify") || g.Operand(0) == "HEAD" {
			g.Print(word.Name + "\n")
		} else {
			g.Print(word.Given + "\n")
		}
		return true
	}
	repository := place.FindRepository(g.Disk(), g.Resolve("."))
	switch {
	case repository.Top == "":
		return false
	case g.Has("--show-toplevel"):
		g.prints(repository.Top)
	case g.Has("--git-common-dir"):
		g.prints(repository.Common)
	default:
		g.prints(repository.Git)
	}
	return true
}

func gitListFiles(g gitCommand) bool {
	everything := len(g.Args) == 0 || slices.Equal(g.Args, []string{"-z"})
	if everything {
		g.Print("./" + word.Every + "\n")
	}
	return everything
}

func gitCheckout(g gitCommand) bool {
	g.checkStructure()
	creates := g.Has("-b -B --orphan")
	switch {
	case g.Has("-f"):
		g.discardsAt("git.checkout-force", ".", g.Has("-B"))
	case g.Has("-B"):
		g.discards("git.branch-force-move")
	case creates:
	case g.Has("--pathspec-from-file"):
		g.discards("git.checkout-pathspec-from-file")
	case g.Dashes > 0 && len(g.Operands) > g.Dashes:
		g.discards("git.checkout-ref-path")
	case g.Dashes == 0 && len(g.Operands) > 0 || g.Has("-p"):
		g.discards("git.checkout-double-dash")
	case len(g.Operands) > 1:
		g.discards("git.checkout-ambiguous")
	case len(g.Operands) == 1 && g.Dashes < 0 && !g.Has("-d -t --track") && (g.Has("--ours") || g.isPathspec(g.Operand(0))):
		g.discards("git.checkout-double-dash")
	}
	return false
}

func (g gitCommand) isPathspec(operand string) bool {
	return operand != "" && (strings.ContainsAny(operand[:1], "./:") || strings.HasSuffix(operand, "/") ||
		strings.ContainsAny(operand, "*?[") || exists(g.Process, operand))
}

func gitSwitch(g gitCommand) bool {
	g.checkStructure()
	switch {
	case g.Has("--discard-changes"):
		g.discardsAt("git.switch-discard-changes", ".", g.Has("-C"))
	case g.Has("-f"):
		g.discardsAt("git.switch-force", ".", g.Has("-C"))
	case g.Has("-C"):
		g.discards("git.branch-force-move")
	}
	return false
}

func gitRestore(g gitCommand) bool {
	g.checkStructure()
	switch {
	case len(g.Operands) == 0 && !g.Has("-p --pathspec-from-file"):
	case g.Has("-W"):
		g.discards("git.restore-worktree")
	case !g.Has("-S"):
		g.discards("git.restore-unstaged")
	}
	return false
}

func gitReset(g gitCommand) bool {
	g.checkStructure()
	if g.Has("--hard") {
		g.discardsAt("git.reset-hard", ".", len(g.Operands) > 0)
	} else if g.Has("--merge") {
		g.discardsAt("git.reset-merge", ".", len(g.Operands) > 0)
	}
	return false
}

func gitClean(g gitCommand) bool {
	g.checkStructure()
	// A build file's clean step, kept to what is ignored or built, discards no work.
	isWork := func(name string) bool { return !place.IsBuildFolder(path.Base(name)) }
	if g.InScript() && (g.Has("-X") || len(g.Operands) > 0 && !slices.ContainsFunc(g.Operands, isWork)) {
		return false
	}
	if (g.Has("-f") || g.settings["clean.requireforce"] != "") && !g.Has("-n") {
		g.discardsAt("git.clean-force", ".", len(g.Values("-f")) > 1)
	}
	return false
}

func gitRemove(g gitCommand) bool {
	g.checkStructure()
	if g.Has("-f") && !g.Has("--cached -n") {
		g.discards("git.rm-force")
	}
	return false
}

func gitPush(g gitCommand) bool {
	g.checkStructure()
	refspecs := g.From(1)
	starts := func(prefix string) bool {
		return slices.ContainsFunc(refspecs, func(refspec string) bool { return len(refspec) > 1 && strings.HasPrefix(refspec, prefix) })
	}
	switch {
	case g.Has("-n"):
	case g.Has("--mirror"):
		g.Do("git.push-mirror")
	case g.Has("-f") || starts("+"):
		g.Do("git.push-force")
	case g.Has("-d --prune") || starts(":"):
		g.Do("git.push-delete")
	case g.Has("--force-with-lease") && g.pushesMain(refspecs):
		g.Do("git.push-lease-main")
	}
	return false
}

func (g gitCommand) pushesMain(refspecs []string) bool {
	if len(refspecs) == 0 {
		refspecs = []string{"HEAD"}
	}
	return g.Has("--all") || slices.ContainsFunc(refspecs, func(refspec string) bool {
		branch := strings.TrimPrefix(refspec[strings.LastIndexByte(refspec, ':')+1:], "refs/heads/")
		if branch == "HEAD" || branch == "@" || !word.Known(branch) {
			branch = place.FindRepository(g.Disk(), g.Resolve(".")).Branch(g.Host(), g.Disk())
		}
		return branch == "main" || branch == "master"
	})
}

func gitBranch(g gitCommand) bool {
	g.checkStructure()
	switch {
	case g.Has("--show-current"):
		g.Print(word.Name + "\n")
		return true
	case g.Has("-r"): // a remote-tracking branch comes back with the next fetch
	case g.Has("-D") || g.Has("-d") && g.Has("-f"):
		g.discards("git.branch-force-delete")
	case g.Has("-f") && len(g.Operands) > 0:
		g.discards("git.branch-force-move")
	}
	return false
}

func gitTag(g gitCommand) bool {
	g.checkStructure()
	if g.Has("-d") {
		g.discards("git.tag-delete")
	}
	return false
}

func gitStash(g gitCommand) bool {
	switch action := g.Operand(0); {
	case g.Dashes == 0:
	case action == "drop" || action == "clear":
		g.discards("git.stash-" + action)
	case action == "list" || action == "show":
		g.Inert()
	case !word.Known(action):
		g.checkStructure()
	}
	return false
}

func gitIntegrate(g gitCommand) bool {
	if g.Has("--abort") && g.subcommand != "difftool" {
		g.discards("git." + g.subcommand + "-abort")
	}
	for _, code := range g.Values("-x") {
		g.Shell(code)
	}
	return false
}

func gitWorktree(g gitCommand) bool {
	switch g.Operand(0) {
	case "list":
		g.Inert()
	case "add":
		g.MakeFolder(g.Operand(1))
	case "remove":
		if g.Has("-f") {
			g.discardsAt("git.worktree-remove-force", g.Operand(1), true)
		}
	}
	return false
}

func gitMaintenance(g gitCommand) bool {
	switch action := g.subcommand + " " + g.Operand(0); {
	case g.Has("-n --analyze --version"):
	case action == "reflog delete" || action == "reflog drop":
		g.discards("git.reflog-delete")
	case action == "reflog expire":
		g.discards("git.reflog-expire")
	case g.subcommand == "prune" || g.subcommand == "gc" && g.Has("--prune") && g.Value("--prune") != "never":
		g.discards("git.prune")
	case g.subcommand == "update-ref" && g.Has("-d"):
		g.discards("git.ref-delete")
	case strings.HasPrefix(g.subcommand, "filter-"):
		g.discards("git.rewrite-history")
	case g.subcommand == "read-tree" && g.Has("--reset") && g.Has("-u"), g.subcommand == "checkout-index" && g.Has("-f") && !g.Has("--prefix"):
		g.discards("git.overwrite-worktree")
	}
	return false
}

func gitRunEach(g gitCommand) bool {
	action := option.Parse(g.Args, "", leading)
	code := option.Parse(action.From(1), "", leading).Operands
	switch action.Operand(0) {
	case "run":
		g.Run(code...)
	case "foreach":
		g.In("./" + word.Some).Shell(strings.Join(code, " "))
	case "deinit", "update":
		if g.Has("-f --force") {
			g.discardsAt("git.overwrite-worktree", ".", true)
		}
	}
	return false
}

func gitClone(g gitCommand) bool {
	g.MakeFolder(cmp.Or(g.Operand(1), strings.TrimSuffix(path.Base(g.Operand(0)), ".git")))
	return false
}

func gitConfig(g gitCommand) bool {
	operands := g.Operands
	if g.Operand(0) == "set" {
		operands = operands[1:]
	}
	if len(operands) == 2 && !g.Has("--get --get-all --get-regexp") && operands[0] != "get" {
		if name, ok := strings.CutPrefix(operands[0], "alias."); ok {
			g.Plan(plannedAlias(name), operands[1])
		}
		g.Touch(g.Value("-f"), effect.Effect{Kind: effect.Write})
	} else if g.Has("-f") {
		g.Read(g.Value("-f"))
	}
	return false
}

func gitCredential(g gitCommand) bool {
	if g.Operand(0) == "fill" {
		g.Print(word.Credential)
	}
	return false
}

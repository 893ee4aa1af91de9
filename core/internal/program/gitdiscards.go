package program

import (
	"path"
	"slices"
	"strings"

	"safety-net/core/host/place"
	"safety-net/core/internal/option"
	"safety-net/core/support/word"
)

// The git subcommands that can lose work.

func gitCheckout(g *gitCommand) {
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
	case len(g.Operands) == 1 && g.Dashes < 0 && !g.Has("-d -t --track") && g.isPathspec(g.Operand(0)):
		g.discards("git.checkout-double-dash")
	}
}

func (g *gitCommand) isPathspec(operand string) bool {
	return operand != "" && (strings.ContainsAny(operand[:1], "./:") || strings.HasSuffix(operand, "/") ||
		strings.ContainsAny(operand, "*?[") || exists(g.Process, operand))
}

func gitSwitch(g *gitCommand) {
	g.checkStructure()
	switch {
	case g.Has("--discard-changes"):
		g.discardsAt("git.switch-discard-changes", ".", g.Has("-C"))
	case g.Has("-f"):
		g.discardsAt("git.switch-force", ".", g.Has("-C"))
	case g.Has("-C"):
		g.discards("git.branch-force-move")
	}
}

func gitRestore(g *gitCommand) {
	g.checkStructure()
	switch {
	case len(g.Operands) == 0 && !g.Has("-p --pathspec-from-file"):
	case g.Has("-W"):
		g.discards("git.restore-worktree")
	case !g.Has("-S"):
		g.discards("git.restore-unstaged")
	}
}

func gitReset(g *gitCommand) {
	g.checkStructure()
	if g.Has("--hard") {
		g.discardsAt("git.reset-hard", ".", len(g.Operands) > 0)
	} else if g.Has("--merge") {
		g.discardsAt("git.reset-merge", ".", len(g.Operands) > 0)
	}
}

func gitClean(g *gitCommand) {
	g.checkStructure()
	// A build file's clean step, kept to what is ignored or built, discards no work.
	isWork := func(name string) bool { return !place.IsBuildFolder(path.Base(name)) }
	if g.InScript() && (g.Has("-X") || len(g.Operands) > 0 && !slices.ContainsFunc(g.Operands, isWork)) {
		return
	}
	if (g.Has("-f") || word.In(strings.ToLower(g.settings["clean.requireforce"]), "false no off 0")) && !g.Has("-n") {
		g.discardsAt("git.clean-force", ".", len(g.Values("-f")) > 1)
	}
}

func gitRemove(g *gitCommand) {
	g.checkStructure()
	if g.Has("--cached -n") {
		return
	}
	if g.revise(g.Operands...); g.Has("-f") {
		g.discards("git.rm-force")
	}
}

func gitPush(g *gitCommand) {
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
}

func (g *gitCommand) pushesMain(refspecs []string) bool {
	if len(refspecs) == 0 {
		refspecs = []string{"HEAD"}
	}
	return g.Has("--all") || slices.ContainsFunc(refspecs, func(refspec string) bool {
		branch := strings.TrimPrefix(refspec[strings.LastIndexByte(refspec, ':')+1:], "refs/heads/")
		if branch == "HEAD" || branch == "@" || !word.Known(branch) {
			branch = g.repository().Branch(g.Host(), g.Disk())
		}
		return branch == "main" || branch == "master"
	})
}

func gitBranch(g *gitCommand) {
	g.checkStructure()
	switch {
	case g.Has("--show-current"):
		g.output = word.Name
	case g.Has("-r"): // a remote-tracking branch comes back with the next fetch
	case g.Has("-D") || g.Has("-d") && g.Has("-f"):
		g.discards("git.branch-force-delete")
	case g.Has("-f") && len(g.Operands) > 0:
		g.discards("git.branch-force-move")
	}
}

func gitTag(g *gitCommand) {
	g.checkStructure()
	if g.Has("-d") {
		g.discards("git.tag-delete")
	}
}

func gitStash(g *gitCommand) {
	switch action := g.Operand(0); {
	case g.Dashes == 0:
	case action == "drop" || action == "clear":
		g.discards("git.stash-" + action)
	case action == "list" || action == "show":
		g.Inert()
	case !word.Known(action):
		g.checkStructure()
	}
}

func gitIntegrate(g *gitCommand) {
	if g.Has("--abort") && g.subcommand != "difftool" {
		g.discards("git." + g.subcommand + "-abort")
	}
	for _, code := range g.Values("-x") {
		g.Shell(code)
	}
}

func gitSparseCheckout(g *gitCommand) {
	if g.Operand(0) == "clean" && g.Has("-f") && !g.Has("-n") {
		g.discards("git.clean-force")
	}
}

func gitWorktree(g *gitCommand) {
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
}

func gitMaintenance(g *gitCommand) {
	switch action := g.subcommand + " " + g.Operand(0); {
	case g.subcommand == "checkout-index": // its -n is no dry run
		if g.Has("-f") && !g.Has("--prefix --temp") {
			g.discards("git.overwrite-worktree")
		}
	case g.Has("-n --analyze --version"):
	case action == "reflog delete" || action == "reflog drop":
		g.discards("git.reflog-delete")
	case action == "reflog expire":
		g.discards("git.reflog-expire")
	case g.subcommand == "prune" || g.subcommand == "gc" && g.Has("--prune") && g.Value("--prune") != "never":
		g.discards("git.prune")
	case g.subcommand == "update-ref" && g.Has("-d"):
		g.discards("git.ref-delete")
	case strings.HasPrefix(g.subcommand, "filter-"), action == "lfs migrate" && word.In(g.Operand(1), "import export") && !g.Has("--no-rewrite"):
		g.discards("git.rewrite-history")
	case g.subcommand == "read-tree" && g.Has("--reset") && g.Has("-u"):
		g.discards("git.overwrite-worktree")
	}
}

func gitRunEach(g *gitCommand) {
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
}

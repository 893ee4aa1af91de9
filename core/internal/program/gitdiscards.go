package program

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"safety-net/core/host/place"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/git"
	"safety-net/core/internal/option"
	"safety-net/core/internal/program/destination"
	"safety-net/core/support/word"
)

// The git subcommands that can lose work.

func gitCheckout(g *gitCommand) {
	g.checkStructure()
	switch {
	case g.Has("-f"):
		g.discards(effect.CheckOutByForce, effect.Target{Revision: g.Operand(0), BeyondWorkTree: g.Has("-B")})
	case g.Has("-B"):
		g.discards(effect.MoveBranch, effect.Target{Branch: g.Value("-B"), Revision: cmp.Or(g.Operand(0), "HEAD")})
	case g.Has("-b --orphan"):
		g.notes(effect.CreateBranch, effect.Target{Branch: g.Value("-b --orphan")})
	case g.Has("--pathspec-from-file"):
		g.discards(effect.CheckOutListedPaths, effect.Target{})
	case g.Dashes > 0 && len(g.Operands) > g.Dashes:
		g.discards(effect.CheckOutPathsFromCommit, g.pathsFrom(g.Operand(0), g.From(g.Dashes)))
	case g.Dashes == 0 && len(g.Operands) > 0 || g.Has("-p"):
		g.discards(effect.CheckOutPaths, g.pathsAt(g.Operands))
	case len(g.Operands) > 1 && (g.Has("--ours --theirs") || g.isPathspec(g.Operand(0))):
		g.discards(effect.CheckOutPossiblePaths, g.pathsAt(g.Operands))
	case len(g.Operands) > 1:
		g.discards(effect.CheckOutPossiblePaths, g.pathsFrom(g.Operand(0), g.From(1)))
	case len(g.Operands) == 1 && g.Dashes < 0 && !g.Has("-d -t --track") && g.isPathspec(g.Operand(0)):
		g.discards(effect.CheckOutPaths, g.pathsAt(g.Operands))
	case len(g.Operands) == 1:
		g.notes(effect.SwitchBranch, effect.Target{Branch: g.Operand(0)})
	}
}

// pathsFrom is the target of a subcommand that takes the named paths from a revision.
func (g *gitCommand) pathsFrom(revision string, names []string) effect.Target {
	t := g.pathsAt(names)
	t.Revision = revision
	return t
}

func (g *gitCommand) isPathspec(operand string) bool {
	return operand != "" && (strings.ContainsAny(operand[:1], "./:") || strings.HasSuffix(operand, "/") ||
		strings.ContainsAny(operand, "*?[") || g.Exists(operand))
}

func gitSwitch(g *gitCommand) {
	g.checkStructure()
	switch {
	case g.Has("--discard-changes"):
		g.discards(effect.SwitchDiscarding, effect.Target{Revision: g.Operand(0), BeyondWorkTree: g.Has("-C")})
	case g.Has("-f"):
		g.discards(effect.SwitchByForce, effect.Target{Revision: g.Operand(0), BeyondWorkTree: g.Has("-C")})
	case g.Has("-C"):
		g.discards(effect.MoveBranch, effect.Target{Branch: g.Value("-C"), Revision: cmp.Or(g.Operand(0), "HEAD")})
	case g.Has("-c --orphan"):
		g.notes(effect.CreateBranch, effect.Target{Branch: g.Value("-c --orphan")})
	case len(g.Operands) == 1:
		g.notes(effect.SwitchBranch, effect.Target{Branch: g.Operand(0)})
	}
}

func gitRestore(g *gitCommand) {
	g.checkStructure()
	source := g.Value("-s")
	if g.Has("-S") {
		source = cmp.Or(source, "HEAD")
	}
	switch {
	case len(g.Operands) == 0 && !g.Has("-p --pathspec-from-file"):
	case g.Has("-W"):
		g.discards(effect.RestoreWorkTreePaths, g.pathsFrom(source, g.Operands))
	case !g.Has("-S"):
		g.discards(effect.RestorePaths, g.pathsFrom(source, g.Operands))
	}
}

func gitReset(g *gitCommand) {
	g.checkStructure()
	target := effect.Target{Revision: g.Operand(0), BeyondWorkTree: len(g.Operands) > 0}
	switch {
	case g.Has("--hard"):
		g.discards(effect.ResetHard, target)
	case g.Has("--merge"):
		g.discards(effect.ResetMerge, target)
	case g.movesHead():
		g.notes(effect.UndoCommits, target)
	}
}

func gitClean(g *gitCommand) {
	g.checkStructure()
	isForced := g.Has("-f") || word.In(strings.ToLower(g.settings["clean.requireforce"]), "false no off 0")
	if !isForced || g.Has("-n") {
		return
	}
	g.discardUntracked()
	isWork := func(name string) bool { return !place.IsBuildFolder(path.Base(name)) }
	if g.Has("-X") || len(g.Operands) > 0 && !slices.ContainsFunc(g.Operands, isWork) {
		g.Process = g.For(effect.CleaningBuildOutput)
	}
	target := g.pathsAt(g.Operands)
	target.Ignored, target.BeyondWorkTree = g.Has("-x -X"), len(g.Values("-f")) > 1
	g.discards(effect.CleanUntracked, target)
}

func gitRemove(g *gitCommand) {
	g.checkStructure()
	if g.Has("--cached -n") {
		return
	}
	g.revise(g.Operands...)
	g.discardSubmodules(g.Operands)
	if g.Has("-f") {
		g.discards(effect.RemoveChangedFiles, g.pathsAt(g.Operands))
	}
}

// gitPush reports an operation for each branch that a push may overwrite or delete.
func gitPush(g *gitCommand) {
	g.checkStructure()
	if g.Has("-n") {
		return
	}
	if g.Has("--mirror") {
		g.PerformOn(effect.PushMirror, g.target(effect.Target{Branch: "*"}))
		return
	}
	if remote := g.Operand(0); remote == "heroku" {
		g.PerformOn(effect.Deploy, destination.Of(g.Process, "heroku", nil))
	} else if remote != "" && remote != "origin" && !strings.ContainsAny(remote, "/:") {
		g.PerformOn(effect.Deploy, effect.Target{Context: remote}) // Hosts that deploy on a push are remotes.
	}
	for _, refspec := range g.refspecs() {
		target := g.target(effect.Target{Remote: g.Operand(0), Branch: refspec.Destination, Revision: refspec.Source})
		g.ActsOn(target)
		switch {
		case g.Has("-f") || refspec.Forced:
			g.PerformOn(effect.PushByForce, target)
		case g.Has("-d --prune") || refspec.Deletes:
			g.PerformOn(effect.DeleteRemoteBranch, target)
		case refspec.Source == word.Unset && refspec.Destination != word.Unset:
			// With the variable not set, "$COMMIT:main" deletes the branch.
			g.ifUnset().PerformOn(effect.DeleteRemoteBranch, target)
		case g.Has("--force-with-lease"):
			g.PerformOn(effect.PushWithLease, target)
		}
	}
}

func (g *gitCommand) refspecs() []git.Refspec {
	var refspecs []git.Refspec
	for _, operand := range g.From(1) {
		refspecs = append(refspecs, git.ParseRefspec(operand))
	}
	switch {
	case g.Has("--all --prune"):
		forced := slices.ContainsFunc(refspecs, func(r git.Refspec) bool { return r.Forced })
		return []git.Refspec{{Destination: "*", Forced: forced}}
	case g.Has("--tags"):
		return append(refspecs, git.Refspec{Destination: "refs/tags/*"})
	case len(refspecs) > 0:
		return refspecs
	case len(g.settings) > 0: // Those can change what a bare push means.
		return []git.Refspec{{Destination: word.Given}}
	}
	return []git.Refspec{{Destination: effect.CurrentBranch}}
}

func gitBranch(g *gitCommand) {
	g.checkStructure()
	switch {
	case g.Has("--show-current"):
		g.output = word.Name
	case g.Has("-r"): // a remote-tracking branch comes back with the next fetch
	case g.Has("-D") || g.Has("-d") && g.Has("-f"):
		for _, branch := range orUnknown(g.Operands) {
			g.discards(effect.DeleteBranch, effect.Target{Branch: branch})
		}
	case len(g.Operands) == 0:
	case g.Has("-f") && g.Has("-m -c"): // The last name is the one that is replaced.
		g.discards(effect.MoveBranch, effect.Target{Branch: g.Operand(len(g.Operands) - 1)})
	case g.Has("-f"):
		g.discards(effect.MoveBranch, effect.Target{Branch: g.Operand(0), Revision: cmp.Or(g.Operand(1), "HEAD")})
	case len(g.Options) == 0:
		g.notes(effect.CreateBranch, effect.Target{Branch: g.Operand(0)})
	}
}

// orUnknown stands in for operands that xargs or an empty variable has left out.
func orUnknown(operands []string) []string {
	if len(operands) == 0 {
		return []string{word.Given}
	}
	return operands
}

func gitTag(g *gitCommand) {
	g.checkStructure()
	if g.Has("-d") {
		g.discards(effect.DeleteTag, effect.Target{Name: g.Operand(0)})
	}
}

func gitIntegrate(g *gitCommand) {
	switch {
	case g.subcommand == "difftool":
	case !g.Has("--abort"):
		g.notes(effect.StartMerge, effect.Target{})
	case g.subcommand == "rebase":
		g.discards(effect.AbortRebase, effect.Target{})
	case g.subcommand == "merge":
		g.discards(effect.AbortMerge, effect.Target{})
	}
	for _, code := range g.Values("-x") {
		g.Shell(code)
	}
}

func gitSparseCheckout(g *gitCommand) {
	if word.In(g.Operand(0), "set init") && !g.Has("--no-cone --stdin") {
		g.discardOutsideCone(g.From(1))
	}
	if g.Operand(0) == "clean" && g.Has("-f") && !g.Has("-n") {
		g.discards(effect.CleanUntracked, effect.Target{})
	}
}

func gitWorktree(g *gitCommand) {
	switch g.Operand(0) {
	case "list":
		g.NoOtherEffects()
	case "add":
		g.MakeFolder(g.Operand(1))
		g.planWorkTree(g.Operand(1))
	case "remove":
		g.discardIgnored(g.workTreeNamed(g.Operand(1)))
		if g.Has("-f") {
			target := effect.Target{Name: g.Resolve(g.workTreeNamed(g.Operand(1))), BeyondWorkTree: true}
			g.discardsIn(g.Operand(1), effect.RemoveWorkTree, target)
		}
	}
}

// workTreeNamed finds a work tree by its path, or as git also does, by the end of that.
func (g *gitCommand) workTreeNamed(name string) string {
	if g.Exists(name) || g.Remote() {
		return name
	}
	for _, top := range g.repository().WorkTrees(g.Disk()) {
		if strings.HasSuffix(top, "/"+name) {
			return top
		}
	}
	return name
}

func gitMaintenance(g *gitCommand) {
	switch action := g.subcommand + " " + g.Operand(0); {
	case g.subcommand == "checkout-index": // its -n is no dry run
		if g.Has("-f") && !g.Has("--prefix --temp") {
			g.discards(effect.OverwriteWorkTree, effect.Target{})
		}
	case g.Has("-n --analyze --version"):
	case action == "reflog delete" || action == "reflog drop":
		g.discards(effect.DeleteReflog, effect.Target{})
	case action == "reflog expire":
		g.discards(effect.ExpireReflog, effect.Target{})
	case g.subcommand == "prune" || g.subcommand == "gc" && g.Has("--prune") && g.Value("--prune") != "never":
		g.discards(effect.PruneCommits, effect.Target{})
	case g.subcommand == "update-ref" && g.Has("-d"):
		g.discards(effect.DeleteReference, effect.Target{Name: g.Operand(0)})
	case strings.HasPrefix(g.subcommand, "filter-"),
		action == "lfs migrate" && word.In(g.Operand(1), "import export") && !g.Has("--no-rewrite"):
		g.discards(effect.RewriteHistory, effect.Target{})
	case g.subcommand == "read-tree" && g.Has("--reset") && g.Has("-u"):
		g.discards(effect.OverwriteWorkTree, effect.Target{})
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
		if action.Operand(0) == "deinit" {
			g.discardSubmodules(g.From(1))
		}
		if g.Has("-f --force") {
			g.discards(effect.OverwriteWorkTree, effect.Target{BeyondWorkTree: true})
		}
	}
}

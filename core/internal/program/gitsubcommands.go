package program

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/git"
	"safety-net/core/internal/secret"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

var gitSubcommands = []struct {
	names, spec string
	run         func(*gitCommand)
}{
	{"show diff log blame annotate cat-file whatchanged",
		"-G= -S= -L= -n= -U? --grep= --author= --format|--pretty? --since= --until= -p|-u|--patch --output=", gitShow},
	{"archive", "-o|--output= --prefix= --format= --remote=", gitArchive},
	{"format-patch", "-o|--output-directory= --stdout --output=", gitFormatPatch},
	{"bundle", "--version=", gitBundle},
	{"merge-file", "-L= -p|--stdout", gitMergeFile},
	{"grep", grepOptions + "--name-only", gitGrep},
	{"add stage hash-object", "-n|--dry-run --pathspec-from-file=", gitAdd},
	{"commit", "-m|--message= -F|--file= -C= -c= --author= --date= -t|--template= " +
		"--trailer= --fixup= --squash=", gitCommit},
	{"annex send-email", "", func(g *gitCommand) { g.runAs("git-"+g.subcommand, g.Args) }},
	{"rev-parse", "", gitRevParse},
	{"ls-files", "-z -o|--others -i|--ignored -x|--exclude= -X|--exclude-from=", gitListFiles},
	{"checkout", "-b= -B= --orphan= -f|--force -t --track? -d|--detach -p|--patch --conflict= " +
		"--pathspec-from-file= --recurse-submodules?", gitCheckout},
	{"switch", "-c|--create= -C|--force-create= --orphan= -f|--force --discard-changes -d|--detach -t --track? " +
		"--conflict= --recurse-submodules?", gitSwitch},
	{"restore", "-s|--source= -S|--staged -W|--worktree -p|--patch --conflict= --pathspec-from-file= " +
		"--recurse-submodules?", gitRestore},
	{"reset", "--hard --mixed --merge --soft --keep --pathspec-from-file= --recurse-submodules?", gitReset},
	{"clean", "-f|--force -n|--dry-run -e|--exclude= -i|--interactive", gitClean},
	{"rm", "-f|--force -n|--dry-run --cached --pathspec-from-file=", gitRemove},
	{"mv", "-n|--dry-run", gitMove},
	{"push", "-f|--force --force-with-lease? --force-if-includes -d|--delete --mirror --prune --progress " +
		"-n|--dry-run -o|--push-option= --repo= --recurse-submodules= --receive-pack|--exec= " +
		"--all|--branches --follow-tags", gitPush},
	{"branch", "-d|--delete -D -f|--force -m|--move -M -c|--copy -C -r|--remotes -u|--set-upstream-to= " +
		"--format= --sort= --points-at=", gitBranch},
	{"tag", "-d|--delete -m|--message= -F|--file= -u= --format= --sort=", gitTag},
	{"stash", "-m|--message= -u|--include-untracked -a|--all -p|--patch -k|--keep-index -S|--staged " +
		"--pathspec-from-file=", gitStash},
	{"pull", "", gitPull},
	{"rebase merge difftool",
		"--abort --autostash -x|--exec|--extcmd= -m|--message= -s|--strategy= -X= --onto=", gitIntegrate},
	{"apply", "-R|--reverse -p= -C= --directory= --exclude= --include=", gitApply},
	{"sparse-checkout", "-f|--force -n|--dry-run", gitSparseCheckout},
	{"worktree", "-f|--force -b= -B= --reason=", gitWorktree},
	{"reflog gc prune update-ref filter-branch filter-repo read-tree checkout-index lfs",
		"-n|--dry-run --prune? --analyze -m= --reset -f|--force", gitMaintenance},
	{"submodule bisect", "", gitRunEach},
	{"clone", "-b|--branch= -o|--origin= -c|--config= --depth= --reference= --filter= -j|--jobs=", gitClone},
	{"config", "-f|--file= --type= --default= --blob= -e|--edit -l|--list", gitConfig},
	{"credential", "", gitCredential},
}

func gitShow(g *gitCommand) {
	summarises := g.Has("--stat --name-only --name-status --numstat --shortstat --summary --quiet -s -e -t")
	namesOnly := (summarises || g.subcommand == "log") && !g.Has("-p")
	if g.subcommand == "diff" && !namesOnly && g.comparesWorkTree() {
		g.output = g.Labelled(trace.WorkTreeDiff)
	}
	for _, operand := range g.Operands {
		name := operand[strings.LastIndexByte(operand, ':')+1:]
		switch {
		case strings.HasPrefix(operand, ":!") || strings.HasPrefix(operand, ":(") || strings.HasPrefix(operand, ":^"):
		case namesOnly, g.subcommand == "diff" && len(g.Operands) == 1 && !g.Has("--no-index") && g.IsUntracked(name):
			g.Use(name)
		case name != operand || g.Dashes >= 0 || plainlySecret(name) || g.Exists(name):
			g.Print(g.DerivedFrom(g.Read(name)))
		}
	}
}

func gitArchive(g *gitCommand) {
	g.printTo(g.Value("-o"))
	gitShow(g)
}

// gitFormatPatch writes files that are named after the commits.
func gitFormatPatch(g *gitCommand) {
	if g.Has("-o") && !g.Has("--stdout") {
		g.Affect(g.Value("-o")+"/"+word.Name+".patch", effect.Effect{Kind: effect.Write})
	}
}

func gitBundle(g *gitCommand) {
	if g.Operand(0) == "create" {
		g.writeExtra(g.Operand(1))
	}
}

func gitMergeFile(g *gitCommand) {
	if !g.Has("-p") {
		g.Edit(g.Operand(0))
	}
}

func gitCommit(g *gitCommand) {
	g.stageForCommit()
	if name := g.Value("-F"); name != "" {
		g.Read(name)
	}
}

func gitRevParse(g *gitCommand) {
	g.output = word.Given
	if g.Has("--abbrev-ref --short --verify") || g.Operand(0) == "HEAD" {
		g.output = word.Name
	}
	if len(g.Args) != 1 || g.elsewhere || !g.Has("--show-toplevel --git-dir --absolute-git-dir --git-common-dir") {
		return
	}
	switch repository := g.repository(); {
	case repository.Top == "":
		g.output = word.Output
		return
	case g.Has("--show-toplevel"):
		g.output = repository.Top
	case g.Has("--git-common-dir"):
		g.output = repository.Common
	default:
		g.output = repository.Git
	}
	g.Succeeds()
}

func gitListFiles(g *gitCommand) {
	if len(g.Args) == 0 || slices.Equal(g.Args, []string{"-z"}) {
		g.output = "./" + word.Every
	}
	if g.Has("-o") && !g.Has("-x -X") { // Patterns of the caller's own are not worked out.
		g.listUntrackedSecrets()
	}
}

// listUntrackedSecrets names the secrets among the files that git does not have, since
// that list often goes to rm or tar.
func (g *gitCommand) listUntrackedSecrets() {
	folders := g.Operands
	if len(folders) == 0 {
		folders = []string{"."}
	}
	for _, folder := range folders {
		unignored := g.SecretsBelow(folder, secret.Walk{Quick: true, SkipsIgnored: true})
		for _, file := range g.SecretsBelow(folder, secret.Walk{Quick: true}) {
			isIgnored := !slices.Contains(unignored, file)
			if g.IsUntracked(file) && (!g.Has("--exclude-standard") || isIgnored == g.Has("-i")) {
				g.output += "\n" + file
			}
		}
	}
}

func gitMove(g *gitCommand) {
	if !g.Has("-n") {
		g.Run(append([]string{"mv", "--"}, g.Operands...)...)
	}
}

func gitClone(g *gitCommand) {
	g.MakeFolder(cmp.Or(g.Operand(1), strings.TrimSuffix(path.Base(g.Operand(0)), ".git")))
}

func gitConfig(g *gitCommand) {
	operands := withoutFirst(g.Operands, "set")
	onlyReads := g.Has("--get --get-all --get-regexp --get-urlmatch --get-color --get-colorbool -l") ||
		word.In(g.Operand(0), "get list")
	removes := g.Has("--unset --unset-all --remove-section -e") || g.Operand(0) == "edit"
	if onlyReads || len(operands) < 2 && !removes {
		if g.Has("-f") {
			g.Read(g.Value("-f"))
		}
		return
	}
	if len(operands) == 2 && strings.HasPrefix(operands[0], "alias.") {
		g.defineAlias(strings.TrimPrefix(operands[0], "alias."), operands[1])
	}
	switch {
	case g.Has("-f"):
		g.Affect(g.Value("-f"), effect.Effect{Kind: effect.Write})
	case g.Has("--global") && g.SetByCall("GIT_CONFIG_GLOBAL"):
		g.revise(g.Getenv("GIT_CONFIG_GLOBAL"))
	case g.Has("--global"):
		g.revise(git.GlobalConfigFile(g.Host()))
	case g.Has("--system"):
		g.revise("/etc/gitconfig")
	}
}

func gitCredential(g *gitCommand) {
	if g.Operand(0) != "fill" {
		return
	}
	if files, ok := g.credentialFiles(); ok {
		g.Print(g.readAll(files))
	} else {
		g.Print(word.Credential)
	}
}

// credentialFiles reports whether the call has cut git off from the user's own credentials,
// and names the files that it reads them from instead. An empty helper clears those before it.
func (g *gitCommand) credentialFiles() (files []string, ok bool) {
	for _, setting := range g.globalOptions {
		key, helper, _ := strings.Cut(setting.Value, "=")
		key = strings.ToLower(key)
		file, isStore := strings.CutPrefix(helper, "store --file=")
		switch {
		case !strings.HasSuffix(key, ".helper") && !strings.HasPrefix(key, "include"): // It adds no helper.
		case !setting.Is("-c"):
			ok = false
		case key == "credential.helper" && helper == "":
			files, ok = nil, true
		case isStore && !strings.ContainsAny(file, " \t\n;&|$`'\"\\~*?"): // Git hands the helper to a shell.
			files = append(files, file)
		default:
			ok = false
		}
	}
	// With no answer from a helper git turns to one of these programs, through which editors hand out tokens.
	_, gitAsks := g.LookupEnv("GIT_ASKPASS")
	_, sshAsks := g.LookupEnv("SSH_ASKPASS")
	return files, ok && !gitAsks && !sshAsks && g.settings["core.askpass"] == ""
}

package program

import (
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/git"
)

// The files that git removes although it has no copy of them. Git refuses to remove
// changed or untracked files unless it is forced, but takes ignored ones for rubbish,
// and people keep their data and settings in those.

// discard reports that some files of a folder are lost. Nil selects all of them.
func (c command) discard(folder string, among *effect.Selection) {
	c.Affect(folder, effect.Effect{Kind: effect.Discard, Recursive: true, Among: among})
}

// discardIgnored is for a work tree or submodule that git removes.
func (g *gitCommand) discardIgnored(folder string) {
	if g.Exists(folder + "/.git") {
		among := &effect.Selection{Ignored: true, Untracked: g.Has("-f --force")}
		among.Repositories = g.subcommand == "worktree" // Git keeps a submodule's history.
		g.discard(folder, among)
	}
}

// discardUntracked is for git clean.
func (g *gitCommand) discardUntracked() {
	among := &effect.Selection{Untracked: !g.Has("-X"), Ignored: g.Has("-X -x")}
	among.Repositories = len(g.Values("-f")) > 1
	names := g.Operands
	if len(names) == 0 {
		names = []string{"."}
	}
	for _, name := range names {
		for _, match := range g.Glob(name, true) {
			g.discard(match, among)
		}
	}
}

// discardSubmodules is for git submodule deinit, which may name a folder above them.
func (g *gitCommand) discardSubmodules(names []string) {
	top := g.repository().Top
	if top == "" || g.Remote() {
		return
	}
	for _, submodule := range git.Submodules(g.Host(), top) {
		folder := paths.Join(top, submodule)
		isNamed := g.Has("--all")
		for _, name := range names {
			isNamed = isNamed || paths.Within(g.Resolve(name), folder)
		}
		if isNamed {
			g.discardIgnored(folder)
		}
	}
}

// discardOutsideCone is for git sparse-checkout, which removes each tracked folder
// that is left out, with the ignored files in it.
func (g *gitCommand) discardOutsideCone(kept []string) {
	top := g.repository().Top
	if top == "" || g.Remote() {
		return
	}
	among := &effect.Selection{Ignored: true}
	for _, name := range kept {
		among.Except = append(among.Except, g.Resolve(strings.TrimPrefix(name, "/")))
	}
	repository := g.repository()
	index := git.ReadIndex(g.Host(), repository.Git, git.ReadConfig(g.Host(), repository.Git, repository.Common))
	for _, name := range g.List(top) {
		if folder := paths.Child(top, name); g.Kind(folder) == disk.Folder && index.Has(name) {
			g.discard(folder, among)
		}
	}
}

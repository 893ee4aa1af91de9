package program

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/secret"
)

// gitAdd counts staging a file as passing it on, since a push is next.
func gitAdd(g *gitCommand) {
	if g.Has("-n -N --intent-to-add") {
		return
	}
	onlyTracked := g.Has("-u --update")
	specs := g.Operands
	if !slices.ContainsFunc(specs, isIncluded) && (onlyTracked || g.Has("-A --all")) {
		specs = append(specs, ":/")
	}
	g.stage(specs, secret.Walk{SkipsIgnored: !g.Has("-f --force"), OnlyTracked: onlyTracked})
}

func isIncluded(spec string) bool {
	_, isExcluded := excludedPath(spec)
	return !isExcluded
}

// stage reports the secrets among what some pathspecs select.
func (g *gitCommand) stage(specs []string, walk secret.Walk) {
	var excluded []string
	for _, spec := range specs {
		if pattern, isExcluded := excludedPath(spec); isExcluded {
			excluded = append(excluded, pattern)
		}
	}
	walk.Staging = true
	for _, spec := range slices.DeleteFunc(slices.Clone(specs), func(spec string) bool { return !isIncluded(spec) }) {
		folder, chosen := spec, "*"
		switch {
		case strings.HasPrefix(spec, ":/"):
			folder = paths.Join(cmp.Or(g.repository().Top, g.Resolve(".")), "./"+spec[len(":/"):])
		case strings.ContainsAny(spec, "*?"):
			folder, chosen = ".", spec
		}
		if g.Kind(folder) != disk.Folder {
			g.Via(effect.ViaStaging).DiscloseIfSecret(folder)
			continue
		}
		walk.Skips = func(relative string, isFolder bool) bool {
			covers := func(pattern string) bool { return coversPath(g.Process, pattern, path.Join(folder, relative)) }
			return !isFolder && !covers(chosen) || slices.ContainsFunc(excluded, covers)
		}
		if !g.elsewhere {
			g.discloseAll(effect.ViaStaging, g.SecretsBelow(folder, walk))
		}
	}
}

// stageForCommit reports what a commit stages by itself.
func (g *gitCommand) stageForCommit() {
	switch {
	case g.Has("--dry-run"):
	case g.Has("-a --all"):
		g.stage([]string{":/"}, secret.Walk{OnlyTracked: true})
	case len(g.Operands) > 0:
		g.stage(g.Operands, secret.Walk{OnlyTracked: true})
	}
}

// planWorkTree lets later commands know a folder for the work tree that it is about to be.
func (g *gitCommand) planWorkTree(folder string) {
	common := g.repository().Common
	if common == "" || g.elsewhere || g.Remote() || g.Exists(folder+"/.git") {
		return
	}
	own := common + "/worktrees/" + path.Base(g.Resolve(folder))
	if g.Exists(own) {
		return
	}
	g.MakeFolder(own)
	g.AssumeContents(folder+"/.git", "gitdir: "+own)
	g.AssumeContents(own+"/commondir", common)
	g.AssumeContents(own+"/gitdir", g.Resolve(folder)+"/.git")
}

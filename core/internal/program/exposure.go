package program

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/option"
	"safety-net/core/internal/secret"
	"safety-net/core/support/word"
)

// Ways in which a secret gets out without being named: with a folder that is staged,
// served or packed.

// discloseAll reports that files get out by the given means.
func (c command) discloseAll(means effect.Via, names []string) {
	for _, name := range names {
		c.Via(means).Affect(name, effect.Effect{Kind: effect.Disclose})
	}
}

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
	walk.Folders, walk.Staging = secret.Complete, true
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

// packedSecrets has a hole for each secret that an archive of a folder takes in.
// They count only if the archive is then shown or sent.
func (c command) packedSecrets(name string, excluded []string) string {
	if c.Kind(name) != disk.Folder {
		return ""
	}
	walk := secret.Walk{Folders: secret.Thorough, SkipsIgnored: c.Has("--exclude-vcs-ignores")}
	for _, list := range c.Values("--exclude-from") {
		text, _ := c.Peek(list) // A list that cannot be read spares nothing.
		excluded = slices.Concat(excluded, strings.Fields(text))
	}
	walk.Skips = func(relative string, _ bool) bool {
		return slices.ContainsFunc(excluded, func(pattern string) bool {
			return coversPath(c.Process, pattern, path.Join(name, relative))
		})
	}
	var holes strings.Builder
	for _, file := range c.SecretsBelow(name, walk) {
		holes.WriteString(c.PackedHole(file))
	}
	return holes.String()
}

// uploaders are programs without a model that send away the files that they are given.
const uploaders = "aws gsutil gcloud az azcopy rclone s3cmd mc b2 gh glab croc wormhole ffsend"

// fileServers serve a folder with its hidden files, by default to every network. Each
// has "--bind" among the spellings of the option for its address, and "--root" for its folder.
var fileServers = []model{
	{"http.server simplehttpserver", "-b|--bind= -d|--directory|--root= -p|--protocol=", 0, serveHere},
	{"http-server hs", "-a|--bind= -p|--port= -c? -e|--ext= -P|--proxy= -C|--cert= -K|--key=", 0, serveOperand},
	{"serve", "-l|--listen|--bind= -p= -c|--config=", 0, serveOperand},
	{"miniserve", "-i|--interfaces|--bind= -p|--port= -a|--auth= -H|--hidden", 0, serveOperand},
	{"darkhttpd", "--addr|--bind= --port=", 0, serveOperand},
	{"httpd", "-p|--bind= -h|--root= -c=", 0, serveHere},
}

func serveHere(c command) {
	if c.Name != "httpd" || c.Has("-p") { // Without a port, it is Apache and not BusyBox.
		c.serve(cmp.Or(c.Value("--root"), "."), c.Value("--bind"))
	}
	opaque(c.Invocation)
}

func serveOperand(c command) {
	folder := cmp.Or(c.Operand(0), ".")
	if word.In(c.Name, "http-server hs") && len(c.Operands) == 0 && c.Kind("public") == disk.Folder {
		folder = "public"
	}
	if c.Name != "miniserve" || c.Has("--hidden") {
		c.serve(folder, c.Value("--bind"))
	}
	opaque(c.Invocation)
}

// serveWithRuby is `ruby -run -e httpd`.
func (c command) serveWithRuby() {
	args := option.Parse(c.Args[slices.Index(c.Args, "httpd")+1:], "-p|--port= --bind-address=", 0)
	c.serve(cmp.Or(args.Operand(0), "."), args.Value("--bind-address"))
}

// serve reports the secrets in a folder that is served at an address, unless that is loopback.
func (c command) serve(folder, address string) {
	address = strings.TrimPrefix(address, "tcp://")
	host, _, _ := strings.Cut(address, ":")
	isLoopback := host == "localhost" || strings.HasPrefix(host, "127.") || address == "::1" ||
		strings.HasPrefix(address, "[::1]") || host == "unix"
	if isLoopback || word.StartsUnknown(address) || asksForHelp(c.Args) || c.Has("--version") {
		return
	}
	c.discloseAll(effect.ViaServing, c.SecretsBelow(folder, secret.Walk{Folders: secret.Thorough}))
}

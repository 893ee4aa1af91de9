package secret

import (
	"path"
	"slices"
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/host/place"
	"safety-net/core/internal/ignore"
	"safety-net/core/support/word"
)

// Finding the secret files below a folder.
//
// A search or an archive of a folder takes in every file below it, but walking a
// large tree before each `grep -r` would be felt. So a walk opens only so many
// folders: the shallow ones first, since settings lie at the top of a project or of
// its packages, and none that holds dependencies or build output. What it misses
// is left to the masking of output.

// Walk says what a program passes over, and how hard to look.
type Walk struct {
	// Folders is how many are opened at most.
	Folders int
	// OnlyLikely is set to open no folder but those in which settings often lie.
	OnlyLikely bool
	// SkipsHidden and SkipsIgnored are set for a program that leaves such files out.
	SkipsHidden, SkipsIgnored bool
	// OnlyTracked is set for a program that takes only what git has.
	OnlyTracked bool
	// Staging asks for all that git would take, and has each new file looked into.
	Staging bool
	// Skips, unless nil, reports whether the program is told to leave out a file
	// or folder. Its path is relative to where the walk starts.
	Skips func(relative string, isFolder bool) bool
}

// The efforts, in folders. Each is small beside the work of the program that it is for.
const (
	Quick    = 16
	Thorough = 200
	Complete = 20_000
)

const (
	// barrenFolders hold what tools have fetched or made.
	barrenFolders = "node_modules .git .hg .svn vendor .venv venv __pycache__ target dist build out .next .nuxt " +
		".turbo .cache .gradle .terraform .tox coverage Pods .cc-safety-net"
	// likelyFolders are opened before others, with what they hold.
	likelyFolders = "apps packages services backend frontend server client api web app config secrets deploy infra " +
		"docker env certs keys"
	maxNames = 5000
)

// Below lists the files below a real folder that isSecret accepts.
func (f *Finder) Below(top string, w Walk, isSecret func(path string, lookInside bool) bool) []string {
	var found, likely, others []string
	likely = append(likely, top)
	for range w.Folders {
		queue := &likely
		if len(likely) == 0 && !w.OnlyLikely {
			queue = &others
		}
		if len(*queue) == 0 {
			break
		}
		folder := (*queue)[0]
		*queue = (*queue)[1:]
		items, _ := f.Disk.ListUpTo(folder, maxNames) // A larger folder holds data, not settings.
		for _, item := range items {
			p, isFolder := paths.Child(folder, item.Name), item.Kind == disk.Folder
			switch {
			case f.passesOver(top, p, item, w):
			case isFolder && isLikely(top, folder, item.Name):
				likely = append(likely, p)
			case isFolder:
				others = append(others, p)
			case isSecret(p, w.Staging || isLocalSettings(item.Name)) && f.isTaken(top, p, w):
				found = append(found, p)
			}
		}
	}
	// Asking for the usual names costs far less than opening a folder.
	unopened := slices.Concat(likely, others)
	for _, folder := range unopened[:min(len(unopened), 4*w.Folders)] {
		for _, name := range []string{".env", ".env.local"} {
			p := paths.Child(folder, name)
			if !w.SkipsHidden && f.Disk.Kind(p) != disk.Missing && isSecret(p, false) && f.isTaken(top, p, w) {
				found = append(found, p)
			}
		}
	}
	return found
}

func isLikely(top, folder, name string) bool {
	holdsPackages := word.In(path.Base(folder), "apps packages services") && paths.Dir(folder) == top
	return holdsPackages || folder == top && word.In(name, likelyFolders)
}

func isLocalSettings(name string) bool {
	return strings.Contains(name, "local") || strings.Contains(name, "secret") || strings.Contains(name, "mcp") ||
		word.In(path.Ext(name), ".tfvars .tfstate")
}

// passesOver makes the quick tests, which spare most names any other.
func (f *Finder) passesOver(top, p string, item disk.Item, w Walk) bool {
	isFolder := item.Kind == disk.Folder
	switch {
	case w.SkipsHidden && item.Name[0] == '.' && isFolder, item.Name == ".git":
		return true
	case w.Staging && isFolder:
		isLeftOut := (w.OnlyTracked || w.SkipsIgnored && f.Ignored(p, true)) && !f.Tracked(p)
		return isLeftOut || f.scope(p).IsRepository() || w.Skips != nil && w.Skips(relativeTo(top, p), true)
	case w.Staging:
		if f.Tracked(p) {
			return item.Kind == disk.Link || !IsEnvironmentFile(p)
		}
		return item.Kind == disk.Link || w.OnlyTracked || w.SkipsIgnored && f.Ignored(p, false)
	case isFolder:
		return word.In(item.Name, barrenFolders) || w.Skips != nil && w.Skips(relativeTo(top, p), true)
	}
	return isSource(item.Name) && !isLocalSettings(item.Name) || w.SkipsHidden && item.Name[0] == '.'
}

func relativeTo(top, p string) string { return strings.TrimPrefix(p[len(top):], "/") }

// isTaken makes the slow tests of whether the program would take a secret file.
func (f *Finder) isTaken(top, p string, w Walk) bool {
	if w.Skips != nil && w.Skips(relativeTo(top, p), false) {
		return false
	}
	// A key that git has is a sample, or else is out already. An environment file that
	// it has is still one that people fill in.
	isSettings := IsEnvironmentFile(p)
	if (!isSettings || w.OnlyTracked || w.Staging) && f.Tracked(p) {
		return isSettings
	}
	if w.OnlyTracked || !w.SkipsIgnored {
		return !w.OnlyTracked
	}
	for at := p; at != top; at = paths.Dir(at) {
		if f.Ignored(at, at != p) {
			return false
		}
	}
	return true
}

// scope is git's view of a folder.
func (f *Finder) scope(folder string) *ignore.Scope {
	scope := f.scopes[folder]
	if scope != nil {
		return scope
	}
	isTop := f.Disk.Kind(paths.Child(folder, ".git")) != disk.Missing || paths.IsRoot(folder)
	if isTop || !paths.IsAbs(folder) {
		scope = ignore.For(f.Host, "", folder)
	} else {
		scope = f.scope(paths.Dir(folder)).In(path.Base(folder))
	}
	if f.scopes == nil {
		f.scopes = map[string]*ignore.Scope{}
	}
	f.scopes[folder] = scope
	return scope
}

// Tracked reports whether git's index has the file at a real path.
func (f *Finder) Tracked(p string) bool { return f.scope(paths.Dir(p)).Tracks(path.Base(p)) }

// Ignored reports whether an ignore rule names the entry at a real path, or one that
// the call itself adds, as in `echo .env >> .gitignore && git add -A`.
func (f *Finder) Ignored(p string, isFolder bool) bool {
	if f.scope(paths.Dir(p)).Ignores(path.Base(p), isFolder) {
		return true
	}
	if !f.Disk.HasPlans() {
		return false
	}
	top := place.FindRepository(f.Disk, paths.Dir(p)).Top
	return slices.ContainsFunc([]string{paths.Dir(p), top, f.Project}, func(folder string) bool {
		rules := paths.Child(folder, ignore.File)
		if !f.Disk.Planned(rules) || !paths.Below(folder, p) {
			return false
		}
		text, _ := f.Disk.Text(rules) // It is in memory.
		return ignore.Names(text, relativeTo(folder, p), isFolder)
	})
}

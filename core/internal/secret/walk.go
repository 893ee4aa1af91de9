package secret

import (
	"path"
	"slices"
	"strings"
	"time"

	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/internal/git"
	"safety-net/core/support/background"
	"safety-net/core/support/word"
)

// Finding the secret files below a folder.
//
// A program that takes in a whole folder, such as `grep -r` or rsync, opens every file
// below it. Listing the folders beforehand is a small part of that work, so the walk
// lists them all, except those of dependencies and build output. A program that leaves
// out what git ignores seldom meets a secret, and is run far more often. Its walk is a
// quick one, and what that misses is left to the masking of output.

// Walk says what a program passes over, and how hard to look.
type Walk struct {
	// Quick is set to open only a few folders, the shallow and likely ones first.
	Quick bool
	// SkipsHidden and SkipsIgnored are set for a program that leaves such files out.
	SkipsHidden, SkipsIgnored bool
	// OnlyTracked is set for a program that takes only what git has.
	OnlyTracked bool
	// Staging asks for all that git would take, and has each new or changed file looked into.
	Staging bool
	// Skips may be nil.
	Skips Skips
}

// Skips reports whether a program is told to leave out a file or a folder, whose path
// is relative to where the walk starts.
type Skips func(relative string, isFolder bool) bool

// Test reports whether a file counts as a secret. Unless it is told to look inside,
// it opens only one that has a secret's name.
type Test func(path string, lookInside bool) bool

const (
	// barrenFolders hold what tools have fetched or made.
	barrenFolders = "node_modules .git .hg .svn vendor .venv venv __pycache__ target dist build out .next .nuxt " +
		".turbo .cache .gradle .terraform .tox coverage Pods .cc-safety-net"
	// likelyFolders are opened before others, with what they hold.
	likelyFolders = "apps packages services backend frontend server client api web app config secrets deploy infra " +
		"docker env certs keys"

	quickFolders = 16
	maxFolders   = 20_000
	maxNames     = 5000
	// maxFoldersInAll bounds all the walks of one call. Reading git's index counts as a
	// folder for so many of its entries, and looking at a folder's names for so many of those.
	maxFoldersInAll, entriesPerFolder, namesPerFolder = 20 * maxFolders, 100, 3
	// patience bounds a walk on a slow disk, or of a whole one. It does not hold for
	// staging, where no masking would make up for what is missed.
	patience = 3 * time.Second
)

// walker is one walk.
type walker struct {
	*Finder
	Walk
	top      string
	isSecret Test
	// likely and others are the folders that are yet to be opened.
	likely, others []string
	found          []string
	// indexed names the files below top that git tracks, in order, to spare staging the slower questions about them.
	indexed []string
	// preloaded counts the folders at the start of others that have been listed ahead.
	preloaded int
}

// Below lists the files below a real folder that isSecret accepts.
func (f *Finder) Below(top string, how Walk, isSecret Test) []string {
	w := walker{Finder: f, Walk: how, top: top, isSecret: isSecret, likely: []string{top}}
	if !w.spend(0) {
		return nil
	}
	if w.OnlyTracked || w.Staging {
		w.takeTracked()
	}
	if w.OnlyTracked {
		return w.found
	}
	limit, deadline := maxFolders, time.Now().Add(patience)
	if w.Quick {
		limit = quickFolders
	}
	for opened := 0; opened < limit && (w.Staging || time.Now().Before(deadline)); opened++ {
		if !w.openNext(&w.likely) && !w.openOther(limit-opened) {
			break
		}
	}
	w.askForUsualNames()
	return w.found
}

// Near lists the files that isSecret accepts where a project's programs look for their
// settings: in its likely folders, and from the working folder upwards.
func (f *Finder) Near(dir string, isSecret Test) []string {
	w := walker{Finder: f, top: f.Project, isSecret: isSecret}
	if f.Project != "" {
		w.likely = []string{f.Project}
	}
	for opened := 0; opened < quickFolders && w.openNext(&w.likely); {
		opened++
	}
	w.askForUsualNames()
	for ; paths.IsAbs(dir) && dir != f.Project; dir = paths.Dir(dir) {
		w.top = dir
		w.open(dir)
		if !paths.Below(f.Project, dir) {
			break
		}
	}
	return w.found
}

// openNext opens the first folder of a queue, and reports whether there was one.
func (w *walker) openNext(queue *[]string) bool {
	if len(*queue) == 0 {
		return false
	}
	folder := (*queue)[0]
	*queue = (*queue)[1:]
	w.open(folder)
	return true
}

// openOther opens the next of the other folders. It lists those behind it too, up to so many.
func (w *walker) openOther(most int) bool {
	const batch = 1024
	if w.preloaded == 0 && !w.Quick {
		w.preloaded = min(len(w.others), most, batch)
		w.Disk.Preload(w.others[:w.preloaded], maxNames)
	}
	w.preloaded = max(w.preloaded-1, 0)
	return w.openNext(&w.others)
}

func (w *walker) open(folder string) {
	items, listed := w.list(folder)
	w.spend(1 + len(items)/namesPerFolder)
	if !listed {
		w.askForUsualNamesIn(folder)
	}
	for _, item := range items {
		if w.SkipsHidden && item.Name[0] == '.' || item.Name == ".git" {
			continue
		}
		switch p := paths.Child(folder, item.Name); {
		case item.Kind != disk.Folder:
			w.takeFile(p, item)
		case !w.enters(p, item.Name):
		case isLikely(w.top, folder, item.Name):
			w.likely = append(w.likely, p)
		default:
			w.others = append(w.others, p)
		}
	}
}

// list names what a folder holds. Only staging looks at code, so for any other walk that
// is sifted out once, however often a call searches the folder.
func (w *walker) list(folder string) (items []disk.Item, listed bool) {
	if w.sifted == nil || w.siftedAt != w.Disk.Version() {
		w.sifted, w.siftedAt = map[string][]disk.Item{}, w.Disk.Version()
	}
	if items, isKept := w.sifted[folder]; isKept && !w.Staging {
		return items, true
	}
	all, listed := w.Disk.ListUpTo(folder, maxNames) // A larger folder holds data, not settings.
	if w.Staging || !listed {
		return all, listed
	}
	for _, item := range all {
		if item.Kind == disk.Folder || !IsSource(item.Name) || isLocalSettings(item.Name) {
			items = append(items, item)
		}
	}
	w.sifted[folder] = items
	return items, true
}

// spend counts folders against the call's limit, and reports whether that is not yet passed.
// Staging has a count of its own, so that searches cannot use up its share.
func (w *walker) spend(folders int) bool {
	spent := &w.searched
	if w.Staging {
		spent = &w.staged
	}
	*spent += folders
	return *spent <= maxFoldersInAll
}

func (w *walker) enters(folder, name string) bool {
	switch {
	case w.skips(folder, true):
		return false
	case w.isIndexed(folder, disk.Folder):
		return true
	case w.Staging:
		isLeftOut := w.SkipsIgnored && w.Ignored(folder, true) && !w.Tracked(folder)
		return !isLeftOut && !w.scope(folder).IsRepository()
	}
	return !word.In(name, barrenFolders)
}

func (w *walker) takeFile(p string, item disk.Item) {
	// Git stages a link as a link, and what it tracks has been taken from the index.
	if w.Staging && (item.Kind == disk.Link || w.isIndexed(p, disk.File) || w.SkipsIgnored && w.Ignored(p, false)) {
		return
	}
	if w.isSecret(p, w.Staging || isLocalSettings(item.Name)) && w.isTaken(p) {
		w.found = append(w.found, p)
	}
}

// askForUsualNames looks in folders that were not opened, which costs far less than opening them.
func (w *walker) askForUsualNames() {
	unopened := slices.Concat(w.likely, w.others)
	for _, folder := range unopened[:min(len(unopened), 4*quickFolders)] {
		w.askForUsualNamesIn(folder)
	}
}

func (w *walker) askForUsualNamesIn(folder string) {
	for _, name := range []string{".env", ".env.local"} {
		p := paths.Child(folder, name)
		if !w.SkipsHidden && w.Disk.Kind(p) != disk.Missing {
			w.takeFile(p, disk.Item{Name: name, Kind: w.Disk.Kind(p)})
		}
	}
}

// takeTracked goes through git's index, which spares listing any folder. A key that git
// has is a sample, or else is out already, but an environment file is one that people
// fill in. Staging also takes each file that has changed, at the cost of one stat.
func (w *walker) takeTracked() {
	const filesPerHelper = 1000
	var stamps []git.Stamp
	var names []string
	entries := w.scope(w.top).EachTracked(func(name string, stamp git.Stamp) {
		if w.Staging || isSettings(name) {
			names, stamps = append(names, word.Literal(name)), append(stamps, stamp)
		}
	})
	w.spend(entries / entriesPerFolder)
	isSuspect := make([]bool, len(names))
	background.Each(len(names), len(names)/filesPerHelper, func(i int) bool {
		p := paths.Child(w.top, names[i])
		info, err := w.Host.FS.Lstat(p)
		isSuspect[i] = err == nil && info.Mode().IsRegular() &&
			(isSettings(names[i]) || !stamps[i].Describes(info) || w.Disk.Planned(p))
		return true
	})
	for i, name := range names {
		if !isSuspect[i] {
			continue
		}
		if p := paths.Child(w.top, name); !w.skipsOnTheWay(p) && w.isSecret(p, w.Staging) {
			w.found = append(w.found, p)
		}
	}
	w.indexed = names
}

func isSettings(name string) bool { return !IsSource(name) && IsEnvironmentFile(name) }

// isIndexed reports whether staging has found a file in git's index, or a folder with one.
func (w *walker) isIndexed(p string, kind disk.Kind) bool {
	name := relativeTo(w.top, p)
	if kind == disk.Folder {
		name += "/"
	}
	at, isThere := slices.BinarySearch(w.indexed, name)
	return isThere || kind == disk.Folder && at < len(w.indexed) && strings.HasPrefix(w.indexed[at], name)
}

func (w *walker) skips(p string, isFolder bool) bool {
	return w.Skips != nil && w.Skips(relativeTo(w.top, p), isFolder)
}

// skipsOnTheWay reports whether the program leaves out a file, or a folder above it.
func (w *walker) skipsOnTheWay(file string) bool {
	for p := file; len(p) > len(w.top); p = paths.Dir(p) {
		if w.skips(p, p != file) {
			return true
		}
	}
	return false
}

// isTaken makes the slow tests of whether the program would take a secret file.
func (w *walker) isTaken(file string) bool {
	if w.skips(file, false) || !IsEnvironmentFile(file) && w.Tracked(file) {
		return false
	}
	for p := file; w.SkipsIgnored && len(p) > len(w.top); p = paths.Dir(p) {
		if w.Ignored(p, p != file) {
			return false
		}
	}
	return true
}

func isLikely(top, folder, name string) bool {
	holdsPackages := word.In(path.Base(folder), "apps packages services") && paths.Dir(folder) == top
	return holdsPackages || folder == top && word.In(name, likelyFolders)
}

func isLocalSettings(name string) bool {
	return strings.Contains(name, "local") || strings.Contains(name, "secret") || strings.Contains(name, "mcp") ||
		word.In(path.Ext(name), ".tfvars .tfstate")
}

func relativeTo(top, p string) string { return strings.TrimPrefix(p[len(top):], "/") }

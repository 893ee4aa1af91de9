// Package scan saves a whole folder tree, at the price of one stat for each file
// that has not changed.
//
// A scan first compares the disk with a cache of the last one, in parallel, and
// stops there if nothing differs. Otherwise it rebuilds the folders that differ
// and those above them. It follows no link and takes nothing named .git.
package scan

import (
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"safety-net/core/checkpoint/ignore"
	"safety-net/core/checkpoint/object"
	"safety-net/core/host"
	"safety-net/core/place"
)

// Config says what to scan.
type Config struct {
	Host       *host.Host
	Root       string
	Repository place.Repository
	Exclude    string // a folder to leave out: the store's own
	Objects    *object.Store
	Cache      string // the file that holds the last scan
	MaxFile    int64
	// Deadline, unless zero, is when what is left is marked as pending.
	Deadline time.Time
	// SkipIfFull makes a full store skip files, where it would fail the scan.
	SkipIfFull bool
}

// Tree is the result of a scan.
type Tree struct {
	ID      object.ID // the listing of the top folder
	Entries int
	// Unfinished is Pending or NoRoom if this scan skipped files for that reason.
	Unfinished object.Kind

	root *folder
}

// Run scans. All that the tree refers to is written when it returns.
func Run(config Config) (*Tree, error) {
	b := &builder{Config: config, started: time.Now(), helpers: make(chan struct{}, workers()-1)}
	git := config.Repository
	rules := uint64(config.MaxFile)
	if git.Top != "" {
		rules += stampOfAll(git.Git+"/index", git.Common+"/info/exclude", git.Top+"/.gitignore")
	}
	root, cachedRules, cacheSize := readCache(config.Cache)
	if root != nil {
		b.review = compare(config.Root, root) || rules != cachedRules
		root.markStale(b.review)
	}
	if root == nil || root.stale {
		var err error
		if root, err = b.build(site{path: config.Root, scope: ignore.For(config.Host, git.Top, config.Root)}, root); err != nil {
			return nil, err
		}
		if err := config.Objects.Flush(); err != nil {
			return nil, err
		}
		if err := writeCache(config.Cache, root, rules, cacheSize); err != nil {
			return nil, err
		}
	}
	return &Tree{ID: root.id, Entries: root.count, Unfinished: object.Kind(b.unfinished.Load()), root: root}, nil
}

func workers() int { return min(runtime.GOMAXPROCS(0), 8) }

// compare marks the folders that differ from the disk, and reports whether a
// .gitignore is among the differences.
func compare(top string, root *folder) bool {
	const entriesPerWorker = 1000
	type job struct {
		path string
		*folder
	}
	jobs := []job{{top, root}}
	for i := 0; i < len(jobs); i++ {
		for _, child := range jobs[i].children {
			jobs = append(jobs, job{jobs[i].path + "/" + child.name, child})
		}
	}
	var next atomic.Int64
	var rulesChanged atomic.Bool
	work := func() {
		for i := next.Add(1) - 1; i < int64(len(jobs)); i = next.Add(1) - 1 {
			if jobs[i].compare(jobs[i].path) {
				rulesChanged.Store(true)
			}
		}
	}
	var group sync.WaitGroup
	for range min(workers()-1, root.count/entriesPerWorker) {
		group.Go(work)
	}
	work()
	group.Wait()
	return rulesChanged.Load()
}

func (f *folder) compare(path string) (rulesChanged bool) {
	open, own, err := openFolder(path)
	if f.changed = err != nil || own.stamp != f.stamp; err != nil {
		return false
	}
	defer open.close()
	for i, e := range object.Entries(f.listing) {
		f.hasSkips = f.hasSkips || e.Kind.Skipped()
		isRules := e.Name == ".gitignore"
		if e.Kind == object.Folder || f.changed && !isRules {
			continue
		}
		if now, err := open.lstat(e.Name); err != nil || now.stamp != f.stampAt(i) {
			f.changed, rulesChanged = true, rulesChanged || isRules
		}
	}
	return rulesChanged
}

// markStale finds the folders to rebuild. In a review, what was skipped is judged again.
func (f *folder) markStale(review bool) {
	f.changed = f.changed || review && f.hasSkips
	f.stale = f.changed
	for _, child := range f.children {
		child.markStale(review)
		f.stale = f.stale || child.stale
	}
}

// Gaps lists what the tree lacks of the path name, which is relative to its top:
// the skipped entries below it, or name itself if it lies in one.
func (t *Tree) Gaps(name string) []object.Entry {
	var gaps []object.Entry
	f, at := t.root, ""
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '/' }) {
		i, found := slices.BinarySearchFunc(f.children, part, func(f *folder, name string) int { return strings.Compare(f.name, name) })
		if !found {
			return f.gapAt(part, name)
		}
		f, at = f.children[i], path.Join(at, part)
	}
	f.skipped(at, func(e object.Entry) { gaps = append(gaps, e) })
	return gaps
}

func (f *folder) gapAt(part, name string) []object.Entry {
	// The system may ignore case, and saving too much does no harm.
	if f.gaps == nil {
		f.gaps = map[string]object.Kind{}
		for _, e := range object.Entries(f.listing) {
			if e.Kind.Skipped() || e.Kind == object.Folder {
				f.gaps[strings.ToLower(e.Name)] = e.Kind
			}
		}
	}
	if kind, found := f.gaps[strings.ToLower(part)]; found {
		return []object.Entry{{Name: name, Kind: kind}}
	}
	return nil
}

// Package scan saves a whole folder tree, at the price of one stat for each file
// that has not changed. It follows no link and takes nothing named .git.
//
// A scan first compares the disk with a cache of the last one, in parallel, and stops
// there if nothing differs (compare.go). Otherwise it walks the folders that differ,
// and queues their new and changed files (walk.go). It saves those in order of worth
// for as long as there is time and room (save.go), and then writes the listings.
//
// Where git's file-system monitor says what has changed, only those folders are read from
// the cache and compared (reported.go).
//
// A file that is left out is listed with its size and time, and the reason. Those that
// only time was lacking for are the backlog, which later scans work off.
package scan

import (
	"sync"
	"sync/atomic"
	"time"

	"safety-net/core/checkpoint/internal/monitor"
	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/checkpoint/internal/regenerable"
	"safety-net/core/host"
	"safety-net/core/host/place"
	"safety-net/core/internal/ignore"
	"safety-net/core/support/background"
)

// Config says what to scan.
type Config struct {
	Host       *host.Host
	Root       string
	Repository place.Repository
	Exclude    string // the store's own folder, which is left out like the repository's
	Objects    *object.Store
	Cache      string // the file that holds the last scan
	// CacheIsFresh is set if the last scan is recent enough to stand for this one.
	CacheIsFresh bool
	// Report, if it is complete, has what has changed since the last scan. Suspects are
	// paths from Root to compare whatever it says.
	Report   monitor.Report
	Suspects []string
	// Filling is set until a first scan is complete. A full store then skips source
	// files, where it would otherwise fail the scan.
	Filling bool

	MaxFile int64
	// Limit is the size of the store up to which it takes source files, meaning small
	// ones that git does not ignore. All others are bulk, and are taken up to BulkLimit.
	Limit, BulkLimit int64

	// Backlog lists the reasons for which files were skipped that are now to be tried again.
	Backlog Kinds
	// Deadline is when source files are left for later, and BulkDeadline when bulk and
	// the backlog are. Zero means never.
	Deadline, BulkDeadline time.Time
	// Interrupted, unless nil, reports whether to leave all the rest for later.
	Interrupted func() bool
	// GivesWay, unless nil, reports whether to stop comparing and fail with [ErrGaveWay].
	GivesWay func() bool
}

// Kinds is a set of [object.Kind].
type Kinds uint32

// KindsOf makes a set.
func KindsOf(kinds ...object.Kind) (set Kinds) {
	for _, kind := range kinds {
		set |= 1 << kind
	}
	return set
}

// Has reports whether a kind is in the set.
func (set Kinds) Has(kind object.Kind) bool { return set&(1<<kind) != 0 }

type builder struct {
	Config
	started time.Time
	again   Kinds         // the skips that are judged again
	helpers chan struct{} // holds a token for each extra goroutine

	mu    sync.Mutex
	queue []job

	isFull            bool // see [Tree.IsFull]
	hasNewIgnoreRules bool
	device            uint64 // of the top folder

	walked, savedFiles, savedBytes atomic.Int64
	metHardLink                    atomic.Bool // among the new and changed files
}

// Run scans. All that the tree refers to is written when it returns.
func Run(config Config) (*Tree, error) {
	if config.CacheIsFresh {
		if last := Last(config.Cache); last != nil {
			return last, nil
		}
	}
	b := &builder{Config: config, started: time.Now(), again: config.Backlog}
	t := &Tree{cache: readCache(config.Cache)}
	if err := b.refresh(t.cache); err != nil {
		t.Close()
		return nil, err
	}
	if b.metHardLink.Load() && !b.isFull { // The file's other names have changed too.
		t.Close()
		config.Report = monitor.Report{}
		return Run(config)
	}
	t.IsFull = b.isFull
	t.ID, t.Entries, t.Kinds = t.cache.root.id, t.cache.root.count, t.cache.root.kinds
	return t, nil
}

// Last is the last scan that a cache holds, or nil. It does not look at the disk.
func Last(cache string) *Tree {
	t := &Tree{cache: readCache(cache), Shared: true}
	if t.cache.root == nil {
		t.Close()
		return nil
	}
	t.ID, t.Entries, t.Kinds = t.cache.root.id, t.cache.root.count, t.cache.root.kinds
	return t
}

// refresh brings a cache up to date with the disk.
func (b *builder) refresh(c *cache) error {
	rules := sync.OnceValue(b.rules)
	if err := b.findChanges(c, rules); err != nil {
		return err
	}
	old := c.root
	if old != nil && !old.stale {
		return nil
	}
	c.rules, b.helpers = rules(), make(chan struct{}, background.Workers()-1)
	judged := sync.OnceValue(func() regenerable.Folder { return regenerable.Top(b.Host, b.Repository.Top, b.Root) })
	top, err := b.walk(location{b.Root, judged}, old)
	if err != nil {
		return err
	}
	if err := b.saveQueue(); err != nil {
		return err
	}
	c.root, err = b.assemble(top)
	if err != nil {
		return err
	}
	if err := b.Objects.Flush(); err != nil {
		return err
	}
	if b.Objects.ReadOnly {
		return nil
	}
	return c.write(old)
}

// findChanges marks the folders to rebuild, or drops a cache that turns out to be torn.
func (b *builder) findChanges(c *cache, rules func() uint64) (err error) {
	b.isFull = c.root == nil || !b.Report.IsComplete || !hasChangeTimes || !b.compareReported(c)
	if c.root == nil {
		return nil
	}
	if b.isFull {
		b.hasNewIgnoreRules, err = b.compare(c.all(c.root))
	}
	byRule := KindsOf(object.Generated, object.TooLarge)
	if c.root.kinds&byRule != 0 && (b.hasNewIgnoreRules || rules() != c.rules) {
		b.again |= byRule
	}
	c.markStale(c.root, b.again)
	if c.isTorn {
		c.root, c.isTorn, b.isFull = nil, false, true
	}
	return err
}

// rules changes with what decides on skips, other than the ignore files in the tree.
func (b *builder) rules() uint64 {
	sum := uint64(stampOf(b.MaxFile))
	if git := b.Repository; git.Top != "" {
		sum += stampOfAll(git.Git+"/index", git.Common+"/info/exclude", git.Top+"/"+ignore.File)
	}
	return sum
}

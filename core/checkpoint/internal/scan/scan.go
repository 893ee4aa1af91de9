// Package scan saves a whole folder tree, at the price of one stat for each file
// that has not changed.
//
// A scan first compares the disk with a cache of the last one, in parallel, and
// stops there if nothing differs. Otherwise it rebuilds the folders that differ
// and those above them. It follows no link and takes nothing named .git.
package scan

import (
	"runtime"
	"sync"
	"time"

	"safety-net/core/checkpoint/internal/ignore"
	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/host"
	"safety-net/core/host/place"
)

// Config says what to scan.
type Config struct {
	Host       *host.Host
	Root       string
	Repository place.Repository
	Exclude    string // the store's own folder, which is left out like the repository's
	Objects    *object.Store
	Cache      string // the file that holds the last scan
	MaxFile    int64
	// IgnoredRoom is the size of the store up to which it takes large ignored files.
	IgnoredRoom int64
	// Deadline, unless zero, is when what is left is marked as pending.
	Deadline time.Time
	// Filling is set until a first scan is complete. A full store then skips files, where it would fail the scan.
	Filling bool
}

// Run scans. All that the tree refers to is written when it returns.
func Run(config Config) (*Tree, error) {
	b := &builder{Config: config, started: time.Now()}
	t := &Tree{cache: readCache(config.Cache)}
	if err := b.refresh(t.cache); err != nil {
		t.Close()
		return nil, err
	}
	t.ID, t.Entries, t.Unfinished = t.cache.root.id, t.cache.root.count, object.Kind(b.unfinished.Load())
	return t, nil
}

// refresh brings a cache up to date with the disk.
func (b *builder) refresh(c *cache) (err error) {
	rules := sync.OnceValue(b.rules)
	if c.root != nil {
		found := compare(b.Root, c.folders)
		b.review = found.skips.Load() && (found.newRules.Load() || rules() != c.rules)
		if c.root.markStale(b.review); !c.root.stale {
			return nil
		}
	}
	b.lostCache = c.root == nil && !b.Filling
	c.rules, b.helpers = rules(), make(chan struct{}, workers()-1)
	if c.root, err = b.build(site{path: b.Root, scope: ignore.For(b.Host, b.Repository.Top, b.Root)}, c.root); err != nil {
		return err
	}
	if err := b.Objects.Flush(); err != nil {
		return err
	}
	return c.write()
}

// rules changes with what decides on skips, other than the ignore files in the tree.
func (b *builder) rules() uint64 {
	sum := uint64(stampOf(b.MaxFile, b.IgnoredRoom))
	if git := b.Repository; git.Top != "" {
		sum += stampOfAll(git.Git+"/index", git.Common+"/info/exclude", git.Top+"/"+ignore.File)
	}
	return sum
}

func workers() int { return min(runtime.GOMAXPROCS(0), 8) }

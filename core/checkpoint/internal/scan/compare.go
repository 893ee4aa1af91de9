package scan

import (
	"sync/atomic"

	"safety-net/core/checkpoint/internal/ignore"
	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/support/background"
)

// findings is what a comparison learns about the tree as a whole.
type findings struct {
	skips    atomic.Bool // the last scan skipped something
	newRules atomic.Bool // an ignore file has changed
}

// compare marks the folders that differ from the disk. The top one comes first.
func compare(root string, folders []folder) *findings {
	const entriesPerWorker = 1000
	found := new(findings)
	top, own, err := anywhere.open(root)
	if err != nil {
		folders[0].changed = true
		return found
	}
	defer top.close()
	var last atomic.Int64
	work := func() {
		for i := last.Add(1); i < int64(len(folders)); i = last.Add(1) {
			f := &folders[i]
			open, own, err := top.open(f.path)
			if f.changed = err != nil; !f.changed {
				f.compare(open, own, found)
				open.close()
			}
		}
	}
	var group background.Group
	if more := folders[0].count / entriesPerWorker; more > 0 {
		for range min(workers()-1, more) {
			group.Go(work)
		}
	}
	folders[0].compare(top, own, found)
	work()
	group.Wait()
	return found
}

func (f *folder) compare(open handle, own status, found *findings) {
	f.changed = own.stamp != f.stamp
	mayHaveNewRules := f.changed
	for i, e := range object.Entries(f.listing) {
		f.hasSkips = f.hasSkips || e.Kind.Skipped()
		isRules := e.Name == ignore.File
		if e.Kind == object.Folder || f.changed && !isRules {
			continue
		}
		now, err := open.lstat(e.Name)
		differs := err != nil || now.stamp != f.stampAt(i)
		if f.changed = f.changed || differs; isRules {
			mayHaveNewRules = false
			if differs {
				found.newRules.Store(true)
			}
		}
	}
	if mayHaveNewRules {
		if _, err := open.lstat(ignore.File); err == nil {
			found.newRules.Store(true)
		}
	}
	if f.hasSkips {
		found.skips.Store(true)
	}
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

package scan

import (
	"sync/atomic"

	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/internal/ignore"
	"safety-net/core/support/background"
)

// compare marks the folders that differ from the disk. The top one comes first. It
// reports whether an ignore file has changed.
func compare(root string, folders []folder) bool {
	const entriesPerWorker = 1000
	newRules := new(atomic.Bool)
	top, own, err := anywhere.open(root)
	if err != nil {
		folders[0].changed = true
		return false
	}
	defer top.close()
	var last atomic.Int64
	work := func() {
		for i := last.Add(1); i < int64(len(folders)); i = last.Add(1) {
			f := &folders[i]
			open, own, err := top.open(f.path)
			f.changed = err != nil
			if !f.changed {
				f.compare(open, own, newRules)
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
	folders[0].compare(top, own, newRules)
	work()
	group.Wait()
	return newRules.Load()
}

func (f *folder) compare(open handle, own status, newRules *atomic.Bool) {
	f.changed = own.stamp != f.stamp
	mayHaveNewRules := f.changed
	for i, e := range object.Entries(f.listing) {
		f.ownKinds |= KindsOf(e.Kind)
		isRules := e.Name == ignore.File
		if e.Kind == object.Folder || f.changed && !isRules {
			continue
		}
		now, err := open.lstat(e.Name)
		differs := err != nil || now.stamp != f.stampAt(i)
		f.changed = f.changed || differs
		if isRules {
			mayHaveNewRules = false
			if differs {
				newRules.Store(true)
			}
		}
	}
	if mayHaveNewRules {
		if _, err := open.lstat(ignore.File); err == nil {
			newRules.Store(true)
		}
	}
}

// markStale finds the folders to rebuild. Those with skips that are to be judged again count too.
func (f *folder) markStale(again Kinds) {
	f.changed = f.changed || f.ownKinds&again != 0
	f.stale = f.changed
	for _, child := range f.children {
		child.markStale(again)
		f.stale = f.stale || child.stale
	}
}

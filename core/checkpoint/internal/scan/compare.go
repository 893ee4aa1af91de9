package scan

import (
	"errors"
	"fmt"
	"sync/atomic"

	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/internal/ignore"
	"safety-net/core/support/background"
)

// ErrGaveWay is returned by a scan that has stopped for [Config.GivesWay], and changed nothing.
var ErrGaveWay = errors.New("the scan has given way to another process")

// compare marks the folders that differ from the disk. It reports whether an ignore file has changed.
func (b *builder) compare(folders []*folder) (hasNewIgnoreRules bool, err error) {
	const entriesPerWorker, foldersPerCheck = 200, 64
	if len(folders) == 0 {
		return false, nil
	}
	top, own, err := anywhere.open(b.Root)
	if err != nil {
		return false, fmt.Errorf("%w: %s: %w", object.ErrUnreadable, b.Root, err)
	}
	defer top.close()
	var newRules, gaveWay atomic.Bool
	entries := 0
	for _, f := range folders {
		entries += len(f.stamps) / 8
	}
	background.Each(len(folders), entries/entriesPerWorker, func(i int) bool {
		if f := folders[i]; f.path == "." {
			f.compare(top, own, &newRules)
		} else {
			f.compareBelow(top, &newRules)
		}
		if (i+1)%foldersPerCheck == 0 && b.GivesWay != nil && b.GivesWay() {
			gaveWay.Store(true)
		}
		return !gaveWay.Load()
	})
	if gaveWay.Load() {
		return false, ErrGaveWay
	}
	return newRules.Load(), nil
}

func (f *folder) compareBelow(top handle, newRules *atomic.Bool) {
	open, own, err := top.open(f.path)
	if err != nil {
		f.changed = true
		return
	}
	defer open.close()
	f.compare(open, own, newRules)
}

func (f *folder) compare(open handle, own status, newRules *atomic.Bool) {
	f.changed = own.stamp != f.stamp
	mayHaveNewRules := f.changed
	for i, e := range object.Entries(f.listing) {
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
func (c *cache) markStale(f *folder, again Kinds) {
	if !f.isRead && (f.kinds&again == 0 || !c.read(f)) {
		return
	}
	f.changed = f.changed || f.ownKinds&again != 0
	f.stale = f.changed
	for _, child := range f.children {
		c.markStale(child, again)
		f.stale = f.stale || child.stale
	}
}

package scan

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/support/background"
)

// job is a file or link that has to be saved.
type job struct {
	slot   *slot
	old    object.Entry // what the last scan had under its name
	now    status
	source object.Source
	rank   int64 // the lowest is saved first
}

func (j *job) isBulk() bool { return j.source.Ignored || j.source.IsLarge() }

// rank puts source files before bulk. Among each, small and recently changed files
// come first: they are the likeliest to be somebody's work, and cost the least.
func (b *builder) rank(j *job) int64 {
	const page, day, behindAllSource = 4096, 24 * time.Hour, 1 << 56
	rank := j.now.size / page
	switch age := b.started.Sub(time.Unix(0, j.now.modified)); {
	case age > 30*day:
		rank = (rank + 1) * 64
	case age > day:
		rank = (rank + 1) * 8
	}
	if j.isBulk() {
		rank += behindAllSource
	}
	return rank
}

func (b *builder) enqueue(j job) {
	j.source.Limit = b.Limit
	if j.isBulk() {
		j.source.Limit = b.BulkLimit
	}
	j.rank = b.rank(&j)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.queue = append(b.queue, j)
}

// saveQueue saves the queued files, or marks them with the reason why not.
func (b *builder) saveQueue() error {
	const jobsPerWorker = 8
	order := make([]*job, len(b.queue))
	for i := range b.queue {
		order[i] = &b.queue[i]
	}
	slices.SortStableFunc(order, func(x, y *job) int { return cmp.Compare(x.rank, y.rank) })
	var failure atomic.Pointer[error]
	background.Each(len(order), len(order)/jobsPerWorker, func(i int) bool {
		err := b.save(order[i])
		if err != nil {
			failure.CompareAndSwap(nil, &err)
		}
		return err == nil
	})
	if err := failure.Load(); err != nil {
		return *err
	}
	return nil
}

// isLate reports whether a file has to be left for later. However slow the machine
// is, a scan saves as much as an ordinary call changes.
func (b *builder) isLate(j *job) bool {
	const surelyFiles, surelyBytes = 500, 4 << 20
	if b.savedFiles.Load() < surelyFiles && b.savedBytes.Load() < surelyBytes {
		return false
	}
	return b.isPast(j.isBulk() || j.old.Kind == object.Pending)
}

func (b *builder) isPast(canWait bool) bool {
	deadline := b.Deadline
	if canWait {
		deadline = b.BulkDeadline
	}
	return !deadline.IsZero() && time.Now().After(deadline) || b.Interrupted != nil && b.Interrupted()
}

func (b *builder) save(j *job) error {
	if b.isLate(j) {
		j.slot.leaveOut(object.Pending, j.source.Path, j.now)
		return nil
	}
	id, err := Save(b.Objects, j.now.Kind, j.source)
	switch {
	case err == nil:
		j.slot.ID = id
		b.savedFiles.Add(1)
		b.savedBytes.Add(j.now.size)
		if j.old.Kind.Skipped() && j.old.ID == j.now.unsaved(j.source.Path).ID() {
			return b.Objects.SavedLater(j.old.ID, id)
		}
	case errors.Is(err, object.ErrUnreadable):
		j.slot.leaveOut(object.Unreadable, j.source.Path, j.now)
		// A change of owner or mode changes the stamp. Other trouble may pass by itself.
		if !errors.Is(err, fs.ErrPermission) || b.Host.Windows {
			j.slot.stamp = 0
		}
	case errors.Is(err, object.ErrNoSpace):
		j.slot.leaveOut(object.NoSpace, j.source.Path, j.now)
	case errors.Is(err, object.ErrFull) && j.source.OnlyClone:
		j.slot.leaveOutAsTooLarge(j.source.Path, j.now)
	case errors.Is(err, object.ErrFull) && (b.Filling || j.isBulk()):
		j.slot.leaveOut(object.NoRoom, j.source.Path, j.now)
	default:
		return err
	}
	return nil
}

// Save stores a file's bytes or a link's target.
func Save(objects *object.Store, kind object.Kind, source object.Source) (object.ID, error) {
	if kind == object.File {
		return objects.PutFile(source)
	}
	target, err := os.Readlink(source.Path)
	if err != nil {
		return object.ID{}, fmt.Errorf("%w: %w", object.ErrUnreadable, err)
	}
	return objects.Put([]byte(target))
}

package scan

import (
	"encoding/binary"
	"time"

	"safety-net/core/checkpoint/internal/object"
)

// status is what one stat tells.
type status struct {
	object.Entry // its kind and mode
	size         int64
	modified     int64 // when its contents changed, in nanoseconds
	changed      int64 // when anything about it did
	stamp        stamp
	device       uint64
	isHardLink   bool // it is a file with more than one name
}

// unsaved takes in the path, since on Windows files of one size and time have the same stamp.
func (s status) unsaved(path string) object.Unsaved {
	digest := object.Sum([]byte(path))
	check := mix(uint64(s.stamp), binary.LittleEndian.Uint64(digest[:]))
	return object.Unsaved{Size: s.size, Modified: s.modified, Check: check >> 16}
}

// stamp is a digest of a file's times, size, inode and mode. No file has the
// stamp zero, so an entry with it is always looked at again.
type stamp uint64

func stampOf(fields ...int64) stamp {
	var sum uint64
	for _, field := range fields {
		sum = mix(sum, uint64(field))
	}
	return stamp(sum | 1)
}

// mix adds a number to a digest.
func mix(sum, number uint64) uint64 {
	sum = (sum ^ number) * 0x9e3779b97f4a7c15
	return sum ^ sum>>32
}

// settled is the stamp to remember. A file that changed just before the scan
// could change again within one tick of the file system's clock, and look the same.
func (s status) settled(scanned time.Time) stamp {
	tick := 50 * time.Millisecond
	if s.changed%int64(time.Second) == 0 {
		tick = 2 * time.Second
	}
	// A time well in the future was set by a program, and a write would replace it.
	if age := time.Duration(scanned.UnixNano() - s.changed); age < tick && age > -time.Hour {
		return 0
	}
	return s.stamp
}

// ChangedAfter reports whether anything about a file or folder has changed after a time,
// or it is gone.
func ChangedAfter(name string, limit time.Time) bool {
	found, err := anywhere.lstat(name)
	return err != nil || found.changed > limit.UnixNano()
}

// SharesClock reports whether [ChangedAfter] goes by the same clock for two paths, and by
// one that programs cannot set.
func SharesClock(one, other string) bool {
	first, firstErr := anywhere.lstat(one)
	second, secondErr := anywhere.lstat(other)
	return hasChangeTimes && firstErr == nil && secondErr == nil && first.device == second.device
}

// stampOfAll changes when any of the files does.
func stampOfAll(files ...string) uint64 {
	var sum stamp
	for _, file := range files {
		found, _ := anywhere.lstat(file) // a missing file has a stamp of its own
		sum = stampOf(int64(sum), int64(found.stamp))
	}
	return uint64(sum)
}

// Stamp changes when any of the files does. It is zero if one has changed so shortly
// before the time now that another change might not show.
func Stamp(now time.Time, files ...string) uint64 {
	var sum stamp
	for _, file := range files {
		found, err := anywhere.lstat(file)
		if err == nil && found.settled(now) == 0 {
			return 0
		}
		sum = stampOf(int64(sum), int64(found.stamp))
	}
	return uint64(sum)
}

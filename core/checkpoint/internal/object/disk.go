package object

import (
	"os"
	"path"
	"sync/atomic"
)

// Space is the state of the disk that a store lies on, in bytes.
type Space struct{ Free, Total int64 }

// SpaceAt measures the disk of a folder that may not exist yet. One that does not
// say how large it is counts as roomy.
func SpaceAt(folder string) Space {
	space, err := measureDisk(Existing(folder))
	if err != nil || space.Total == 0 {
		return Space{Free: 1 << 60, Total: 1 << 60}
	}
	return space
}

// Existing is the nearest folder at or above a path that exists.
func Existing(folder string) string {
	for {
		if _, err := os.Stat(folder); err == nil || path.Dir(folder) == folder {
			return folder
		}
		folder = path.Dir(folder)
	}
}

// Trifle is how much an ordinary call saves. It is allowed on all but a full disk.
const Trifle = 1 << 20

// Reserve is what scans leave free: a twentieth of the disk, from 32 MiB to 1 GiB.
func (s Space) Reserve() int64 { return min(max(s.Total/20, 32<<20), 1<<30) }

// ForScan is how much a scan may write.
func (s Space) ForScan() int64 {
	if s.Free < 8*Trifle {
		return 0
	}
	return max(s.Free-s.Reserve(), Trifle)
}

// ForTargets is how much may be written to save what a call is about to destroy.
// That is worth a part of the reserve, but never its last quarter.
func (s Space) ForTargets() int64 { return max(s.ForScan(), (s.Free-s.Reserve()/4)/2) }

// Allowance is how many bytes of files a store and its shelves may still write.
// A nil one has no limit.
type Allowance struct{ left atomic.Int64 }

// Allow makes an allowance.
func Allow(bytes int64) *Allowance {
	a := new(Allowance)
	a.left.Store(bytes)
	return a
}

// take reports whether there is room for a whole file, and takes it. So no file is
// begun that cannot be finished.
func (a *Allowance) take(bytes int64) bool {
	if a == nil || a.left.Add(-bytes) >= 0 {
		return true
	}
	a.left.Add(bytes)
	return false
}

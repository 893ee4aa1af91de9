package host

import (
	"path/filepath"
	"syscall"
)

// LongPath implements [shortNames].
func (OS) LongPath(path string) string {
	short, err := syscall.UTF16PtrFromString(filepath.FromSlash(path))
	if err != nil {
		return path
	}
	const longest = 1 << 15
	long := make([]uint16, longest)
	if length, err := syscall.GetLongPathName(short, &long[0], longest); err != nil || length >= longest {
		return path
	}
	return syscall.UTF16ToString(long)
}

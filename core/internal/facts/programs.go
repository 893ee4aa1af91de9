package facts

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"safety-net/core/host"
	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
)

// HoldsOnlyPrograms reports whether deleting path would lose nothing but compiled
// programs: it is one, or a folder of nothing else, or it has not been built yet.
func (f *Facts) HoldsOnlyPrograms(path string) bool {
	if !f.IsStoredFolder(path) {
		isPattern := strings.ContainsAny(path, "*?[")
		return !isPattern && f.places.Disk.Kind(path) == disk.Missing || f.isProgram(path)
	}
	entries, err := f.places.Host.FS.ReadDir(path)
	return err == nil && !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return !f.isProgram(paths.Child(path, entry.Name()))
	})
}

// isProgram knows the executable formats of Linux and macOS. A file that is too large
// to read here counts if it may be executed, since no script is that long.
func (f *Facts) isProgram(path string) bool {
	const largest = 1 << 20
	data, err := f.places.Host.FS.ReadFile(path, largest)
	if errors.Is(err, host.ErrTooLarge) {
		info, err := f.places.Host.FS.Lstat(path)
		return err == nil && info.Mode()&0o100 != 0
	}
	start := string(data[:min(len(data), 4)])
	return start == "\x7fELF" || start == "\xcf\xfa\xed\xfe"
}

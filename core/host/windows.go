package host

import (
	"cmp"
	"path"
	"strings"

	"safety-net/core/host/paths"
	"safety-net/core/support/word"
)

// From makes a path absolute, but not clean, as a program that works in dir means it.
//
// On Windows a path that starts with one slash lies on the drive of dir. The exceptions
// are the folders that Git Bash and WSL add, such as /tmp and /dev.
func (h *Host) From(dir, written string) string {
	p := h.Path(written)
	if !h.Windows || !strings.HasPrefix(p, "/") || strings.HasPrefix(p, "//") {
		return paths.Abs(dir, p)
	}
	first, _, _ := strings.Cut(p[1:], "/")
	isUnix := word.In(first, "bin cygdrive dev etc home lib mingw64 mnt opt proc root sbin tmp usr var")
	if written[0] == '/' && (isUnix || first == "") {
		return p
	}
	volume, _ := paths.SplitVolume(dir)
	return volume + p
}

// Entry is the path of what a name means in a folder. Windows has further names for each
// file: with dots or spaces at the end, with the name of its main stream, and a short one
// such as PROGRA~1.
func (h *Host) Entry(folder, name string) string {
	if !h.Windows {
		return paths.Child(folder, name)
	}
	if strings.Contains(name, "::") || strings.Contains(name, ":$") {
		file, _, _ := strings.Cut(name, ":")
		name = cmp.Or(file, name)
	}
	name = cmp.Or(strings.TrimRight(name, ". "), name)
	if disk, ok := h.FS.(shortNames); ok && strings.Contains(name, "~") {
		name = path.Base(paths.FromWindows(disk.LongPath(paths.Child(folder, name))))
	}
	return paths.Child(folder, name)
}

// shortNames is a file system that has them.
type shortNames interface {
	// LongPath spells out the short names in a path. One that does not exist stays as it is.
	LongPath(path string) string
}

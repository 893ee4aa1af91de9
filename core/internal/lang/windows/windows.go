// Package windows holds what PowerShell, cmd and Windows' own programs share:
// the spelling of paths, the standard variables, wildcards and command lines.
//
// None of it depends on the host being Windows, since WSL and remote sessions
// hand the same text to the same programs.
package windows

import (
	"path"
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// Path respells a file name as package paths does.
func Path(p trace.Process, name string) string {
	name = paths.FromWindows(name)
	if !p.Host().FoldCase {
		name = asOnWindows(p, name)
	}
	drive, _ := paths.SplitVolume(p.Dir())
	// A name such as C:build is relative to that drive's working folder.
	isDriveRelative := len(name) > 2 && paths.HasDrive(name[:2]) && name[2] != '/'
	switch {
	case isDriveRelative && strings.EqualFold(name[:2], drive):
		return name[2:]
	case isDriveRelative:
		return name[:2] + "/" + name[2:]
	case startsAtDriveRoot(name):
		return drive + name
	}
	return name
}

// startsAtDriveRoot tells a path such as \Users from a network share, and from those
// that Git Bash gives another meaning.
func startsAtDriveRoot(name string) bool {
	if !strings.HasPrefix(name, "/") || strings.HasPrefix(name, "//") {
		return false
	}
	return paths.FromGitBash(name) == name && !strings.HasPrefix(name, "/tmp/") && name != "/dev/null"
}

// asOnWindows finds what a name would mean if this host were Windows.
func asOnWindows(p trace.Process, name string) string {
	if rest, ok := paths.Rel(p.Home()+"/AppData/Local/Temp", name); ok {
		return paths.Child(Getenv(p, "TEMP"), rest)
	}
	folder, last := path.Split(name)
	lower := strings.ToLower(last)
	if lower != last && p.Kind(name) == disk.Missing && p.Kind(folder+lower) != disk.Missing {
		return folder + lower
	}
	return name
}

// Folder is the working folder after a change to name, as a word. Unlike
// [trace.Process.Dir] it can be kept in a variable and entered again.
func Folder(p trace.Process, name string) string {
	if word.StartsUnknown(name) {
		return name
	}
	return p.In(name).Dir()
}

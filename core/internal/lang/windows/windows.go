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
	if name = paths.FromWindows(name); !p.Host().FoldCase {
		name = asOnWindows(p, name)
	}
	drive, _ := paths.SplitVolume(p.Dir())
	switch {
	case len(name) >= 2 && paths.HasDrive(name[:2]) && strings.EqualFold(name[:2], drive) && len(name) > 2 && name[2] != '/':
		return name[2:] // C:build is relative
	case len(name) > 2 && paths.HasDrive(name[:2]) && name[2] != '/':
		return name[:2] + "/" + name[2:]
	case strings.HasPrefix(name, "/") && !strings.HasPrefix(name, "//") && paths.FromGitBash(name) == name && !strings.HasPrefix(name, "/tmp/") && name != "/dev/null":
		return drive + name
	}
	return name
}

// asOnWindows finds what a name would mean if this host were Windows.
func asOnWindows(p trace.Process, name string) string {
	if rest, ok := paths.Rel(p.Home()+"/AppData/Local/Temp", name); ok {
		return paths.Child(Getenv(p, "TEMP"), rest)
	}
	folder, last := path.Split(name)
	if lower := strings.ToLower(last); lower != last && p.Kind(name) == disk.Missing && p.Kind(folder+lower) != disk.Missing {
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

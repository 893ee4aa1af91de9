// Package self spells the command that starts safety-net. Installing does not
// edit PATH, so the bare name may not work for whoever is told to run it.
package self

import (
	"os"
	"strings"

	"safety-net/core/host"
	"safety-net/core/host/paths"
	"safety-net/core/host/place"
)

const name = "safety-net"

// Command is the bare name when that is on PATH, and otherwise the quoted path
// of the installed program, or of the one beside this process.
func Command(h *host.Host) string {
	separator, file := ":", name
	if h.Windows {
		separator, file = ";", name+".exe"
	}
	exists := func(path string) bool {
		info, err := h.FS.Lstat(path)
		return err == nil && !info.IsDir()
	}
	for folder := range strings.SplitSeq(h.Getenv("PATH"), separator) {
		folder = h.Path(folder)
		// A package runner puts its own folder on PATH, for that run only.
		lasting := paths.IsAbs(folder) && !strings.Contains(folder, "/node_modules/.bin")
		if lasting && (exists(paths.Child(folder, file)) || h.Windows && exists(paths.Child(folder, name+".cmd"))) {
			return name
		}
	}
	running, _ := os.Executable() // unknown is like missing
	for _, folder := range []string{place.StateFolder(h) + "/bin", paths.Dir(h.Path(running))} {
		if path := paths.Child(folder, file); exists(path) {
			return Program(h, path)
		}
	}
	return name
}

// Spell rewrites each `safety-net …` and 'safety-net …' with [Command].
func Spell(h *host.Host, text string) string {
	for _, quote := range []string{"`", "'"} {
		if strings.Contains(text, quote+name+" ") {
			text = strings.ReplaceAll(text, quote+name+" ", quote+Command(h)+" ")
		}
	}
	return text
}

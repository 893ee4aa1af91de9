package windows

import (
	"path"
	"strings"

	"safety-net/core/host/paths"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// SplitName separates the last name of a path from its folder.
func SplitName(name string) (folder, last string) {
	folder, last = path.Split(name)
	if folder == "" {
		folder = "."
	}
	return folder, last
}

// Remove reports the deletion of what a path with wildcards finds.
func Remove(p trace.Process, name string, recursive bool) {
	folder, last := SplitName(name)
	all := last != "" && MatchesAll(last)
	if all {
		// Emptying the user's temporary folder is routine, and does not delete the folder.
		if p.Resolve(folder) == p.Resolve(Path(p, Getenv(p, "TEMP"))) {
			p.Delete(paths.Child(folder, word.Some), recursive)
			return
		}
		p.Delete(paths.Child(folder, "*"), recursive)
	}
	for _, match := range Glob(p, name) {
		if !all || match != name {
			p.Affect(match, effect.Effect{Kind: effect.Delete, Recursive: recursive, Globbed: match != name})
		}
	}
}

// Copy reports that what a path with wildcards finds is copied to a file or into
// a folder.
func Copy(p trace.Process, from, to string, recursive bool) {
	for _, source := range Glob(p, from) {
		if strings.EqualFold(to, "nul") {
			p.Read(source)
		} else {
			p.Copy(trace.Transfer{From: source, To: p.Destination(source, to), Recursive: recursive})
		}
	}
}

// Move is [Copy] for files that leave their place.
func Move(p trace.Process, from, to string) {
	for _, source := range Glob(p, from) {
		p.Move(trace.Transfer{From: source, To: p.Destination(source, to)})
	}
}

// Rename is [Move] to another name in the same folder.
func Rename(p trace.Process, from, name string) {
	from = strings.ReplaceAll(strings.TrimRight(from, "/"), word.Every, word.Some)
	folder, _ := SplitName(from)
	Move(p, from, paths.Child(folder, path.Base(name)))
}

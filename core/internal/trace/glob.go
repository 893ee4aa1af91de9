package trace

import (
	"path"
	"slices"
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/support/word"
)

// GlobOptions change what a pattern finds.
type GlobOptions struct {
	DotFiles bool // "*" finds hidden names too
	AnyCase  bool
	// Recursive makes "**" cross any number of folders.
	Recursive bool
	// RecursiveNearby is Recursive for "**/", where that is the shell's default and so in
	// everyday use. In a huge tree it finds the files nearest the top, and passes no limit.
	RecursiveNearby bool
	// MayBeRecursive makes "**" match no folder as well as one, where it is not known
	// which it does. That finds the likeliest victims without walking the whole tree.
	MayBeRecursive bool
}

// Glob lists the files that a pattern finds, as "*" does in a shell. A pattern
// that finds nothing stands for itself.
func (p Process) Glob(glob string, dotFiles bool) []string {
	if matches := p.GlobWith(glob, GlobOptions{DotFiles: dotFiles, MayBeRecursive: true}); len(matches) > 0 {
		return matches
	}
	return []string{glob}
}

// GlobWith lists the files that a pattern finds, which may be none.
func (p Process) GlobWith(glob string, options GlobOptions) []string {
	if !word.Known(glob) || !IsPattern(glob) {
		return nil
	}
	found, parts := []string{""}, strings.Split(glob, "/")
	matched := false
	for i, part := range parts {
		last := i == len(parts)-1
		var next []string
		for _, prefix := range found {
			switch {
			case part == "**" && options.Recursive:
				next = p.descend(next, prefix, last, options)
			case part == "**" && !last && options.RecursiveNearby:
				next = append(next, p.foldersNearby(prefix, options)...)
			case part == "**" && !last && options.MayBeRecursive:
				next = p.matchNames(append(next, prefix), prefix, part, last, options)
			case IsPattern(part):
				next = p.matchNames(next, prefix, part, last, options)
			case !last:
				next = append(next, prefix+unquotePattern(part)+"/")
			case !matched || p.hasEntry(prefix+unquotePattern(part)):
				next = append(next, prefix+unquotePattern(part))
			}
		}
		found, matched = next, matched || IsPattern(part)
	}
	found = slices.DeleteFunc(found, func(name string) bool { return name == "" }) // "**/" has matched no folder.
	if options.RecursiveNearby {
		slices.Sort(found)
	}
	// A command on many files is honest work, unless the call is about to be refused anyway.
	if p.t.listed < maxListed*2/3 {
		p.Grant(WorkPerItem * len(found))
	}
	return found
}

// hasEntry is [Process.Exists] for a name that may be a broken link.
func (p Process) hasEntry(name string) bool {
	found, view := p.locate(name, false)
	return view.Kind(found.Path) != disk.Missing
}

// matchNames adds the entries of the folder prefix that match one part of a pattern.
func (p Process) matchNames(found []string, prefix, part string, last bool, options GlobOptions) []string {
	matches := p.t.matcher(options.fold(part))
	for _, item := range p.items(prefix + ".") {
		switch {
		case part[0] != '.' && options.hides(item) || matches(options.fold(item.Name)) != Yes:
		case last:
			found = append(found, prefix+item.Name)
		case p.leadsToFolder(prefix, item):
			found = append(found, prefix+item.Name+"/")
		}
	}
	return found
}

func (g GlobOptions) hides(item disk.Item) bool { return item.Name[0] == '.' && !g.DotFiles }

func (g GlobOptions) fold(text string) string {
	if g.AnyCase {
		return strings.ToLower(text)
	}
	return text
}

// descend finds what "**" matches below prefix, without following links.
func (p Process) descend(found []string, prefix string, last bool, options GlobOptions) []string {
	if !last {
		found = append(found, prefix)
	}
	for _, item := range p.items(prefix + ".") {
		if options.hides(item) {
			continue
		}
		if last {
			found = append(found, prefix+item.Name)
		}
		if item.Kind == disk.Folder {
			found = p.descend(found, prefix+item.Name+"/", last, options)
		}
	}
	return found
}

// foldersNearby lists prefix and the folders below it, level by level. Past the first
// level it stops once it has found many.
func (p Process) foldersNearby(prefix string, options GlobOptions) []string {
	const enough = 300
	folders := []string{prefix}
	for i := 0; i < len(folders) && len(folders) < enough; i++ {
		for _, item := range p.items(folders[i] + ".") {
			if item.Kind == disk.Folder && !options.hides(item) {
				folders = append(folders, folders[i]+item.Name+"/")
			}
		}
	}
	return folders
}

// Below stands for the files, at any depth in folder, whose names fit a pattern.
//
// Walking a large tree would be slow, so the first path has holes in place of the
// folders and the wildcards. No rule would recognise a precious file in such a path.
// Those that exist and fit are therefore named too. Fits is the caller's own way of
// matching, which for a shell is [Process.Matches].
func (p Process) Below(folder, pattern string, fits func(pattern, name string) bool) []string {
	folder = strings.TrimSuffix(folder, "/") + "/"
	found := []string{folder + word.Some + "/" + AnyMatch(pattern)}
	if strings.Trim(pattern, "*") == "" {
		return found // A search for everything is aimed at nothing in particular.
	}
	for _, name := range []string{".git", ".env", ".env.local", ".ssh/id_rsa", ".ssh/id_ed25519"} {
		if fits(pattern, path.Base(name)) && p.Exists(folder+name) {
			found = append(found, folder+name)
		}
	}
	return found
}

// AnyMatch is a word for any name that a pattern of "*" and "?" may find.
func AnyMatch(pattern string) string {
	return strings.ReplaceAll(strings.ReplaceAll(pattern, "*", word.Name), "?", word.Name)
}

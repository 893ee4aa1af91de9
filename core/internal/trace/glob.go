package trace

import (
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
	found = slices.DeleteFunc(found, func(name string) bool { return name == "" }) // "**/" has matched no folder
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

func (p Process) matchNames(found []string, prefix, part string, last bool, options GlobOptions) []string {
	matches := p.t.matcher(options.fold(part))
	for _, item := range p.items(prefix + ".") {
		switch {
		case part[0] != '.' && options.hides(item) || matches(options.fold(item.Name)) != Yes:
		case last:
			found = append(found, prefix+item.Name)
		case item.Kind == disk.Folder || item.Kind == disk.Link && p.Kind(prefix+item.Name) == disk.Folder:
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

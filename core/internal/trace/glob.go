package trace

import (
	"slices"
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/support/word"
)

// globbing is the shell options that change what patterns find.
type globbing struct{ dotFiles, recursive, anyCase bool }

func (x *expander) glob(glob string) (matches []string, ok bool) {
	if !isPattern(glob) {
		return nil, false
	}
	return x.process().glob(glob, globbing{
		dotFiles:  x.option(x.st, "dotglob") || x.setting("GLOBIGNORE").kind == set,
		recursive: x.option(x.st, "globstar"), anyCase: x.option(x.st, "nocaseglob"),
	}), true
}

// Glob lists the files that a pattern finds, as "*" does in a shell. A pattern
// that finds nothing stands for itself.
func (p Process) Glob(glob string, dotFiles bool) []string {
	if matches := p.glob(glob, globbing{dotFiles: dotFiles}); len(matches) > 0 {
		return matches
	}
	return []string{glob}
}

func (p Process) glob(glob string, options globbing) []string {
	if !word.Known(glob) || !isPattern(glob) {
		return nil
	}
	found, parts := []string{""}, strings.Split(glob, "/")
	matched := false
	for i, part := range parts {
		last := i == len(parts)-1
		var next []string
		for _, prefix := range found {
			switch {
			case part == "**" && options.recursive:
				next = p.descend(next, prefix, last, options)
			case part == "**" && !last && !p.InScript(): // the agent's shell may be zsh, where it also matches no folder
				next = p.matchNames(append(next, prefix), prefix, part, last, options)
			case isPattern(part):
				next = p.matchNames(next, prefix, part, last, options)
			case !last:
				next = append(next, prefix+unquotePattern(part)+"/")
			case !matched || p.exists(prefix+unquotePattern(part)):
				next = append(next, prefix+unquotePattern(part))
			}
		}
		found, matched = next, matched || isPattern(part)
	}
	found = slices.DeleteFunc(found, func(name string) bool { return name == "" }) // "**/" has matched no folder
	if p.t.listed < maxListed*2/3 {
		p.t.work += workPerMatch * len(found)
	}
	return found
}

func (p Process) exists(name string) bool {
	found, view := p.locate(name, false)
	return view.Kind(found.Path) != disk.Missing
}

func (p Process) matchNames(found []string, prefix, part string, last bool, options globbing) []string {
	matches := p.t.matcher(options.fold(part))
	for _, item := range p.items(prefix + ".") {
		switch {
		case part[0] != '.' && options.hides(item) || matches(options.fold(item.Name)) != yes:
		case last:
			found = append(found, prefix+item.Name)
		case item.Kind == disk.Folder || item.Kind == disk.Link && p.Kind(prefix+item.Name) == disk.Folder:
			found = append(found, prefix+item.Name+"/")
		}
	}
	return found
}

func (g globbing) hides(item disk.Item) bool { return item.Name[0] == '.' && !g.dotFiles }

func (g globbing) fold(text string) string {
	if g.anyCase {
		return strings.ToLower(text)
	}
	return text
}

// descend finds what "**" matches below prefix, without following links.
func (p Process) descend(found []string, prefix string, last bool, options globbing) []string {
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

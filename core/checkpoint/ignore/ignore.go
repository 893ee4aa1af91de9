// Package ignore tells which files git ignores and which it tracks. It reads
// git's files itself, so it starts no program that a repository configures, and
// a .gitignore counts where there is no repository.
package ignore

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"safety-net/core/disk"
	"safety-net/core/gitfile"
	"safety-net/core/host"
	"safety-net/core/paths"
	"safety-net/core/place"
)

// Scope is the rules in force in one folder. It reads them when first asked.
type Scope struct {
	host   *host.Host
	parent *Scope
	folder string

	once    sync.Once
	rules   []rule
	tracked func() []string // set at the top of a work tree
}

type rule struct {
	pattern                       string
	negated, anchored, onlyFolder bool
}

// For is the scope of a folder, in the work tree with the given top or in none.
func For(h *host.Host, top, folder string) *Scope {
	if top == "" || !paths.Below(top, folder) {
		return &Scope{host: h, folder: folder}
	}
	return For(h, top, paths.Dir(folder)).In(path.Base(folder))
}

// In is the scope of a subfolder.
func (s *Scope) In(name string) *Scope {
	return &Scope{host: s.host, parent: s, folder: paths.Child(s.folder, name)}
}

func (s *Scope) load() {
	if _, err := s.host.FS.Lstat(s.folder + "/.git"); err == nil {
		repository := place.FindRepository(disk.New(s.host), s.folder)
		s.tracked = sync.OnceValue(func() []string { return gitfile.Tracked(s.host, repository.Git, repository.Common) })
		s.read(s.host.Folder("XDG_CONFIG_HOME", ".config") + "/git/ignore")
		s.read(repository.Common + "/info/exclude")
	}
	if info, err := s.host.FS.Lstat(s.folder + "/.gitignore"); err == nil && info.Mode().IsRegular() { // git follows no link here
		s.read(s.folder + "/.gitignore")
	}
}

func (s *Scope) read(file string) {
	text, _ := s.host.ReadText(file, 1<<20) // without rules, more is saved
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		if trimmed := strings.TrimRight(line, " "); strings.HasSuffix(trimmed, `\`) && trimmed != line {
			line = trimmed + " "
		} else {
			line = trimmed
		}
		if line == "" || line[0] == '#' {
			continue
		}
		var r rule
		line, r.negated = strings.CutPrefix(line, "!")
		line, r.onlyFolder = strings.CutSuffix(line, "/")
		r.anchored = strings.Contains(line, "/")
		if strings.HasSuffix(line, "/**") {
			line += "/*" // to git, what is inside and not the folder itself
		}
		r.pattern = strings.ReplaceAll(strings.ReplaceAll(strings.TrimPrefix(line, "/"), "{", `\{`), "}", `\}`)
		s.rules = append(s.rules, r)
	}
}

// Ignores reports whether a rule names this entry of the folder. The caller
// knows whether the folder itself is ignored.
func (s *Scope) Ignores(name string, isFolder bool) bool {
	for below := name; s != nil; s, below = s.parent, path.Base(s.folder)+"/"+below {
		s.once.Do(s.load)
		for _, r := range slices.Backward(s.rules) {
			subject := name
			if r.anchored {
				subject = below
			}
			if (isFolder || !r.onlyFolder) && doublestar.MatchUnvalidated(r.pattern, subject) {
				return !r.negated
			}
		}
		if s.tracked != nil {
			break
		}
	}
	return false
}

// Tracks reports whether git's index has this entry of the folder, or anything in it.
func (s *Scope) Tracks(name string) bool {
	for ; s != nil; s, name = s.parent, path.Base(s.folder)+"/"+name {
		if s.once.Do(s.load); s.tracked == nil {
			continue
		}
		names := s.tracked()
		if _, found := slices.BinarySearch(names, name); found {
			return true
		}
		at, _ := slices.BinarySearch(names, name+"/")
		return at < len(names) && strings.HasPrefix(names[at], name+"/")
	}
	return false
}

// IsRepository reports whether the folder is the top of a work tree.
func (s *Scope) IsRepository() bool {
	s.once.Do(s.load)
	return s.tracked != nil
}

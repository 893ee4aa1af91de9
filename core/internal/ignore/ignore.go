// Package ignore tells which files git ignores and which it tracks. It reads
// git's files itself, so it starts no program that a repository configures, and
// a .gitignore counts where there is no repository.
package ignore

import (
	"path"
	"slices"
	"strings"
	"sync"

	"safety-net/core/host"
	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/host/place"
	"safety-net/core/internal/git"
)

// File is the name of a folder's own rules.
const File = ".gitignore"

// Scope is the rules in force in one folder. It reads them when first asked.
type Scope struct {
	host   *host.Host
	parent *Scope
	folder string

	once       sync.Once
	rules      []rule
	ownRules   string // the folder's own rule, if it has just one
	ignoreCase bool
	index      func() *git.Index // set at the top of a work tree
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
		config := git.ReadConfig(s.host, repository.Git, repository.Common)
		s.ignoreCase = config.IsOn("core.ignorecase")
		s.index = sync.OnceValue(func() *git.Index { return git.ReadIndex(s.host, repository.Git, config) })
		s.read(config.ExcludesFile(s.host, s.folder))
		s.read(repository.Common + "/info/exclude")
	} else if s.parent != nil {
		s.parent.once.Do(s.parent.load)
		s.ignoreCase = s.parent.ignoreCase
	}
	info, err := s.host.FS.Lstat(s.folder + "/" + File)
	if err == nil && info.Mode().IsRegular() { // git follows no link here
		before := len(s.rules)
		s.read(s.folder + "/" + File)
		if own := s.rules[before:]; len(own) == 1 && !own[0].negated && !own[0].onlyFolder {
			s.ownRules = own[0].pattern
		}
	}
}

// read takes bytes as git does, to which a file in UTF-16 says nothing.
func (s *Scope) read(file string) {
	data, _ := s.host.FS.ReadFile(file, 1<<20) // without rules, more is saved
	for line := range strings.Lines(strings.TrimPrefix(string(data), "\uFEFF")) {
		if r, ok := parseRule(line); ok {
			s.rules = append(s.rules, r)
		}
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
			if (isFolder || !r.onlyFolder) && (matcher{s.ignoreCase}).path(r.pattern, subject) {
				return !r.negated
			}
		}
		if s.IsRepository() {
			break
		}
	}
	return false
}

// IgnoresAll reports whether the folder's own .gitignore is the one rule "*".
func (s *Scope) IgnoresAll() bool {
	s.once.Do(s.load)
	return s.ownRules == "*"
}

// Tracks reports whether git's index has this entry of the folder, or anything in it.
func (s *Scope) Tracks(name string) bool {
	for ; s != nil; s, name = s.parent, path.Base(s.folder)+"/"+name {
		if s.IsRepository() {
			return s.index().Has(name)
		}
	}
	return false
}

// EachTracked visits the files that git's index has below the folder, named relative to it.
// It returns the size of the whole index.
func (s *Scope) EachTracked(visit func(name string, stamp git.Stamp)) (entries int) {
	prefix := ""
	for s != nil && !s.IsRepository() {
		s, prefix = s.parent, path.Base(s.folder)+"/"+prefix
	}
	if s == nil {
		return 0
	}
	s.index().Each(func(name string, stamp git.Stamp) {
		entries++
		if strings.HasPrefix(name, prefix) {
			visit(name[len(prefix):], stamp)
		}
	})
	return entries
}

// IsRepository reports whether the folder is the top of a work tree.
func (s *Scope) IsRepository() bool {
	s.once.Do(s.load)
	return s.index != nil
}

// Names reports whether rules that are given as text ignore a path below their folder.
func Names(rules, below string, isFolder bool) (ignored bool) {
	for line := range strings.Lines(rules) {
		r, ok := parseRule(line)
		subject := path.Base(below)
		if r.anchored {
			subject = below
		}
		if ok && (isFolder || !r.onlyFolder) && (matcher{}).path(r.pattern, subject) {
			ignored = !r.negated
		}
	}
	return ignored
}

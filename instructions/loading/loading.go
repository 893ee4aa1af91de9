// Package loading works out what Claude Code loads when it starts in a folder.
//
// Claude Code announces the files only after the start-up hook has run, so its
// rules are repeated here. A test in conformance/ holds them to the real program.
// Nothing fails: what cannot be read becomes a [Problem] of its file.
package loading

import (
	"io/fs"
	"slices"

	"safety-net/core/host"
	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/host/place"
	"safety-net/core/policy"
	"safety-net/core/support/show"
	"safety-net/instructions/markdown"
)

// Scope says whose a file is.
type Scope string

// The scopes.
const (
	Managed Scope = "managed"
	User    Scope = "user"
	Project Scope = "project"
	Local   Scope = "local"
)

// When says when a file loads.
type When string

// The times.
const (
	AtLaunch When = "launch"
	OnDemand When = "on demand" // once Claude reads a file that it covers
	Never    When = "never"
)

// Role is the way by which a file is found.
type Role uint8

// The roles. An import has that of the file that imports it.
const (
	Main Role = iota
	Rule
	Nested
)

// File is an instruction file.
type File struct {
	Path     string
	Scope    Scope
	Role     Role
	When     When
	Skipped  string   // why it never loads, where that is no fault
	Covers   string   // the folder that it applies to; empty for all
	Globs    []string // the paths that a rule is limited to
	Importer *File
	Document *markdown.Document // nil if it was not read
	Problems []Problem
}

// Problem is a reason why something does not load as its author would expect.
type Problem struct {
	Kind    string // one of the constants below
	Line    int
	Message string
}

// The kinds of problem.
const (
	LoadProblem   = "load"
	ImportProblem = "import"
	FrontProblem  = "front-matter"
)

// Session is all that Claude Code finds.
type Session struct {
	Host     *host.Host
	Dir      string
	Files    []*File
	Skills   []Skill
	Settings []Settings
	Plugins  []Plugin
	// Unsearched says why some folders were not searched for nested files.
	Unsearched string
}

type scanner struct {
	*Session
	view        *disk.View
	unreadable  func(path string) bool // the policy keeps the file from the agent
	repository  place.Repository
	config      string // ~/.claude
	excludes    []string
	outsideOK   bool             // the user has approved imports from outside Dir
	seen        map[string]*File // by real path
	seenFolders map[string]bool
}

func newScanner(h *host.Host, dir string) *scanner {
	view := disk.New(h)
	session := &Session{Host: h, Dir: view.Real(dir, true)}
	s := &scanner{Session: session, view: view, seen: map[string]*File{}, seenFolders: map[string]bool{}}
	s.repository = place.FindRepository(view, s.Dir)
	s.config = h.Folder("CLAUDE_CONFIG_DIR", ".claude")
	places := place.New(h, view, "", s.Dir)
	settings := policy.Load(places)
	isSecret := settings.Secrets(places).Hidden
	s.unreadable = func(path string) bool { return isSecret(path) || settings.Denied.Covering(path) != "" }
	return s
}

// Scan finds what a session that starts in the absolute folder dir would load.
func Scan(h *host.Host, dir string) *Session {
	s := newScanner(h, dir)
	s.readSettings()
	s.readPlugins()
	s.folder(managedFolder(h), File{Scope: Managed, When: AtLaunch})
	if s.config != "" {
		s.add(s.config+"/CLAUDE.md", File{Scope: User, When: AtLaunch})
		s.rules(s.config+"/rules", File{Scope: User, When: AtLaunch})
	}
	above, below := ancestors(s.Dir), s.subfolders()
	for _, folder := range above {
		s.folder(folder, File{Scope: Project, When: AtLaunch, Covers: folder})
	}
	for _, folder := range above {
		s.agentsFiles(folder, File{Scope: Project, When: AtLaunch, Covers: folder})
	}
	for _, folder := range below {
		nested := File{Scope: Project, Role: Nested, When: OnDemand, Covers: folder}
		s.folder(folder, nested)
		s.agentsFiles(folder, nested)
	}
	s.readSkills(below)
	return s.Session
}

// Open reads the files, named from dir, and what they import, whether or not they would load.
func Open(h *host.Host, dir string, files []string) *Session {
	s := newScanner(h, dir)
	s.outsideOK = true
	for _, name := range files {
		file := h.Abs(s.Dir, name)
		covers := paths.Dir(file)
		if owner, _, ok := cutConfigFolder(file); ok {
			covers = owner
		}
		s.add(file, File{Scope: Project, When: AtLaunch, Covers: covers})
	}
	return s.Session
}

// Show spells a path for a person: from the session's folder, or from home.
func (s *Session) Show(path string) string {
	if rest, ok := paths.Rel(s.Dir, path); ok && rest != "" && s.Dir != s.Host.Home {
		return rest
	}
	return show.Path(s.Host, path)
}

func managedFolder(h *host.Host) string {
	switch {
	case h.Windows:
		return "C:/Program Files/ClaudeCode"
	case h.FoldCase:
		return "/Library/Application Support/ClaudeCode"
	}
	return "/etc/claude-code"
}

// ancestors lists dir and the folders above it but for the root, outermost first.
func ancestors(dir string) []string {
	var folders []string
	for ; paths.IsAbs(dir) && !paths.IsRoot(dir); dir = paths.Dir(dir) {
		folders = append(folders, dir)
	}
	slices.Reverse(folders)
	return folders
}

func (s *scanner) real(path string) string { return s.view.Real(path, true) }

func (s *scanner) exists(path string) bool {
	_, err := s.Host.FS.Lstat(path)
	return err == nil
}

func (s *scanner) isFolder(path string) bool { return s.view.Kind(s.real(path)) == disk.Folder }

// list is the entries of a folder. One that is missing or closed has none.
func (s *scanner) list(dir string) []fs.DirEntry {
	if !s.isFolder(dir) {
		return nil
	}
	entries, _ := s.Host.FS.ReadDir(dir)
	return entries
}

func (s *scanner) within(dir, path string) bool {
	return paths.Within(s.Host.Key(dir), s.Host.Key(path))
}

// mainCheckout is the top of the repository, or of the one that a work tree was made from.
func (s *scanner) mainCheckout() string {
	if s.repository.Linked() {
		return paths.Dir(s.repository.Common)
	}
	return s.repository.Top
}

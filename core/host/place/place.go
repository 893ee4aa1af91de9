// Package place answers one question about a resolved path: where does it lie,
// as far as safety goes?
package place

import (
	"cmp"
	"strings"

	"safety-net/core/host"
	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/support/word"
)

// Place is a kind of location.
type Place uint8

// The places.
const (
	Unknown    Place = iota // the path starts with an unknown value
	RootOrHome              // a root, a home folder, or a folder above home
	Project                 // the project's own folder
	Inside                  // below the project
	Git                     // the project's git metadata
	Temporary               // below a temporary folder, or a well-known cache
	Harmless                // a device that keeps nothing, such as /dev/null
	Device
	Outside
)

func (p Place) String() string {
	return [...]string{
		"unknown", "root or home", "the project", "in the project", "git metadata",
		"temporary", "harmless device", "device", "outside the project",
	}[p]
}

// Map locates paths for one call.
type Map struct {
	Host *host.Host
	Disk *disk.View
	// Home and Project have their links resolved. Either may be empty.
	Home, Project string

	temporary []string
	git       *Repository
}

// New maps the machine for a call. The project is the declared one, or else the
// git top level of the folder that the session started in, or else that folder;
// but never a root or a home. A session that has moved from the declared project into
// another work tree of its repository has that for its project.
func New(h *host.Host, view *disk.View, declared, start string) *Map {
	m := &Map{Host: h, Disk: view}
	if h.Home != "" {
		m.Home = view.Real(h.Home, true)
	}
	if declared != "" {
		m.Project = m.asProject(view.Real(declared, true))
	}
	if m.Project != "" && start != declared {
		m.Project = cmp.Or(m.asProject(m.otherWorkTree(view.Real(start, true))), m.Project)
	}
	if m.Project == "" {
		start = view.Real(start, true)
		m.Project = cmp.Or(m.asProject(m.RepositoryOf(start).Top), m.asProject(start))
	}
	return m
}

// asProject is folder, or "" if that cannot be a project.
func (m *Map) asProject(folder string) string {
	if !paths.IsAbs(folder) || m.isRootOrHome(m.Host.Key(folder)) {
		return ""
	}
	return folder
}

// Within reports whether p is dir or below it, as this machine compares names.
func (m *Map) Within(dir, p string) bool { return paths.Within(m.Host.Key(dir), m.Host.Key(p)) }

// InProject is the part of p below the project's folder.
func (m *Map) InProject(p string) (string, bool) {
	return m.below(m.Project, p)
}

// below is the part of p below dir, as p spells it. Two spellings of dir can differ in
// length, so it counts names and not bytes.
func (m *Map) below(dir, p string) (string, bool) {
	if !m.Within(dir, p) {
		return "", false
	}
	for range strings.Count(strings.TrimSuffix(dir, "/"), "/") + 1 {
		_, p, _ = strings.Cut(p, "/")
	}
	return p, true
}

// Of locates a path on this machine.
func (m *Map) Of(p string) Place {
	key, project := m.Host.Key(p), m.Host.Key(m.Project)
	switch {
	case word.StartsUnknown(p):
		return Unknown
	case key == project:
		return Project
	case m.inGitFolder(p):
		return Git
	case paths.Within(project, key):
		return Inside
	case m.isRootOrHome(key):
		return RootOrHome
	case m.isTemporary(key), m.isCache(key):
		return Temporary
	}
	return systemPlace(key)
}

// OfRemote locates a path on a machine of which only the conventions are known.
func OfRemote(p string) Place {
	switch {
	case word.StartsUnknown(p):
		return Unknown
	case paths.IsRoot(p) || isAHome(p):
		return RootOrHome
	case usualTemporary(p) != "":
		return Temporary
	}
	return systemPlace(p)
}

const harmlessDevices = "null zero full random urandom stdin stdout stderr fd pts tcp udp console kmsg log ptmx serial"

// isTerminal reports whether a name below /dev is a terminal or a serial port.
func isTerminal(name string) bool {
	return strings.HasPrefix(name, "tty") || strings.HasPrefix(name, "pty") || strings.HasPrefix(name, "cu.")
}

// systemPlace tells devices from the other paths that lie outside the project.
func systemPlace(key string) Place {
	name, isDevice := strings.CutPrefix(key, "/dev/")
	first, _, _ := strings.Cut(name, "/")
	switch {
	case strings.HasPrefix(strings.ToLower(key), "//./physicaldrive"):
		return Device
	case !isDevice:
		return Outside
	case word.In(first, harmlessDevices), isTerminal(first):
		return Harmless
	}
	return Device
}

func (m *Map) isRootOrHome(key string) bool {
	drive := paths.FromGitBash(strings.TrimPrefix(key, "/mnt"))
	return paths.IsRoot(key) || paths.HasDrive(drive) && paths.IsRoot(drive) ||
		m.Home != "" && paths.Within(key, m.Host.Key(m.Home))
}

// isAHome reports whether p is a home folder by convention, or holds such folders.
func isAHome(p string) bool {
	return word.In(strings.ToLower(p), "/home /users /root") || word.In(strings.ToLower(paths.Dir(p)), "/home /users")
}

// InAny reports whether p lies in one of the folders, which may hold a "*" for
// one name.
func (m *Map) InAny(folders []string, p string) bool {
	for _, folder := range folders {
		before, after, wild := strings.Cut(folder, "/*/")
		before = m.Disk.Real(before, true)
		if rest, _ := m.below(before, p); wild && rest != "" {
			name, _, _ := strings.Cut(rest, "/")
			before += "/" + name + "/" + after
		}
		if !m.isRootOrHome(m.Host.Key(before)) && m.Within(before, p) {
			return true
		}
	}
	return false
}

package place

import (
	"path"
	"slices"
	"strings"

	"safety-net/core/host/paths"
	"safety-net/core/support/word"
)

// isTemporary reports whether a path lies below a temporary folder. A project or
// a home that lies in one keeps its protection, and so do the folders that hold it.
func (m *Map) isTemporary(key string) bool {
	home, root := m.Host.Key(m.Home), usualTemporary(key)
	for _, folder := range m.temporaryFolders() {
		if paths.Below(folder, key) && len(folder) > len(root) {
			root = folder
		}
	}
	if root == "" || paths.Within(key, m.Host.Key(m.Project)) {
		return false
	}
	return !paths.Within(home, key) || paths.Below(home, root)
}

// isCache reports whether a path is, or lies in, a cache in the home folder that its tool
// fills again by itself. The folders that hold these also hold sign-ins and editors' history.
func (m *Map) isCache(key string) bool {
	inHome, ok := paths.Rel(m.Host.Key(m.Home), key)
	if !ok || paths.Within(key, m.Host.Key(m.Project)) {
		return false
	}
	inHome = strings.ToLower(inHome)
	for _, holder := range []string{"library/caches", ".cache"} {
		if rest, ok := paths.Rel(holder, inHome); ok {
			tool, _, _ := strings.Cut(rest, "/")
			return word.In(tool, "com.apple.dt.xcode org.swift.swiftpm org.carthage.carthagekit cocoapods homebrew "+
				"go-build pip uv yarn node-gyp typescript electron ms-playwright cypress ccache")
		}
	}
	return slices.ContainsFunc(caches, func(cache string) bool { return paths.Within(cache, inHome) })
}

// caches are those that lie elsewhere below a home, in lower case.
var caches = []string{
	"library/developer/xcode/deriveddata", "library/developer/xcode/ios devicesupport",
	"library/developer/xcode/watchos devicesupport", "library/developer/coresimulator/caches",
	".gradle/caches", ".npm/_cacache",
}

// usualTemporary is the conventional temporary folder that p lies strictly below.
func usualTemporary(p string) string {
	for _, root := range []string{"/tmp", "/var/tmp", "/private/tmp", "/private/var/tmp", "/dev/shm"} {
		if paths.Below(root, p) {
			return root
		}
	}
	lower := strings.ToLower(p)
	if at := strings.Index(lower, "/appdata/local/temp/"); at >= 0 && strings.Contains(lower[:at], "/users/") {
		return lower[:at] + "/appdata/local/temp"
	}
	if paths.HasDrive(lower) && paths.Below("/windows/temp", lower[2:]) {
		return lower[:2] + "/windows/temp"
	}
	if rest, ok := strings.CutPrefix(strings.TrimPrefix(lower, "/private"), "/var/folders/"); ok {
		if parts := strings.SplitN(rest, "/", 4); len(parts) == 4 && parts[2] == "t" {
			return lower[:len(lower)-len(parts[3])-1]
		}
	}
	return ""
}

// temporaryFolders are those that the hook's environment names. One counts only
// if it is called like one, since a repository can set that environment.
func (m *Map) temporaryFolders() []string {
	if m.temporary != nil {
		return m.temporary
	}
	m.temporary = []string{}
	for _, name := range []string{"TMPDIR", "TEMP", "TMP"} {
		folder := m.Host.Path(m.Host.Getenv(name))
		base := strings.ToLower(path.Base(folder))
		if paths.IsAbs(folder) && (strings.Contains(base, "tmp") || word.In(base, "temp scratch")) {
			m.temporary = append(m.temporary, m.Host.Key(m.Disk.Real(folder, true)))
		}
	}
	return m.temporary
}

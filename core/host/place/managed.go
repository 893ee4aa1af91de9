package place

import (
	"errors"
	"io/fs"
	"strings"

	"safety-net/core/agent/layout"
	"safety-net/core/host"
	"safety-net/core/host/paths"
)

// ManagedFolder is the folder of an administrator's policy, or "" if the machine has
// none. One that cannot be looked at counts as there, so that the fault is reported.
func ManagedFolder(h *host.Host) string {
	folder := layout.ManagedFolder.On(h)
	if _, err := h.FS.Lstat(folder); errors.Is(err, fs.ErrNotExist) {
		return ""
	}
	return folder
}

// isManaged reports whether a path lies among an administrator's files: ours, or on a
// machine that has ours, an agent's.
func (m *Map) isManaged(key string) bool {
	if rest, ok := strings.CutPrefix(key, "/private"); ok && m.Host.Mac { // /etc is a link there.
		key = rest
	}
	holds := func(folder *layout.System) bool { return paths.Within(m.Host.Key(folder.On(m.Host)), key) }
	if holds(&layout.ManagedFolder) {
		return true
	}
	for _, folder := range layout.ManagedHooks {
		if holds(folder) {
			return ManagedFolder(m.Host) != ""
		}
	}
	return false
}

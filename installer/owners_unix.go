//go:build !windows

package installer

import (
	"io/fs"
	"path/filepath"
	"syscall"
)

// OpenToUsers lists what is in an administrator's folder, and yet can be changed by
// somebody other than root.
func (in *Installer) OpenToUsers(folder string) []string {
	var open []string
	// The separator makes the walk follow a link to the folder itself.
	_ = filepath.WalkDir(folder+"/", func(path string, _ fs.DirEntry, _ error) error {
		var info syscall.Stat_t
		unreadable := syscall.Stat(path, &info) != nil // Loading the policy reports that.
		groupWrites := info.Mode&0o020 != 0 && info.Gid != 0
		if !unreadable && (info.Uid != 0 || groupWrites || info.Mode&0o002 != 0) {
			open = append(open, filepath.Clean(path))
		}
		return nil
	})
	return open
}

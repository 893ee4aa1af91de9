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
		if isOpenToUsers(path) {
			open = append(open, filepath.Clean(path))
		}
		return nil
	})
	return open
}

// isOpenToUsers is false for what cannot be read, which loading the policy reports.
func isOpenToUsers(path string) bool {
	var info syscall.Stat_t
	err := syscall.Stat(path, &info)
	groupWrites := info.Mode&0o020 != 0 && info.Gid != 0
	return err == nil && (info.Uid != 0 || groupWrites || info.Mode&0o002 != 0)
}

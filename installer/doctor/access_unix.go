//go:build !windows

package doctor

import (
	"io/fs"
	"os"
	"syscall"
)

func accessIssues(info fs.FileInfo) []string {
	var issues []string
	if stat, ok := info.Sys().(*syscall.Stat_t); ok && int(stat.Uid) != os.Geteuid() {
		issues = append(issues, "ownership")
	}
	if info.Mode().Perm()&0o022 != 0 {
		issues = append(issues, "permissions")
	}
	return issues
}

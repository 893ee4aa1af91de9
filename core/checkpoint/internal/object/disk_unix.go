//go:build unix

package object

import "golang.org/x/sys/unix"

func measureDisk(folder string) (Space, error) {
	var raw unix.Statfs_t
	err := unix.Statfs(folder, &raw)
	block := int64(raw.Bsize) //nolint:unconvert,nolintlint // Its width varies by system.
	return Space{Free: int64(raw.Bavail) * block, Total: int64(raw.Blocks) * block}, err
}

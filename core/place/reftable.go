package place

import (
	"strings"

	"safety-net/core/disk"
	"safety-net/core/gitfile"
	"safety-net/core/host"
)

// CheckedOut is like [Repository.Branch], and also knows repositories that keep
// their refs in the reftable format, whose HEAD file names a branch that cannot exist.
func (r Repository) CheckedOut(h *host.Host, view *disk.View) string {
	branch := r.Branch(view)
	if branch == ".invalid" {
		return strings.TrimPrefix(gitfile.ReftableHead(h, r.Git), "refs/heads/")
	}
	return branch
}

package doctor

import (
	"errors"
	"io/fs"

	"safety-net/core/audit"
)

// Directory says whether others could tamper with one of the guard's folders.
type Directory struct {
	Kind   string   `json:"kind"`
	Path   string   `json:"path,omitempty"`
	Status string   `json:"status"` // "safe", "unsafe", "unknown" or "not-applicable"
	Issues []string `json:"issues"`
}

func (e *examination) directories() []Directory {
	h, user := e.in.Site.Host, e.policy.Files.UserFolder
	all := []Directory{
		{Kind: "policy", Path: user}, {Kind: "config", Path: user + "/rules"}, {Kind: "audit", Path: audit.Folder(h)},
	}
	for i := range all {
		d := &all[i]
		d.Issues = []string{}
		info, err := h.FS.Lstat(d.Path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			d.Status = "not-applicable"
			continue
		case err != nil:
			d.Status = "unknown"
			continue
		case info.Mode()&fs.ModeSymlink != 0:
			d.Issues = append(d.Issues, "symlink")
		case !info.IsDir():
			d.Issues = append(d.Issues, "not-directory")
		default:
			d.Issues = append(d.Issues, accessIssues(info)...)
		}
		d.Status = "safe"
		if len(d.Issues) > 0 {
			d.Status = "unsafe"
		}
	}
	return all
}

package toolcall

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"safety-net/core/agent/call"
	"safety-net/core/host"
	"safety-net/core/host/paths"
)

// Roots reads the folders of a workspace that has several.
func Roots(h *host.Host, list gjson.Result) []string {
	var roots []string
	for _, item := range list.Array() {
		if root := h.Path(withoutSlashBeforeDrive(item.Str)); paths.IsAbs(root) {
			roots = append(roots, paths.Clean(root))
		}
	}
	return roots
}

// ChooseRoot makes the project the deepest root that holds the call's target,
// or else the first. The other roots, and the agent's own folder, may be written to.
func ChooseRoot(h *host.Host, c *call.Call, roots []string, own string) {
	target := h.Path(c.Dir)
	if len(c.Files) > 0 {
		target = h.Abs(target, c.Files[0].Path)
	}
	folders := slices.Clone(roots)
	for _, root := range roots {
		if paths.Within(h.Key(root), h.Key(target)) && len(root) > len(c.Root) {
			c.Root = root
		}
	}
	if c.Root == "" && len(roots) > 0 {
		c.Root = roots[0]
	}
	c.Start = cmp.Or(c.Root, c.Start) // The call's folder may be the model's choice.
	folders = slices.DeleteFunc(append(folders, own), func(folder string) bool {
		return !paths.IsAbs(folder) || folder == c.Root || paths.Within(h.Key(folder), h.Key(h.Home))
	})
	c.WorkFolders = Folders(folders...)
}

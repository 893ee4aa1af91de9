package configfile

import (
	"fmt"
	"path"
	"strings"

	"safety-net/core/host"
	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
)

// Target is where a change to the file at name may be made. Root is the project
// that holds the file, or empty for one of the user's own, whose links are all
// followed. A project's links come from whoever wrote its repository, so they
// may lead only to a file of the same kind in the same project.
func Target(h *host.Host, root, name string) (string, error) {
	if root == "" {
		return name, nil
	}
	view := disk.New(h)
	root, target := h.Key(view.Real(root, true)), view.Real(name, true)
	below, inside := paths.Rel(root, h.Key(target))
	var fault string
	switch {
	case !inside:
		fault = "outside the project"
	case strings.Contains("/"+strings.ToLower(below)+"/", "/.git/"):
		fault = "in git's own folder"
	case holdsLink(h, root, target):
		fault = "which cannot be followed to its end"
	case h.Key(path.Base(target)) != h.Key(path.Base(name)) && Read(h, target).Root.Get("version").Num != 1:
		fault = "which is not a " + path.Base(name)
	default:
		return target, nil
	}
	return "", fmt.Errorf("%s links to %s, %s; change that by hand, or remove the link", name, target, fault)
}

// holdsLink finds what [disk.View.Real] gives up on, such as a very long chain.
func holdsLink(h *host.Host, root, resolved string) bool {
	for ; paths.Below(root, h.Key(resolved)); resolved = paths.Dir(resolved) {
		if _, err := h.FS.ReadLink(resolved); err == nil {
			return true
		}
	}
	return false
}

package scratch

import (
	"os/exec"
	"path"
)

// ShownAt makes every later command see the home as a folder in parent, such as /mnt/ada.
// It serves stored files that name their home by a digest, and so cannot be moved. Each
// command has a mount namespace, so the real parent is never touched. The test is skipped
// where the system allows no such namespace.
func (h *Home) ShownAt(parent string) {
	h.T.Helper()
	unshare, noUnshare := exec.LookPath("unshare")
	mount, noMount := exec.LookPath("mount")
	const script = `"$1" --bind "$2" "$3" && cd "$HOME/app" && shift 3 && exec "$@"`
	home := parent + "/" + path.Base(h.Dir)
	h.Env = append(h.Env, "HOME="+home, "USERPROFILE="+home)
	h.launcher = []string{
		unshare, "--map-root-user", "--mount", "/bin/sh", "-c", script, "sh", mount, path.Dir(h.Dir), parent,
	}
	if noUnshare != nil || noMount != nil || h.Command("/bin/true").Run() != nil {
		h.T.Skip("a home at a fixed path needs Linux's mount namespaces")
	}
}

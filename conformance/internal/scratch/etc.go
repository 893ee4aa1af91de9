package scratch

import (
	"os"
	"os/exec"
	"path/filepath"
)

// WithPrivateEtc gives every later command an /etc of its own, which is the home's folder
// "etc" and holds only the machine's accounts and certificates. Each runs as root in a mount namespace, so
// an administrator's files never reach the real /etc. The test is skipped where the system
// allows no such namespace.
func (h *Home) WithPrivateEtc() {
	h.T.Helper()
	unshare, noUnshare := exec.LookPath("unshare")
	mount, noMount := exec.LookPath("mount")
	if noUnshare != nil || noMount != nil || exec.Command(unshare, "--map-root-user", "--mount", "true").Run() != nil {
		h.T.Skip("a private /etc needs Linux's mount namespaces")
	}
	for _, name := range []string{"passwd", "group", "hosts", "ssl/certs/ca-certificates.crt"} {
		h.Write("etc/"+name, h.Read("/etc/"+name))
	}
	// Debian reaches some programs through links there.
	links, _ := filepath.Glob("/etc/alternatives/*")
	h.Must(os.MkdirAll(h.Path("etc/alternatives"), 0o755))
	for _, link := range links {
		if target, err := os.Readlink(link); err == nil {
			h.Must(os.Symlink(target, h.Dir+link))
		}
	}
	const script = `"$1" --bind "$2" /etc && shift 2 && exec "$@"`
	h.launcher = []string{unshare, "--map-root-user", "--mount", "/bin/sh", "-c", script, "sh", mount, h.Path("etc")}
}

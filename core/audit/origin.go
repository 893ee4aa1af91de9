package audit

import (
	"cmp"
	"os"
	"strconv"
	"strings"

	"safety-net/core/host"
)

// Origin names the account and the machine that this process runs on, for a log that is
// collected from many. The account is looked up by its number, since a repository can
// set a hook's variables. Those count only for an account that /etc/passwd lacks, as on
// macOS and Windows or with a directory service.
func Origin(h *host.Host) (user, machine string) {
	machine, _ = os.Hostname() // A record without it is still worth having.
	id := strconv.Itoa(os.Getuid())
	return cmp.Or(accountName(h, id), h.Getenv("USER"), h.Getenv("USERNAME"), h.Getenv("LOGNAME"), id), machine
}

// accountName does what os/user would, which needs cgo or the system's library on macOS and Windows.
func accountName(h *host.Host, id string) string {
	const largest = 1 << 20
	if h.Windows || h.Mac {
		return ""
	}
	accounts, _ := h.FS.ReadFile("/etc/passwd", largest) // Without it, no account is found.
	for line := range strings.Lines(string(accounts)) {
		name, rest, _ := strings.Cut(line, ":")
		_, rest, _ = strings.Cut(rest, ":")
		if number, _, _ := strings.Cut(rest, ":"); number == id {
			return name
		}
	}
	return ""
}

// Package monitor asks git's file-system monitor which paths have changed.
//
// The monitor is a process that git starts where core.fsmonitor is true. It listens on
// a socket in the git folder. A request is the token of an earlier reply, and the reply
// is a new token and the paths that have changed since. This package only ever connects
// to that socket: it starts no monitor, and runs no program.
package monitor

import (
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"time"

	"safety-net/core/host"
	"safety-net/core/host/place"
	"safety-net/core/internal/git"
)

const (
	socketName = "fsmonitor--daemon.ipc"
	// tokenPrefix tells a token from a command, such as the one that stops the monitor.
	tokenPrefix = "builtin:"
	// lastPacket ends a message. Each other packet starts with its length in as many hex digits.
	lastPacket = "0000"
)

// Token names a moment in the life of one monitor. It is padded with zeros, and the
// zero value is none.
type Token [96]byte

// IsZero reports whether there is no token.
func (t Token) IsZero() bool { return t[0] == 0 }

// Report is the monitor's answer. The zero value stands for none.
type Report struct {
	// Token is for the next request.
	Token Token
	// IsComplete is set if Paths has all that has changed. Otherwise anything may have.
	IsComplete bool
	// Paths are files and folders, from the top of the work tree.
	Paths []string
}

// Ask finds out what has changed since a token, which may be zero. It gives up on a
// monitor that takes longer than patience.
func Ask(h *host.Host, r place.Repository, since Token, patience time.Duration) Report {
	if since.IsZero() && !Runs(h, r) {
		return Report{}
	}
	request := strings.TrimRight(string(since[:]), "\x00")
	isKnown := strings.HasPrefix(request, tokenPrefix)
	if !isKnown {
		request = tokenPrefix + "fake" // Git sends the same when it has no token.
	}
	packets := fmt.Appendf(nil, "%04x%s%s", len(lastPacket)+len(request), request, lastPacket)
	reply, err := exchange(r.Git, packets, time.Now().Add(patience))
	if err != nil {
		return Report{}
	}
	report := parse(string(reply))
	report.IsComplete = report.IsComplete && isKnown
	return report
}

// Runs reports whether a work tree seems to have a monitor that can be used.
func Runs(h *host.Host, r place.Repository) bool {
	if !IsSupported || r.Git == "" {
		return false
	}
	info, err := os.Lstat(r.Git + "/" + socketName)
	return err == nil && info.Mode().Type() == fs.ModeSocket && ownsGitFolder(h, r)
}

// ownsGitFolder is false for the copy of a linked work tree, for example. That shares the
// socket of the original, and would never hear of its own changes.
func ownsGitFolder(h *host.Host, r place.Repository) bool {
	if top := git.ReadConfig(h, r.Git, r.Common)["core.worktree"]; top != "" {
		return isSame(h.Abs(r.Git, top), r.Top)
	}
	if r.Git == r.Common {
		return r.Git == r.Top+"/.git"
	}
	const longestPath = 4 << 10
	link, err := h.FS.ReadFile(r.Git+"/gitdir", longestPath)
	return err == nil && isSame(h.Abs(r.Git, strings.TrimSpace(string(link))), r.Top+"/.git")
}

func isSame(one, other string) bool {
	first, firstErr := os.Stat(one)
	second, secondErr := os.Stat(other)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// parse reads a reply: a token and paths, each ended by a zero byte. The path "/" stands
// for everything.
func parse(reply string) (report Report) {
	text, isWhole := unpack(reply)
	text, isEnded := strings.CutSuffix(text, "\x00")
	fields := strings.Split(text, "\x00")
	if !isWhole || !isEnded || !strings.HasPrefix(fields[0], tokenPrefix) || len(fields[0]) > len(report.Token) {
		return Report{}
	}
	copy(report.Token[:], fields[0])
	for _, name := range fields[1:] {
		if name == "" || name[0] == '/' {
			return report
		}
	}
	report.IsComplete, report.Paths = true, fields[1:]
	return report
}

// unpack joins the contents of a message's packets.
func unpack(message string) (text string, isWhole bool) {
	const head = len(lastPacket)
	var contents strings.Builder
	for len(message) > head {
		length, err := strconv.ParseUint(message[:head], 16, 16)
		if err != nil || int(length) < head || int(length) > len(message) {
			return "", false
		}
		contents.WriteString(message[head:length])
		message = message[length:]
	}
	return contents.String(), message == lastPacket
}

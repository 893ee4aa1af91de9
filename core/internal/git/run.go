package git

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"safety-net/core/host"
)

// Command prepares git for the repository around dir, and kills it when ctx ends.
// It runs no hook and no file-system monitor, fetches nothing, takes no lock that
// it can do without, and cannot be pointed at another repository by the variables
// of a surrounding git process.
func Command(ctx context.Context, h *host.Host, dir string, args ...string) *exec.Cmd {
	quiet := []string{
		"-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null",
		"-c", "core.splitIndex=false", "-c", "core.ignoreStat=false",
	}
	cmd := exec.CommandContext(ctx, "git", append(quiet, args...)...)
	cmd.Dir = dir
	cmd.Env = append(slices.DeleteFunc(slices.Clone(h.Env), redirectsGit), "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1")
	cmd.WaitDelay = time.Second // A filter that git has started may hold its output open.
	return cmd
}

func redirectsGit(entry string) bool {
	return strings.HasPrefix(entry, "GIT_") &&
		!strings.HasPrefix(entry, "GIT_CONFIG_") && !strings.HasPrefix(entry, "GIT_EXEC_PATH=")
}

// Output runs a command and returns what it prints, less the last line break. An
// error holds what git said.
func Output(cmd *exec.Cmd) (string, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git failed: %w: %s", err, strings.TrimSpace(stderr.String()))
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}

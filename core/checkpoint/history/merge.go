package history

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"

	"safety-net/core/host"
	"safety-net/core/internal/git"
)

// mergeText applies the change from base to theirs to the text ours, with git's own
// three-way merge. Where both have changed the same lines it is not clean, and takes theirs.
func mergeText(h *host.Host, ours, base, theirs string) (merged string, isClean bool, err error) {
	folder, err := os.MkdirTemp("", "safety-net-merge-")
	if err != nil {
		return "", false, err
	}
	defer os.RemoveAll(folder) //nolint:errcheck // It is temporary, and only the user can read it.
	for name, text := range map[string]string{"ours": ours, "base": base, "theirs": theirs} {
		if err := os.WriteFile(folder+"/"+name, []byte(text), 0o600); err != nil {
			return "", false, err
		}
	}
	merge := func(option string) ([]byte, error) {
		return git.Command(context.Background(), h, folder, "merge-file", "-p", option, "ours", "base", "theirs").Output()
	}
	const mostConflicts = 127 // The exit status counts them up to this.
	output, err := merge("--quiet")
	isClean = err == nil
	status, hasExited := errors.AsType[*exec.ExitError](err)
	if hasExited && status.ExitCode() > 0 && status.ExitCode() <= mostConflicts {
		output, err = merge("--theirs")
	}
	if err != nil {
		return "", false, fmt.Errorf("git is needed to keep later changes to the same file: %w", err)
	}
	return string(output), isClean, nil
}

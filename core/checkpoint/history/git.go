package history

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"

	"safety-net/core/checkpoint/object"
	"safety-net/core/host"
)

// git prepares a command that runs no hook and no monitor, and that no variable
// from a surrounding git process can point at another repository.
func git(h *host.Host, dir string, env []string, args ...string) *exec.Cmd {
	quiet := []string{"-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull, "-c", "core.splitIndex=false"}
	cmd := exec.Command("git", append(quiet, args...)...)
	cmd.Dir = dir
	cmd.Env = append(slices.DeleteFunc(slices.Clone(h.Env), func(entry string) bool {
		return strings.HasPrefix(entry, "GIT_") && !strings.HasPrefix(entry, "GIT_CONFIG_") && !strings.HasPrefix(entry, "GIT_EXEC_PATH=")
	}), env...)
	return cmd
}

func output(cmd *exec.Cmd, input io.Reader) (string, error) {
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = input, &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git failed: %w: %s", err, strings.TrimSpace(stderr.String()))
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}

// borrowedReader reads what a generation has linked from the user's repository.
type borrowedReader struct {
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

func readBorrowed(h *host.Host, objects *object.Store) (r *borrowedReader, err error) {
	folder := objects.Folder + "/" + object.GitFolder
	alone := []string{"GIT_DIR=" + folder, "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_COUNT=0"}
	r = &borrowedReader{cmd: git(h, objects.Folder, alone, "-c", "core.packedGitLimit=64m", "-c", "core.packedGitWindowSize=16m", "cat-file", "--batch")}
	if r.in, err = r.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	out, err := r.cmd.StdoutPipe()
	if err == nil {
		r.out, err = bufio.NewReader(out), r.cmd.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("git is needed to read files that were committed: %w", err)
	}
	return r, nil
}

// copy must be followed by close if it fails.
func (r *borrowedReader) copy(w io.Writer, id object.ID) error {
	fmt.Fprintln(r.in, id)
	head, _ := r.out.ReadString('\n') // git says "missing", or dies
	var size int64
	if _, err := fmt.Sscanf(head, id.String()+" blob %d\n", &size); err != nil {
		return object.ErrDamaged
	}
	if err := object.CopyChecked(w, r.out, id, size); err != nil {
		return err
	}
	_, err := r.out.Discard(1)
	return err
}

func (r *borrowedReader) close() {
	_ = r.cmd.Process.Kill() // it may be in the middle of an object
	_ = r.cmd.Wait()
}

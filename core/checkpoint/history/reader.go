package history

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"

	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/host"
	"safety-net/core/internal/git"
)

// reader reads objects from whichever generation has them, for one goroutine.
type reader struct {
	host        *host.Host
	generations []*object.Store
	gits        map[*object.Store]*catFile
	damaged     bool // an object could not be read since the last repair
}

func newReader(h *host.Host, generations []*object.Store) *reader {
	return &reader{host: h, generations: generations, gits: map[*object.Store]*catFile{}}
}

func (r *reader) close() {
	for _, process := range r.gits {
		process.close()
	}
}

// holder finds the generation that has an object.
func (r *reader) holder(id object.ID) (*object.Store, int64, error) {
	missing := object.ErrDamaged
	for _, objects := range r.generations {
		size, err := objects.Size(id)
		switch {
		case err == nil && objects.IsDropped(id):
			missing = object.ErrDropped
		case !errors.Is(err, object.ErrDamaged):
			return objects, size, err
		}
	}
	return nil, 0, missing
}

func (r *reader) copy(w io.Writer, id object.ID) error {
	objects, _, err := r.holder(id)
	if err != nil {
		return err
	}
	err = objects.Copy(w, id)
	if errors.Is(err, object.ErrBorrowed) {
		err = r.copyBorrowed(w, objects, id)
	}
	r.damaged = r.damaged || errors.Is(err, object.ErrDamaged)
	return err
}

func (r *reader) read(id object.ID) (string, error) {
	var text strings.Builder
	err := r.copy(&text, id)
	return text.String(), err
}

func (r *reader) copyBorrowed(w io.Writer, objects *object.Store, id object.ID) error {
	if r.gits[objects] == nil {
		started, err := startCatFile(r.host, objects)
		if err != nil {
			return err
		}
		r.gits[objects] = started
	}
	err := r.gits[objects].copy(w, id)
	if err != nil {
		r.gits[objects].close()
		delete(r.gits, objects)
	}
	return err
}

// catFile is a git process that reads what a generation has linked from the user's repository.
type catFile struct {
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    *bufio.Reader
	stderr bytes.Buffer
}

func startCatFile(h *host.Host, objects *object.Store) (*catFile, error) {
	c := &catFile{cmd: git.Command(context.Background(), h, objects.Folder,
		"-c", "core.packedGitLimit=64m", "-c", "core.packedGitWindowSize=16m", "cat-file", "--batch")}
	// Git for Windows knows /dev/null too, and some of its builds die on NUL.
	c.cmd.Env = append(c.cmd.Env, "GIT_DIR="+objects.Folder+"/"+object.GitFolder, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_COUNT=0", "GIT_CONFIG_PARAMETERS=")
	c.cmd.Stderr = &c.stderr
	in, inErr := c.cmd.StdinPipe()
	out, outErr := c.cmd.StdoutPipe()
	err := errors.Join(inErr, outErr)
	if err == nil {
		c.in, c.out, err = in, bufio.NewReaderSize(out, 64<<10), c.cmd.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("git is needed to read files that were committed: %w", err)
	}
	return c, nil
}

// copy must be followed by close if it fails. Only an object that is missing or has
// other contents is damaged. If git itself fails, the object may well be sound.
func (c *catFile) copy(w io.Writer, id object.ID) error {
	fmt.Fprintln(c.in, id)
	head, _ := c.out.ReadString('\n') // Without a line, git has failed.
	if strings.TrimSpace(head) == id.String()+" missing" {
		return object.ErrDamaged
	}
	size, err := strconv.ParseInt(strings.TrimSpace(strings.TrimPrefix(head, id.String()+" blob ")), 10, 64)
	if err != nil {
		return c.failure()
	}
	contents := &io.LimitedReader{R: c.out, N: size}
	err = object.CopyChecked(w, contents, id, size)
	if errors.Is(err, object.ErrDamaged) && contents.N > 0 {
		return c.failure()
	}
	if err == nil {
		_, err = c.out.Discard(1)
	}
	return err
}

func (c *catFile) failure() error {
	c.close()
	return fmt.Errorf("git failed: %s: %s", c.cmd.ProcessState, strings.TrimSpace(c.stderr.String()))
}

func (c *catFile) close() {
	_ = c.cmd.Process.Kill() // it may be in the middle of an object
	_ = c.cmd.Wait()
}

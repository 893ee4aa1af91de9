package history

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"

	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/host"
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
	for _, git := range r.gits {
		git.close()
	}
}

// holder finds the generation that has an object.
func (r *reader) holder(id object.ID) (*object.Store, int64, error) {
	for _, objects := range r.generations {
		if size, err := objects.Size(id); !errors.Is(err, object.ErrDamaged) {
			return objects, size, err
		}
	}
	return nil, 0, object.ErrDamaged
}

func (r *reader) copy(w io.Writer, id object.ID) error {
	objects, _, err := r.holder(id)
	if err != nil {
		return err
	}
	if err = objects.Copy(w, id); errors.Is(err, object.ErrBorrowed) {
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

func (r *reader) copyBorrowed(w io.Writer, objects *object.Store, id object.ID) (err error) {
	git := r.gits[objects]
	if git == nil {
		if git, err = startCatFile(r.host, objects); err != nil {
			return err
		}
		r.gits[objects] = git
	}
	if err = git.copy(w, id); err != nil {
		git.close()
		delete(r.gits, objects)
	}
	return err
}

// catFile is a git process that reads what a generation has linked from the user's repository.
type catFile struct {
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

func startCatFile(h *host.Host, objects *object.Store) (c *catFile, err error) {
	folder := objects.Folder + "/" + object.GitFolder
	alone := []string{"GIT_DIR=" + folder, "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_COUNT=0"}
	c = &catFile{cmd: git(h, objects.Folder, alone, "-c", "core.packedGitLimit=64m", "-c", "core.packedGitWindowSize=16m", "cat-file", "--batch")}
	if c.in, err = c.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	out, err := c.cmd.StdoutPipe()
	if err == nil {
		c.out, err = bufio.NewReaderSize(out, 64<<10), c.cmd.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("git is needed to read files that were committed: %w", err)
	}
	return c, nil
}

// copy must be followed by close if it fails.
func (c *catFile) copy(w io.Writer, id object.ID) error {
	fmt.Fprintln(c.in, id)
	head, _ := c.out.ReadString('\n') // git says "missing", or dies
	size, err := strconv.ParseInt(strings.TrimSpace(strings.TrimPrefix(head, id.String()+" blob ")), 10, 64)
	if err != nil {
		return object.ErrDamaged
	}
	if err := object.CopyChecked(w, c.out, id, size); err != nil {
		return err
	}
	_, err = c.out.Discard(1)
	return err
}

func (c *catFile) close() {
	_ = c.cmd.Process.Kill() // it may be in the middle of an object
	_ = c.cmd.Wait()
}

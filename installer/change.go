package installer

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"safety-net/core/host"
	"safety-net/core/redact"
	"safety-net/core/support/safefile"
	"safety-net/installer/internal/settings"
)

// Change is one file's contents before and after. Nil means that there is no file.
type Change struct {
	Path          string
	Before, After []byte
	Skill         bool // the file is part of a skill

	mode fs.FileMode // of a new file, if others may read it
}

// Diff is the change as a unified diff. Settings hold API keys, so it has no
// lines of context, and credentials on changed lines are masked.
func (c Change) Diff() string {
	label := func(data []byte) string {
		if data == nil {
			return "/dev/null"
		}
		return c.Path
	}
	before := string(c.Before)
	diff, err := udiff.ToUnified(label(c.Before), label(c.After), before, udiff.Lines(before, string(c.After)), 0)
	if err != nil || diff == "" {
		return "--- " + label(c.Before) + "\n+++ " + label(c.After) + "\n"
	}
	var masked strings.Builder
	for line := range strings.Lines(diff) {
		text := strings.TrimRight(line[1:], "\r\n")
		if c.Before != nil {
			text = redact.Text(text)
		}
		masked.WriteString(line[:1] + text + "\n")
	}
	return masked.String()
}

func (c Change) apply() error {
	// A running agent may have saved its settings since they were read.
	switch now, err := safefile.Read(c.Path); {
	case errors.Is(err, fs.ErrNotExist) && c.After == nil:
		return nil
	case err == nil && !bytes.Equal(now, c.Before):
		return fmt.Errorf("%s was changed by another program meanwhile, and was left alone: try again", c.Path)
	}
	if c.After != nil {
		return safefile.Write(c.Path, c.After, cmp.Or(c.mode, 0o600))
	}
	// A link is the user's; what we wrote is its target.
	target, err := filepath.EvalSymlinks(c.Path)
	if err != nil {
		return err
	}
	return os.Remove(target)
}

// overlay is the disk as it will be once a plan is applied.
type overlay struct {
	host  *host.Host
	files []*Change
}

// open returns a file's change, whose After is its contents so far.
func (o *overlay) open(name string) (*Change, error) {
	if index := slices.IndexFunc(o.files, func(c *Change) bool { return c.Path == name }); index >= 0 {
		return o.files[index], nil
	}
	data, err := o.host.FS.ReadFile(name, settings.MaxSize)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	change := &Change{Path: name, Before: data, After: data}
	o.files = append(o.files, change)
	return change, nil
}

func (c *Change) differs() bool {
	return (c.Before == nil) != (c.After == nil) || !bytes.Equal(c.Before, c.After)
}

func (o *overlay) changes() []Change {
	var changes []Change
	for _, c := range o.files {
		if c.differs() {
			changes = append(changes, *c)
		}
	}
	return changes
}

// vacated lists the folders from which a file is removed.
func (o *overlay) vacated() []string {
	var folders []string
	for _, c := range o.files {
		if c.differs() && c.After == nil {
			folders = append(folders, path.Dir(c.Path))
		}
	}
	return folders
}

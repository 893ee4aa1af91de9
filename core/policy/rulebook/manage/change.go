package manage

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"safety-net/core/policy/configfile"
	"safety-net/core/support/safefile"
)

// write is the new contents of one file.
type write struct {
	path string
	data []byte
}

// commit replaces each file atomically. If one cannot be, those before it are put back.
func (e Editor) commit(writes ...write) error {
	var undo []func() error
	for _, w := range writes {
		restore, err := e.apply(w)
		undo = append(undo, restore)
		if err == nil {
			continue
		}
		for _, restore := range slices.Backward(undo) {
			err = errors.Join(err, restore())
		}
		return fmt.Errorf("%s cannot be written: %w", w.path, err)
	}
	return nil
}

// apply makes one write, and returns what takes it back.
func (e Editor) apply(w write) (restore func() error, err error) {
	nothing := func() error { return nil }
	before, err := safefile.Read(w.path)
	isNew := errors.Is(err, fs.ErrNotExist)
	if !isNew && (err != nil || bytes.Equal(before, w.data)) {
		return nothing, err
	}
	target, err := configfile.Target(e.Host, e.Root, w.path)
	if err != nil {
		return nothing, err
	}
	if isNew {
		restore = removerOfNew(target)
		return restore, safefile.Write(target, w.data, 0o600)
	}
	if err := safefile.Write(target, w.data, 0o600); err != nil {
		return nothing, err
	}
	return func() error { return safefile.Write(target, before, 0o600) }, nil
}

// removerOfNew returns what takes away a file that is about to be made, and the folders made for it.
func removerOfNew(path string) func() error {
	var made []string
	for path := filepath.Clean(path); !exists(path) && path != filepath.Dir(path); path = filepath.Dir(path) {
		made = append(made, path)
	}
	return func() error {
		for _, path := range made {
			_ = os.Remove(path) // It was never made, or holds another's file by now.
		}
		return nil
	}
}

// mayChange fails if a project's link leads path astray.
func (e Editor) mayChange(path string) error {
	_, err := configfile.Target(e.Host, e.Root, path)
	return err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

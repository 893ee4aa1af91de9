package manage

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"safety-net/core/safefile"
)

type write struct {
	path string
	data []byte
}

// change is files to write together. Each is replaced atomically, and if one
// cannot be, those before it are put back.
type change []write

func (c change) commit() error {
	var undo []func() error
	for _, w := range c {
		restore, err := w.apply()
		if undo = append(undo, restore); err == nil {
			continue
		}
		for _, restore := range slices.Backward(undo) {
			err = errors.Join(err, restore())
		}
		return fmt.Errorf("%s cannot be written: %w", w.path, err)
	}
	return nil
}

func (w write) apply() (restore func() error, err error) {
	restore = func() error { return nil }
	before, err := safefile.Read(w.path)
	switch {
	case filepath.Base(w.path) == "rulebook.json" && isLink(w.path):
		// A repository could aim it at any file of the user's.
		return restore, errors.New("it is a symbolic link")
	case errors.Is(err, fs.ErrNotExist):
		var made []string
		for path := filepath.Clean(w.path); !exists(path) && path != filepath.Dir(path); path = filepath.Dir(path) {
			made = append(made, path)
		}
		restore = func() error {
			for _, path := range made {
				_ = os.Remove(path) // it was never made, or holds another's file by now
			}
			return nil
		}
		return restore, safefile.Write(w.path, w.data, 0o600)
	case err != nil || bytes.Equal(before, w.data):
		return restore, err
	}
	if err := safefile.Write(w.path, w.data, 0o600); err != nil {
		return restore, err
	}
	return func() error { return safefile.Write(w.path, before, 0o600) }, nil
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

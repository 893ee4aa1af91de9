package installer

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"safety-net/core/host/paths"
	"safety-net/core/host/place"
	"safety-net/core/support/safefile"
	"safety-net/installer/internal/settings"
)

const receiptVersion = 1

// receipt remembers what an installation found, so that removal can tell the
// empty things that it made from those that were there. It holds no settings.
type receipt struct {
	Version int                 `json:"version"`
	Files   map[string]origin   `json:"files"`
	Folders []string            `json:"folders"` // that we made
	Skills  map[string][]string `json:"skills"`  // the files that we wrote, by agent

	path  string
	saved []byte
}

// origin describes a settings file before the guard was in it.
type origin struct {
	Missing bool    `json:"missing,omitempty"`
	Blank   *string `json:"blank,omitempty"` // all its text, if that was only white space
	Digest  string  `json:"sha256,omitempty"`
	// Empty is the text of each list and object that was there but empty, by path.
	Empty map[string]string `json:"empty,omitempty"`
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

func (in *Installer) loadReceipt() (*receipt, error) {
	r := &receipt{path: place.StateFolder(in.Site.Host) + "/installed.json"}
	text, err := in.Site.Host.ReadText(r.path, settings.MaxSize)
	if err == nil {
		err = json.Unmarshal([]byte(text), r)
	}
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s cannot be read, and may be deleted: %w", r.path, err)
	case r.Version > receiptVersion:
		return nil, fmt.Errorf("%s was written by a newer safety-net: use that one", r.path)
	}
	r.Version = receiptVersion
	if r.Files == nil {
		r.Files = map[string]origin{}
	}
	if r.Skills == nil {
		r.Skills = map[string][]string{}
	}
	r.saved, err = json.MarshalIndent(r, "", "  ")
	return r, err
}

func (r *receipt) save() error {
	data, err := json.MarshalIndent(r, "", "  ")
	if err != nil || bytes.Equal(data, r.saved) {
		return err
	}
	r.saved = data
	return safefile.Write(r.path, append(slices.Clip(data), '\n'), 0o600)
}

// noteFolders records the folders that must be made for one to exist.
func (r *receipt) noteFolders(folder string) {
	for ; !paths.IsRoot(folder); folder = paths.Dir(folder) {
		if _, err := os.Lstat(folder); !errors.Is(err, fs.ErrNotExist) {
			return
		}
		r.claim(folder)
	}
}

func (r *receipt) claim(folder string) {
	if !slices.Contains(r.Folders, folder) {
		r.Folders = append(r.Folders, folder)
	}
}

// removeEmptyFolders removes those that we made, and their parents likewise.
func (r *receipt) removeEmptyFolders(folders []string) {
	for _, folder := range folders {
		for slices.Contains(r.Folders, folder) && isEmptyFolder(folder) && os.Remove(folder) == nil {
			r.Folders = slices.DeleteFunc(r.Folders, func(made string) bool { return made == folder })
			folder = paths.Dir(folder)
		}
	}
}

// isEmptyFolder is false for a link, which the user may have put in a folder's place.
func isEmptyFolder(name string) bool {
	if info, err := os.Lstat(name); err != nil || !info.IsDir() {
		return false
	}
	entries, err := os.ReadDir(name)
	return err == nil && len(entries) == 0
}

// lock makes installations run one at a time.
func (in *Installer) lock() (unlock func(), err error) {
	name := place.StateFolder(in.Site.Host) + "/install.lock"
	if err := os.MkdirAll(path.Dir(name), 0o700); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), agentTimeout)
	defer cancel()
	file := flock.New(name)
	if _, err := file.TryLockContext(ctx, 50*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, errors.New("another installation is still running")
	} else if err != nil {
		return nil, err
	}
	return func() { _ = file.Close() }, nil
}

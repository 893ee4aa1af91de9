// Package envfile shows and changes an environment file such as .env, without ever
// showing, replacing or removing a secret. It is what lets an agent work with a file
// that it may not read.
package envfile

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"unicode/utf8"

	"safety-net/core/agent/call"
	"safety-net/core/guard"
	"safety-net/core/host"
	"safety-net/core/host/disk"
	"safety-net/core/host/place"
	"safety-net/core/internal/secret"
	"safety-net/core/policy"
	"safety-net/core/support/safefile"
)

// Entry is a setting, as anyone may see it.
type Entry = secret.Entry

// File is an environment file, which need not exist.
type File struct {
	Path   string // with links resolved
	dir    string
	places *place.Map
}

// Find locates the file with a name, as seen from the folder dir. Without a name it
// is the .env in that folder, or else the project's.
func Find(h *host.Host, dir, name string) (*File, error) {
	places := guard.Locate(h, call.Call{Dir: dir})
	named := h.Abs(dir, name)
	if name == "" {
		named = h.Abs(dir, ".env")
		if places.Disk.Kind(named) == disk.Missing && places.Project != "" {
			named = h.Abs(places.Project, ".env")
		}
	}
	f := &File{Path: places.Disk.Real(named, true), dir: dir, places: places}
	denied := policy.Load(places).Denied
	switch {
	// The name that counts is the real one, or a link would open any file.
	case !secret.IsEnvironmentFile(f.Path):
		return nil, fmt.Errorf("%s is not an environment file, such as .env, .env.local or prod.env", f.Path)
	case denied.Covering(named) != "" || denied.Covering(f.Path) != "":
		return nil, fmt.Errorf("the policy puts %s out of reach (deny_paths)", named)
	}
	return f, nil
}

// List is the file's settings, in order.
func (f *File) List() ([]Entry, error) {
	text, err := f.places.Host.ReadText(f.Path, secret.MaxScanned)
	if err != nil {
		return nil, f.unreadable(err)
	}
	if strings.Contains(text, "\x00") {
		return nil, fmt.Errorf("%s is not text in UTF-8", f.Path)
	}
	return secret.Entries(text), nil
}

func (f *File) unreadable(cause error) error {
	switch {
	case errors.Is(cause, fs.ErrNotExist):
		return fmt.Errorf("there is no %s", f.Path)
	case errors.Is(cause, host.ErrTooLarge):
		return fmt.Errorf("%s is larger than 1 MiB", f.Path)
	}
	return fmt.Errorf("%s cannot be read: %w", f.Path, cause)
}

// Set adds a setting or changes a plain one, after a checkpoint. It reports whether
// the file has changed.
func (f *File) Set(name, value string) (changed bool, err error) {
	if _, inside := f.places.InProject(f.Path); !inside {
		return false, fmt.Errorf("%s is outside this project, where no checkpoint would hold it", f.Path)
	}
	data, err := f.places.Host.FS.ReadFile(f.Path, secret.MaxScanned)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, f.unreadable(err)
	}
	if strings.Contains(string(data), "\x00") || !utf8.ValidString(value) {
		return false, fmt.Errorf("%s and the value must both be text in UTF-8", f.Path)
	}
	text, err := secret.WithSetting(string(data), name, value)
	if err != nil || text == string(data) {
		return false, err
	}
	edit := call.Call{Agent: "safety-net", Tool: "env set", Dir: f.dir}
	edit.Files = []call.File{{Action: call.Edit, Path: f.Path}}
	decision := guard.Check(f.places.Host, edit)
	if problem := decision.Checkpoint(); problem != "" {
		return false, fmt.Errorf("nothing was changed, since no checkpoint could be taken (%s)", problem)
	}
	return true, safefile.Write(f.Path, []byte(text), 0o600)
}

package history

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/host"
)

// Difference is what has changed since a checkpoint.
type Difference struct {
	Checkpoint Checkpoint `json:"checkpoint"`
	Files      []File     `json:"files"`
}

// File is one changed path. A folder ends in a slash.
type File struct {
	Path   string `json:"path"`
	Status string `json:"status"` // "added", "deleted" or "modified"
	// Patch is a unified diff from then to now. Note says what a patch cannot.
	Patch  string `json:"patch,omitempty"`
	Note   string `json:"note,omitempty"`
	Secret bool   `json:"secret,omitempty"`
	// Unsaved is set if the checkpoint has no copy, so that undo cannot take the change back.
	Unsaved bool `json:"unsaved,omitempty"`

	source change // It lets a patch be added later.
}

// largestPatched is the largest file whose lines are compared.
const largestPatched = 4 << 20

// Diff compares a checkpoint with the files as they are, and holds nothing of
// the contents of a secret file.
func (h *History) Diff(which string, names []string) (result *Difference, err error) {
	chosen, err := h.selection(names)
	if err != nil {
		return nil, err
	}
	err = h.openCheckpoints(toScan, func(v *view) error {
		return v.look(func() error {
			result, err = v.diff(which, chosen, true)
			return err
		})
	})
	return result, err
}

func (v *view) diff(which string, chosen selection, withPatches bool) (*Difference, error) {
	s, changes, err := v.choose(which, chosen, v.undoes(chosen))
	if errors.Is(err, ErrUnchanged) {
		s, changes, err = v.choose(which, chosen, func(change) bool { return true })
	}
	if err != nil {
		return nil, err
	}
	d := differ{v, []File{}, withPatches}
	for _, c := range changes {
		d.add(c)
	}
	return &Difference{describe(s.record), d.files}, nil
}

type differ struct {
	*view
	files       []File
	withPatches bool
}

func (d *differ) add(c change) {
	d.files = append(d.files, d.describeFile(c, d.withPatches))
	if c.then.Kind == object.Absent && c.now.Kind == object.Folder {
		d.addContents(c)
	}
}

// describeFile says how a path has changed, with a patch if that is asked for.
func (v *view) describeFile(c change, withPatch bool) File {
	f := File{Path: shown(c.name, c.then), Status: "modified", source: c}
	then, now := c.then.Kind, c.now.Kind
	if then == object.Absent {
		f.Path, f.Status = shown(c.name, c.now), "added"
	} else if now == object.Absent {
		f.Status = "deleted"
	}
	var notes []string
	if f.Status == "modified" && then != now {
		notes = append(notes, fmt.Sprintf("it was %s, and is %s", then, now))
	} else if f.Status == "modified" && c.then.Mode != c.now.Mode {
		notes = append(notes, fmt.Sprintf("mode %o became %o", c.then.Mode, c.now.Mode))
	}
	if v.isSecret == nil {
		v.isSecret = v.policy.Secrets(v.places).HiddenInHistory
	}
	f.Secret = withPatch && v.isSecret(v.path(c.name))
	switch {
	case c.err != nil:
		notes = append(notes, c.err.Error())
	case then.Skipped():
		notes, f.Unsaved = []string{lossOf(c)}, then != object.Generated && then != object.Special
	case now.Skipped():
		notes = append(notes, "not compared: "+now.String())
	case !withPatch || then == object.Folder || now == object.Folder || c.then.ID == c.now.ID && !c.now.ID.IsZero():
	case f.Secret:
		notes = append(notes, "it is a secret file, so its contents are not shown")
	default:
		var err error
		f.Patch, err = v.patch(c)
		if err != nil {
			notes = append(notes, err.Error())
		}
	}
	f.Note = strings.Join(notes, "; ")
	return f
}

func (d *differ) addContents(c change) {
	folder := c.now
	if folder.ID.IsZero() && d.now != nil {
		folder, _ = d.lookUp(d.now.ID, c.name) // then only the folder is named
	}
	listing, _ := d.listing(folder.ID)
	for _, e := range listing {
		d.add(change{name: c.name + "/" + e.Name, now: e})
	}
}

var errNotText = errors.New("it is binary or over 4 MiB, so its contents are not shown")

func (v *view) patch(c change) (string, error) {
	then, thenErr := v.textOf(c.name, c.then)
	now, nowErr := v.textOf(c.name, c.now)
	if err := cmp.Or(thenErr, nowErr); err != nil {
		return "", err
	}
	from, to := "/dev/null", "/dev/null"
	if c.then.Kind != object.Absent {
		from = "a/" + c.name
	}
	if c.now.Kind != object.Absent {
		to = "b/" + c.name
	}
	patch := string(diff.Diff(from, []byte(then), to, []byte(now)))
	return strings.TrimPrefix(patch, "diff "+from+" "+to+"\n"), nil
}

// textOf reads an entry's contents from the store, or from the disk if it is what is there now.
func (v *view) textOf(name string, e object.Entry) (text string, err error) {
	if e.Kind == object.Absent {
		return "", nil
	}
	_, size, err := v.holder(e.ID)
	switch {
	case err != nil && (e.ID.IsZero() || v.current(name).ID == e.ID):
		text, err = v.readDisk(name, e)
	case err == nil && size > largestPatched:
		err = errNotText
	default:
		text, err = v.read(e.ID)
	}
	if strings.Contains(text, "\x00") {
		return "", errNotText
	}
	return text, err
}

func (v *view) readDisk(name string, e object.Entry) (string, error) {
	if e.Kind == object.Link {
		return os.Readlink(v.path(name))
	}
	data, err := v.places.Host.FS.ReadFile(v.path(name), largestPatched)
	if errors.Is(err, host.ErrTooLarge) {
		err = errNotText
	}
	return string(data), err
}

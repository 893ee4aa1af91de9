package history

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"safety-net/core/checkpoint/object"
	"safety-net/core/paths"
)

// ExportRef anchors exported commits. It lies outside refs/, so that no push
// sends it, and its reflog keeps the earlier ones.
const ExportRef = "SAFETY_NET_HEAD"

// Exported is a checkpoint as a commit.
type Exported struct {
	Checkpoint Checkpoint `json:"checkpoint"`
	Commit     string     `json:"commit"`
	Ref        string     `json:"ref"`
	// Unsaved lists the tracked files that the checkpoint lacks. They are as git has them.
	Unsaved []string `json:"unsaved"`
}

// tracked is a file as git's index has it.
type tracked struct {
	mode, id string
	sparse   bool // a sparse checkout leaves it out of the work tree
}

type exporter struct {
	*view
	Exported
	top string
	env []string
	// What core.fileMode and core.symlinks say the file system can be trusted with.
	modes, links bool
}

// Export makes an ordinary commit, in the user's repository, of a checkpoint's
// tracked files. They pass through git's filters as in `git add`. No branch,
// index or file of the user's changes.
func (h *History) Export(which string) (*Exported, error) {
	e := &exporter{top: h.store.Repository().Top, Exported: Exported{Ref: ExportRef, Unsaved: []string{}}}
	if e.top == "" {
		return nil, fmt.Errorf("%s is not in a git repository, so there is nowhere to make a commit; undo works without one", h.Root())
	}
	err := h.open(func(v *view) error {
		e.view = v
		return v.look(func() error {
			at, err := named(v.records, which)
			if err != nil {
				return err
			}
			s, err := v.stateAt(at, nil)
			if err == nil && s.tree.IsZero() {
				err = errors.New("the checkpoint holds only the targets of one call")
			}
			if err != nil {
				return err
			}
			e.Checkpoint = describe(s.record)
			return e.commit(s)
		})
	})
	return &e.Exported, err
}

func (e *exporter) git(input io.Reader, args ...string) (string, error) {
	return output(git(e.places.Host, e.top, e.env, args...), input)
}

// setting reads an option that is on by default.
func (e *exporter) setting(name string) bool {
	value, _ := e.git(nil, "config", "--bool", name) // it fails if it is not set
	return value != "false"
}

func (e *exporter) commit(s *state) error {
	e.env = nil
	head, _ := e.git(nil, "rev-parse", "--verify", "--quiet", "HEAD") // there may be no commit yet
	e.modes, e.links = e.setting("core.fileMode"), e.setting("core.symlinks")
	entries, err := e.indexEntries(s, head)
	if err != nil {
		return err
	}
	index := e.store.Folder + "/export-index"
	clean := func() { _, _ = os.Remove(index), os.Remove(index+".lock") }
	clean()
	defer clean()
	e.env = []string{"GIT_INDEX_FILE=" + index}
	for _, role := range []string{"GIT_AUTHOR_", "GIT_COMMITTER_"} {
		e.env = append(e.env, role+"NAME=safety-net", role+"EMAIL=safety-net@localhost")
	}
	if _, err := e.git(strings.NewReader(entries), "update-index", "-z", "--index-info"); err != nil {
		return err
	}
	tree, err := e.git(nil, "write-tree")
	if err != nil {
		return err
	}
	message := fmt.Sprintf("safety-net checkpoint %d (%s)", e.Checkpoint.Number, e.Checkpoint.ID)
	args := []string{"commit-tree", "--no-gpg-sign", "-m", message, tree}
	if head != "" {
		args = append(args, "-p", head)
	}
	if e.Commit, err = e.git(nil, args...); err == nil {
		_, err = e.git(nil, "update-ref", "--create-reflog", "-m", message, ExportRef, e.Commit)
	}
	return err
}

// trackedFiles are those in HEAD or in the index, so that one removed with `git rm` counts.
func (e *exporter) trackedFiles(head string) (map[string]tracked, error) {
	files := map[string]tracked{}
	add := func(modeField int, args ...string) error {
		listed, err := e.git(nil, args...)
		for line := range strings.SplitSeq(listed, "\x00") {
			about, name, _ := strings.Cut(line, "\t")
			if fields := strings.Fields(about); len(fields) >= 3 {
				files[name] = tracked{fields[modeField], fields[2], fields[0] == "S"}
			}
		}
		return err
	}
	if head != "" {
		if err := add(0, "ls-tree", "-r", "-z", head); err != nil {
			return nil, err
		}
	}
	return files, add(1, "ls-files", "-t", "--stage", "-z")
}

func (e *exporter) indexEntries(s *state, head string) (string, error) {
	const submodule = "160000"
	files, err := e.trackedFiles(head)
	if err != nil {
		return "", err
	}
	var entries strings.Builder
	e.Unsaved = e.Unsaved[:0]
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file := files[name]
		if below, inside := paths.Rel(e.Root(), paths.Child(e.top, name)); inside && file.mode != submodule {
			then, err := e.entryAt(s, below)
			switch {
			case err != nil:
			case then.Kind.Skipped():
				e.Unsaved = append(e.Unsaved, name)
			case then.Kind == object.File || then.Kind == object.Link:
				file, err = e.publish(name, file, then)
			case !file.sparse:
				continue
			}
			if err != nil {
				return "", fmt.Errorf("%s: %w", name, err)
			}
		}
		fmt.Fprintf(&entries, "%s %s\t%s\x00", file.mode, file.id, name)
	}
	return entries.String(), nil
}

func (e *exporter) publish(name string, file tracked, then object.Entry) (tracked, error) {
	filters := "--path=" + name
	switch {
	case then.Kind == object.Link:
		file.mode, filters = "120000", "--no-filters"
	case file.mode == "120000" && !e.links: // a link is checked out as a file that holds its target
		filters = "--no-filters"
	case file.mode != "120000" && !e.modes:
	case then.Mode&0o100 != 0:
		file.mode = "100755"
	default:
		file.mode = "100644"
	}
	if file.id == then.ID.String() {
		return file, nil
	}
	contents, err := e.read(then.ID)
	if err == nil && !hasSHA256(contents, file.id) {
		file.id, err = e.git(strings.NewReader(contents), "hash-object", "-w", filters, "--stdin")
	}
	return file, err
}

// hasSHA256 spares a repository of that format a git process for each unchanged file.
func hasSHA256(contents, id string) bool {
	sum := sha256.Sum256(fmt.Appendf(nil, "blob %d\x00%s", len(contents), contents))
	return hex.EncodeToString(sum[:]) == id
}

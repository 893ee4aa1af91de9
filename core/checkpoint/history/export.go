package history

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/host/paths"
	"safety-net/core/internal/git"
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
	// What core.fileMode and core.symlinks say the file system can be trusted with.
	modes, links bool
	// onDisk lists the files that have not changed since the checkpoint. One git
	// process adds them all, which matters where a filter applies to every file.
	onDisk []string
}

// Export makes an ordinary commit, in the user's repository, of a checkpoint's
// tracked files. They pass through git's filters as in `git add`. No branch,
// index or file of the user's changes.
func (h *History) Export(which string) (*Exported, error) {
	e := &exporter{top: h.store.Repository().Top, Exported: Exported{Ref: ExportRef, Unsaved: []string{}}}
	if e.top == "" {
		return nil, fmt.Errorf("%s is not in a git repository, so there is nowhere to make a commit; "+
			"undo works without one", h.Root())
	}
	err := h.openCheckpoints(toScan, func(v *view) error {
		e.view = v
		if err := e.checkWorkTree(); err != nil {
			return err
		}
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
	identity := []string{
		"GIT_AUTHOR_NAME=safety-net", "GIT_AUTHOR_EMAIL=safety-net@localhost",
		"GIT_COMMITTER_NAME=safety-net", "GIT_COMMITTER_EMAIL=safety-net@localhost",
	}
	return e.gitWith(identity, input, args...)
}

func (e *exporter) gitWith(env []string, input io.Reader, args ...string) (string, error) {
	cmd := git.Command(context.Background(), e.host, e.top, args...)
	cmd.Env, cmd.Stdin = append(cmd.Env, env...), input
	return git.Output(cmd)
}

// setting reads an option that is on by default.
func (e *exporter) setting(name string) bool {
	value, _ := e.git(nil, "config", "--bool", name) // it fails if it is not set
	return value != "false"
}

// checkWorkTree refuses a repository whose paths start elsewhere, by core.worktree.
func (e *exporter) checkWorkTree() error {
	top, err := e.git(nil, "rev-parse", "--show-toplevel")
	if err == nil && e.host.Key(e.places.Disk.Real(e.host.Path(top), true)) != e.host.Key(e.top) {
		err = fmt.Errorf("the repository in %s has its work tree in %s, so it tracks none of these files; "+
			"undo works without it", e.top, top)
	}
	return err
}

// writeTree builds a tree in an index of its own.
func (e *exporter) writeTree(entries string) (string, error) {
	index := e.store.Folder + "/export-index"
	clean := func() { _, _ = os.Remove(index), os.Remove(index+".lock") }
	clean()
	defer clean()
	run := func(input string, args ...string) (string, error) {
		return e.gitWith([]string{"GIT_INDEX_FILE=" + index}, strings.NewReader(input), args...)
	}
	if _, err := run(entries, "update-index", "-z", "--index-info"); err != nil {
		return "", err
	}
	if _, err := run(strings.Join(e.onDisk, "\x00"), "update-index", "-z", "--stdin"); err != nil {
		return "", err
	}
	return run("", "write-tree", "--missing-ok") // or a partial clone downloads all that it lacks
}

func (e *exporter) commit(s *state) error {
	head, _ := e.git(nil, "rev-parse", "--verify", "--quiet", "HEAD") // there may be no commit yet
	e.modes, e.links = e.setting("core.fileMode"), e.setting("core.symlinks")
	entries, err := e.indexEntries(s, head)
	if err != nil {
		return err
	}
	tree, err := e.writeTree(entries)
	if err != nil {
		return err
	}
	message := fmt.Sprintf("safety-net checkpoint %d (%s)", e.Checkpoint.Number, e.Checkpoint.ID)
	args := []string{"commit-tree", "--no-gpg-sign", "-m", message, tree}
	if head != "" {
		args = append(args, "-p", head)
	}
	e.Commit, err = e.git(nil, args...)
	if err == nil {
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
	e.Unsaved, e.onDisk = e.Unsaved[:0], nil
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file := files[name]
		if below, inside := paths.Rel(e.Root(), paths.Child(e.top, name)); inside && file.mode != submodule {
			then, err := e.entryAt(s, below)
			switch {
			case err != nil:
			case then.Kind.Skipped():
				e.Unsaved = append(e.Unsaved, name)
			case then.Kind == object.File && file.id != then.ID.String() && e.isOnDisk(below, then):
				e.onDisk = append(e.onDisk, name)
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

func (e *exporter) isOnDisk(name string, then object.Entry) bool {
	if e.now == nil {
		return false
	}
	now, _ := e.lookUp(e.now.ID, name) // what cannot be read is not the same
	return now.Kind == then.Kind && now.Mode == then.Mode && now.ID == then.ID
}

// publish gives git the contents that a file had at the checkpoint.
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
	if err == nil {
		file.id, err = e.git(strings.NewReader(contents), "hash-object", "-w", filters, "--stdin")
	}
	return file, err
}

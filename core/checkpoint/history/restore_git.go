package history

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"slices"
	"strconv"
	"strings"

	"safety-net/core/checkpoint/internal/gitstate"
	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/host/place"
	"safety-net/core/internal/git"
	"safety-net/core/support/safefile"
)

// gitReversal is what a revert does to git's state in one work tree.
type gitReversal struct {
	view       *view
	repository place.Repository
	moves      []gitstate.Move
	stashes    []gitstate.Stashed // all, as they are to be
	// mendsStash is set if an earlier try may have written only a part of the stash.
	mendsStash bool
	blobs      []string // merged contents that the index is to have
}

const reflogMessage = "safety-net revert"

// plain prepares git for the repository as it is.
func (g *gitReversal) plain(args ...string) *exec.Cmd {
	return git.Command(context.Background(), g.view.places.Host, g.repository.Top, args...)
}

// command also lets git read the objects that only the store still has.
func (g *gitReversal) command(args ...string) *exec.Cmd {
	var kept []string
	for _, objects := range g.view.generations {
		folder := objects.Folder + "/" + object.GitFolder + "/objects"
		if _, err := os.Stat(folder); err == nil {
			kept = append(kept, `"`+strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(folder)+`"`)
		}
	}
	cmd := g.plain(args...)
	cmd.Env = append(cmd.Env, "GIT_ALTERNATE_OBJECT_DIRECTORIES="+strings.Join(kept, string(os.PathListSeparator)))
	return cmd
}

func withInput(input string, cmd *exec.Cmd) (string, error) {
	cmd.Stdin = strings.NewReader(input)
	return git.Output(cmd)
}

// run is for a command that only reads.
func (g *gitReversal) run(input string, args ...string) (string, error) {
	return withInput(input, g.command(args...))
}

// change is for a command that writes, which must not rely on the store's objects.
func (g *gitReversal) change(input string, args ...string) error {
	_, err := withInput(input, g.plain(args...))
	return err
}

// commits lists those that lead up to tip and to none of the others.
func (g *gitReversal) commits(tip string, others []string) (map[string]bool, error) {
	input := tip + "\n"
	for _, other := range others {
		if other != "" {
			input += "^" + other + "\n"
		}
	}
	output, err := g.run(input, "rev-list", "--ignore-missing", "--stdin")
	commits := map[string]bool{}
	for id := range strings.FieldsSeq(output) {
		commits[id] = true
	}
	return commits, err
}

// prepare makes sure that git is not at work, and gives the repository back the objects
// that it needs and has deleted. It changes nothing that a user would see.
func (g *gitReversal) prepare() error {
	if len(g.moves) == 0 {
		return nil
	}
	if lock := g.repository.Git + "/index.lock"; g.has(gitstate.Index) && exists(lock) {
		return fmt.Errorf("git is at work, or has left %s behind", lock)
	}
	for _, text := range g.blobs {
		if err := g.change(text, "hash-object", "-w", "--no-filters", "--stdin"); err != nil {
			return err
		}
	}
	needed, err := g.neededObjects()
	isWhole := func() error { return g.change(needed, "rev-list", "--objects", "--quiet", "--stdin", "--not", "--all") }
	if err != nil || needed == "" || isWhole() == nil {
		return err
	}
	held, err := g.run("", "rev-parse", "--not", "--branches", "--tags", "--remotes")
	if err != nil {
		return err
	}
	pack, unpack := g.command("pack-objects", "--quiet", "--revs", "--stdout"), g.plain("unpack-objects", "-q")
	pack.Stdin = strings.NewReader(needed + held)
	unpack.Stdin, err = pack.StdoutPipe()
	if err == nil {
		err = pack.Start()
	}
	if err != nil {
		return err
	}
	_, err = git.Output(unpack)
	if err != nil {
		_ = pack.Process.Kill() // Nobody reads what it writes any more.
	}
	if errors.Join(err, pack.Wait(), isWhole()) != nil {
		return errors.New("git has deleted commits that are needed, and the store has no copy of them")
	}
	return nil
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

func (g *gitReversal) has(kind gitstate.Kind) bool {
	return slices.ContainsFunc(g.moves, func(m gitstate.Move) bool { return m.Kind == kind })
}

// neededObjects lists the ids that git's state is to refer to, one on each line.
func (g *gitReversal) neededObjects() (string, error) {
	const submodule = "160000"
	var ids strings.Builder
	add := func(text string) {
		for _, field := range strings.Fields(text) {
			if git.IsID(field) {
				ids.WriteString(field + "\n")
			}
		}
	}
	for _, m := range g.moves {
		switch {
		case m.After == "":
		case m.Kind == gitstate.Stash:
			add(m.Name)
		case m.Kind == gitstate.Index:
			if !strings.Contains(m.After, submodule+" ") && !isIntended(m.After) {
				add(m.After)
			}
		case m.Kind == gitstate.Operation:
			for _, file := range object.Entries(m.After) {
				text, err := g.view.read(file.ID)
				if err != nil {
					return "", err
				}
				add(commitsIn(file.Name, text))
			}
		default:
			add(m.After)
		}
	}
	return ids.String(), nil
}

// commitsIn is the text of one of an operation's files if that names commits which it needs.
func commitsIn(name, text string) string {
	for _, suffix := range [...]string{"_HEAD", "AUTOSTASH", "/orig-head", "/onto", "/autostash", "/head"} {
		if strings.HasSuffix(name, suffix) {
			return text
		}
	}
	return ""
}

func isIntended(value string) bool {
	return strings.HasSuffix(value, " "+strconv.Itoa(gitstate.Intended)+"\n")
}

// apply changes git's state. Each part is changed in one stroke or can be written again,
// so that a second try finishes what a kill has interrupted.
func (g *gitReversal) apply() error {
	for _, write := range [...]func() error{g.writeIndex, g.writeRefs, g.writeStashes, g.writeOperation} {
		if err := write(); err != nil {
			return err
		}
	}
	return nil
}

func (g *gitReversal) writeIndex() error {
	const sparseFolder = "040000"
	var removals, entries, intended strings.Builder
	for _, m := range g.moves {
		if m.Kind != gitstate.Index || strings.HasPrefix(m.Before, sparseFolder) || strings.HasPrefix(m.After, sparseFolder) {
			continue
		}
		if m.Before != "" {
			fmt.Fprintf(&removals, "0 %s\t%s\x00", strings.Fields(m.Before)[1], m.Name)
		}
		if isIntended(m.After) {
			if exists(g.view.path(m.Name)) {
				intended.WriteString(m.Name + "\x00")
			}
			continue
		}
		for line := range strings.Lines(m.After) {
			fmt.Fprintf(&entries, "%s\t%s\x00", strings.TrimSpace(line), m.Name)
		}
	}
	if !g.has(gitstate.Index) {
		return nil
	}
	err := g.change(removals.String()+entries.String(), "update-index", "-z", "--index-info")
	if err == nil && intended.Len() > 0 {
		err = g.change(intended.String(), "--literal-pathspecs", "add", "--intent-to-add", "--force",
			"--pathspec-from-file=-", "--pathspec-file-nul")
	}
	// Until git has looked at the files again, some of its commands take them for changed.
	_ = g.change("", "update-index", "-q", "--unmerged", "--ignore-missing", "--refresh")
	return err
}

// writeRefs moves each ref only if it is still where it was seen. HEAD moves after the
// branch that it goes to is there, and before the one that it leaves is deleted.
func (g *gitReversal) writeRefs() error {
	var updates, deletions, head string
	for _, m := range g.moves {
		switch {
		case m.Kind == gitstate.Head:
			head = m.After
		case m.Kind != gitstate.Ref:
		case m.After == "":
			deletions += fmt.Sprintf("delete %s %s\n", m.Name, m.Before)
		case m.Before == "":
			updates += fmt.Sprintf("create %s %s\n", m.Name, m.After)
		default:
			updates += fmt.Sprintf("update %s %s %s\n", m.Name, m.After, m.Before)
		}
	}
	transact := func(commands string) error {
		if commands == "" {
			return nil
		}
		return g.change(commands, "update-ref", "-m", reflogMessage, "--stdin")
	}
	err := transact(updates)
	if err != nil && deletions != "" { // A branch a/b is in the way of a branch a.
		err, deletions = errors.Join(transact(deletions), transact(updates)), ""
	}
	switch {
	case err != nil || head == "":
	case git.IsID(head):
		err = g.change("", "update-ref", "-m", reflogMessage, "--no-deref", "HEAD", head)
	default:
		err = g.change("", "symbolic-ref", "-m", reflogMessage, "HEAD", head)
	}
	if err != nil {
		return err
	}
	return transact(deletions)
}

// writeStashes writes git's own files, since no command puts a stash back in its place.
func (g *gitReversal) writeStashes() error {
	if !g.has(gitstate.Stash) && !g.mendsStash {
		return nil
	}
	if len(g.stashes) == 0 {
		return g.change("", "update-ref", "-d", "refs/stash")
	}
	var log strings.Builder
	last := strings.Repeat("0", len(g.stashes[0].ID))
	for _, stash := range g.stashes {
		fmt.Fprintf(&log, "%s %s %s\n", last, stash.ID, stash.Rest)
		last = stash.ID
	}
	if err := safefile.Write(g.repository.Common+"/"+gitstate.StashLog, []byte(log.String()), 0o644); err != nil {
		return err
	}
	return safefile.Write(g.repository.Common+"/refs/stash", []byte(last+"\n"), 0o644)
}

func (g *gitReversal) writeOperation() error {
	at := slices.IndexFunc(g.moves, func(m gitstate.Move) bool { return m.Kind == gitstate.Operation })
	if at < 0 {
		return nil
	}
	var err error
	// The files that show an operation go last, so that a second try still sees it.
	for _, name := range slices.Backward(append(gitstate.OperationFiles[:], "AUTO_MERGE")) {
		err = errors.Join(err, os.RemoveAll(g.repository.Git+"/"+name))
	}
	for _, file := range object.Entries(g.moves[at].After) {
		name := g.repository.Git + "/" + file.Name
		text, readErr := g.view.read(file.ID)
		err = errors.Join(err, readErr, os.MkdirAll(path.Dir(name), 0o777), os.WriteFile(name, []byte(text), 0o644))
	}
	return err
}

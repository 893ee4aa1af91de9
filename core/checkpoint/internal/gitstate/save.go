// Package gitstate saves and compares git's own state in a work tree: HEAD, branches
// and tags, the stash, the index, and a merge or rebase in progress.
//
// It reads git's files and starts no process. A state is stored as a listing with one
// object for each part, so two states share the parts that have not changed.
package gitstate

import (
	"errors"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/checkpoint/internal/scan"
	"safety-net/core/host"
	"safety-net/core/host/place"
	"safety-net/core/internal/git"
)

// The parts of a state.
const (
	headPart      = "HEAD"
	loosePart     = "refs"
	packedPart    = "packed-refs"
	stashPart     = "stash"
	indexPart     = "index"
	elsewherePart = "elsewhere" // the HEAD of each other work tree
	operationPart = "operation"
)

// StashLog is the file below the common git folder that lists the stashes.
const StashLog = "logs/refs/stash"

// OperationFiles are the files and folders in which git keeps a merge, rebase,
// cherry-pick or revert that has stopped halfway. Only the first operationMarks of them
// show that there is one, since git leaves some of the others behind.
var OperationFiles = [...]string{
	"MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply", "sequencer",
	"MERGE_MSG", "MERGE_MODE", "MERGE_AUTOSTASH", "REBASE_HEAD",
}

const (
	operationMarks = 6
	largestFile    = 64 << 20
)

// Last is what [Save] remembers from one call to the next. It is stored as it is declared.
type Last struct {
	Stamp, IndexStamp uint64
	State, Index      object.ID
	// Kept is when the repository's objects were last linked, in nanoseconds since 1970.
	Kept int64
}

// CanSave reports whether a repository keeps its state in forms that can be read here.
func CanSave(h *host.Host, r place.Repository) bool {
	_, readable := git.ReadEntries(h, r.Git, hashSize(h, r))
	return readable && hasRefFiles(r)
}

func hasRefFiles(r place.Repository) bool { return !exists(r.Common + "/reftable") }

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

func hashSize(h *host.Host, r place.Repository) int {
	return git.HashSize(git.ReadConfig(h, r.Git, r.Common))
}

// Save stores the present state and returns its id, which is zero where refs are kept
// in reftables. While nothing has changed it costs a stat of a few folders.
func Save(h *host.Host, r place.Repository, objects *object.Store, last *Last) (object.ID, error) {
	started := time.Now()
	// Where no ref lies in a subfolder, there is no need to list thousands of tags to learn that.
	if stamp := stampOf(r, git.TopRefFolders(), started); stamp != 0 && stamp == last.Stamp {
		return last.State, nil
	}
	refFolders := git.RefFolders(h, r.Common)
	stamp := stampOf(r, refFolders, started)
	if stamp != 0 && stamp == last.Stamp {
		return last.State, nil
	}
	if !hasRefFiles(r) {
		return object.ID{}, nil
	}
	s := saver{host: h, objects: objects}
	indexStamp, index := scan.Stamp(started, r.Git+"/index"), last.Index
	if indexStamp == 0 || indexStamp != last.IndexStamp {
		index = s.index(r)
	}
	listing := object.Entry{Name: indexPart, ID: index}.Append(nil)
	listing = s.add(listing, headPart, s.read(r.Git+"/HEAD"))
	listing = s.add(listing, loosePart, git.LooseRefs(h, r.Common, refFolders))
	listing = s.add(listing, packedPart, s.read(r.Common+"/packed-refs"))
	listing = s.add(listing, stashPart, s.read(r.Common+"/"+StashLog))
	listing = s.add(listing, elsewherePart, s.otherHeads(r))
	listing = s.add(listing, operationPart, s.operation(r))
	id := s.put(listing)
	if s.err != nil {
		return object.ID{}, s.err
	}
	kept := last.Kept
	if id != last.State {
		objects.Keep(r.Common+"/objects", time.Unix(0, kept))
		kept = started.UnixNano()
	}
	if err := objects.Flush(); err != nil {
		return object.ID{}, err
	}
	*last = Last{Stamp: stamp, IndexStamp: indexStamp, State: id, Index: index, Kept: kept}
	return id, nil
}

// stampOf changes with any part of the state, given all the folders that hold refs.
func stampOf(r place.Repository, refFolders []string, now time.Time) uint64 {
	watched := []string{r.Git, r.Git + "/index", r.Git + "/rebase-merge", r.Common, r.Common + "/" + StashLog}
	for _, folder := range refFolders {
		watched = append(watched, r.Common+"/"+folder)
	}
	return scan.Stamp(now, watched...)
}

// saver keeps the first error of the store.
type saver struct {
	host    *host.Host
	objects *object.Store
	err     error
}

func (s *saver) read(name string) []byte {
	data, _ := s.host.FS.ReadFile(name, largestFile) // Most parts need not exist.
	return data
}

func (s *saver) put(data []byte) object.ID {
	id, err := s.objects.Put(data)
	s.err = errors.Join(s.err, err)
	return id
}

func (s *saver) add(listing []byte, name string, data []byte) []byte {
	if len(data) == 0 {
		return listing
	}
	return object.Entry{Name: name, Kind: object.File, ID: s.put(data)}.Append(listing)
}

// index stores the entries without their times, so that a mere refresh changes nothing.
// They are cut into runs at places that depend on their names alone. Staging a file
// then stores one run again, however many files there are.
func (s *saver) index(r place.Repository) object.ID {
	const entriesPerRun = 128
	entries, readable := git.ReadEntries(s.host, r.Git, hashSize(s.host, r))
	if !readable {
		return object.ID{}
	}
	var runs, run []byte
	for i, e := range entries {
		run = appendEntry(run, e)
		if i == len(entries)-1 || crc32.ChecksumIEEE([]byte(e.Name))%entriesPerRun == 0 {
			runs, run = s.add(runs, "", run), run[:0]
		}
	}
	return s.put(runs)
}

func (s *saver) otherHeads(r place.Repository) (heads []byte) {
	folders := []string{r.Common}
	linked, _ := s.host.FS.ReadDir(r.Common + "/worktrees")
	for _, entry := range linked {
		folders = append(folders, r.Common+"/worktrees/"+entry.Name())
	}
	for _, folder := range folders {
		if folder != r.Git {
			heads = append(heads, s.read(folder+"/HEAD")...)
		}
	}
	return heads
}

func (s *saver) operation(r place.Repository) (listing []byte) {
	isThere := func(name string) bool { return exists(r.Git + "/" + name) }
	if !slices.ContainsFunc(OperationFiles[:operationMarks], isThere) {
		return nil
	}
	visit := func(at string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			name := strings.TrimPrefix(filepath.ToSlash(at), r.Git+"/")
			listing = object.Entry{Name: name, Kind: object.File, Mode: 0o644, ID: s.put(s.read(at))}.Append(listing)
		}
		return nil
	}
	for _, name := range OperationFiles {
		_ = filepath.WalkDir(r.Git+"/"+name, visit) // The visitor never fails.
	}
	return listing
}

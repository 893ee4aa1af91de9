// Package checkpoint saves what a call may change, before it runs, and what it has left
// afterwards. Package history reads that back.
//
//	saved := checkpoint.Before(places, limits, change)         // before the call
//	losses, err := checkpoint.After(places, limits, c, failed) // after it
//
// # Roots and stores
//
// A root is a folder with a history of its own: usually a git work tree, and otherwise
// a project without one, a folder that the user has added, or home for single files.
// Each root has a store under the guard's own folder, so the user's repository is only
// ever read. One process at a time uses a store, in a [Session].
//
// A store keeps objects (package object): the contents of files, and listings that
// give the names in a folder with the ids of their objects. So one id stands for a whole
// tree, and two states share all that has not changed. A ledger has a [Line] for each
// call, with the id of the state that the call found, and one for each result and prompt.
// The hook only writes down what it sees. Who changed what is worked out by the reader.
//
// # Scans and targets
//
// A checkpoint has up to two parts. The scan (package scan) is of the whole root. It
// leaves out only what a tool can make again, and saves the rest as far as time and room
// allow. Of each file that it cannot save it keeps the size and time, so that a loss is
// seen. The targets (package target) are the files that the call is known to change.
// They are saved even where the scan has left them out, and if they cannot be, the judge
// has already asked the user.
//
// # Staying small
//
// Nothing is ever taken out of the file that holds the objects. Instead a store has two
// generations, each complete in itself, and drops the older when it starts a new one.
// Large files that keep changing are held apart, so that their old versions can go
// first. docs/store.md has the details and the format.
package checkpoint

import (
	"os"
	"path"
	"strings"
	"time"

	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/checkpoint/target"
	"safety-net/core/host/place"
	"safety-net/core/policy"
)

// Format is the version of all that a store holds. Version 2 only adds to version 1,
// so a store is upgraded by moving it, when it is first opened.
const Format = 2

// The names in a store's folder.
const (
	formatFolder  = "v2"
	olderFolder   = "v1"
	stateFile     = "state"
	rootFile      = "root"
	problemFile   = "problem"
	finishingFile = "finishing"
	waitingFile   = "waiting"
	current       = "current"
	previous      = "previous"

	ledgerFile = "ledger.jsonl"
	cacheFile  = "cache"
)

// Store is the checkpoints of one root.
type Store struct {
	Root string
	// Folder is empty when there is no home to keep checkpoints in.
	Folder string

	places *place.Map
	limits policy.Checkpoints
}

// OfProject is the store of the work tree that the project lies in.
func OfProject(places *place.Map, limits policy.Checkpoints) *Store {
	return For(places, target.ProjectRoot(places), limits)
}

// For is the store of a root. It changes no file.
func For(places *place.Map, root string, limits policy.Checkpoints) *Store {
	s := &Store{Root: root, places: places, limits: limits}
	if all := AllStores(places); all != "" {
		label := strings.Map(func(r rune) rune {
			if r|0x20 >= 'a' && r|0x20 <= 'z' || r >= '0' && r <= '9' {
				return r
			}
			return '-'
		}, places.Host.StoredKey(path.Base(root)))
		name := label[:min(len(label), 32)] + "-" + object.Sum([]byte(places.Host.StoredKey(root))).String()[:16]
		s.Folder = all + "/" + name
		if old := path.Dir(all) + "/" + olderFolder + "/" + name; !exists(s.Folder) && exists(old) {
			s.Folder = old
		}
	}
	return s
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

// upgrade moves a store of version 1 out of reach of the programs that know only that.
func (s *Store) upgrade() error {
	all := AllStores(s.places)
	if path.Dir(s.Folder) == all {
		return nil
	}
	moved := all + "/" + path.Base(s.Folder)
	err := os.MkdirAll(all, 0o700)
	if err == nil {
		err = os.Rename(s.Folder, moved)
	}
	if err != nil && !exists(moved) { // Otherwise another process was quicker.
		return err
	}
	s.Folder = moved
	return nil
}

// LastUsed is when the newest checkpoint was taken. It is zero if there is none.
func (s *Store) LastUsed() time.Time {
	for _, generation := range [...]string{current, previous} {
		if info, err := os.Lstat(s.Folder + "/" + generation + "/" + ledgerFile); err == nil && s.Folder != "" {
			return info.ModTime()
		}
	}
	return time.Time{}
}

// AllStores is the folder that holds every store, or "".
func AllStores(places *place.Map) string {
	if folder := place.CheckpointFolder(places.Host); folder != "" {
		return folder + "/" + formatFolder
	}
	return ""
}

// Repository is the one that the root lies in. Home has none, even if it is one.
func (s *Store) Repository() place.Repository {
	if s.Root == s.places.Home {
		return place.Repository{}
	}
	return s.places.RepositoryOf(s.Root)
}

// Detached stands for the branch of a work tree that is on none.
const Detached = "(detached HEAD)"

// Branch is what is checked out. It is empty without a repository.
func (s *Store) Branch() string {
	repository := s.Repository()
	if branch := repository.Branch(s.places.Host, s.places.Disk); branch != "" || repository.Top == "" {
		return branch
	}
	return Detached
}

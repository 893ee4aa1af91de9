// Package checkpoint saves a project before a call changes it. Package history
// reads the checkpoints back.
//
//	notice := checkpoint.Before(&decision)
//
// Each work tree has a store of its own outside it, so the user's repository is
// only ever read. A checkpoint is a scan of the whole tree, the call's known
// targets, or both. A store has two generations, each complete in itself, and
// stays bounded by dropping the older one. docs/checkpoints.md has the format.
package checkpoint

import (
	"path"
	"strings"

	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/host/place"
	"safety-net/core/policy"
)

// Format is the version of all that a store holds.
const Format = 1

// The names in a store's folder.
const (
	formatFolder = "v1"
	stateFile    = "state"
	rootFile     = "root"
	problemFile  = "problem"
	current      = "current"
	previous     = "previous"

	ledgerFile = "ledger.jsonl"
	cacheFile  = "cache"
)

// Store is the checkpoints of one work tree.
type Store struct {
	Root string
	// Folder is empty when there is no home to keep checkpoints in.
	Folder string

	places *place.Map
	limits policy.Checkpoints
}

// For is the store of a project, of another work tree, or of the home folder. It
// touches no file.
func For(places *place.Map, root string, limits policy.Checkpoints) *Store {
	s := &Store{Root: root, places: places, limits: limits}
	if all := AllStores(places); all != "" {
		label := strings.Map(func(r rune) rune {
			if r|0x20 >= 'a' && r|0x20 <= 'z' || r >= '0' && r <= '9' {
				return r
			}
			return '-'
		}, places.Host.Key(path.Base(root)))
		s.Folder = all + "/" + label[:min(len(label), 32)] + "-" + object.Sum([]byte(places.Host.Key(root))).String()[:16]
	}
	return s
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

package checkpoint

import (
	"errors"
	"io/fs"
	"os"

	"safety-net/core/checkpoint/internal/gitstate"
	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/checkpoint/target"
)

// Promise is what the judge has been told that the checkpoint of a work tree will hold.
type Promise struct {
	Targets []target.Target
	// GitState, unless empty, is the top of the work tree whose git state it will hold.
	GitState string
}

// Promise reports whether the next checkpoint can hold some files, and git's state if
// that is asked for. It changes nothing. [Before] keeps the promises that it is given.
func (s *Store) Promise(files []string, withGitState bool) (promise Promise, ok bool) {
	if !s.limits.Enabled || s.Folder == "" || s.isInsideStores() || !s.isUsable() {
		return promise, false
	}
	if withGitState {
		promise.GitState = s.Root
		if !gitstate.CanSave(s.places.Host, s.Repository()) {
			return promise, false
		}
	}
	budget := target.NewBudget(s.places, s.limits)
	for _, file := range files {
		t := target.Target{Root: s.Root, Path: file, Risk: target.Certain}
		info, err := s.places.Host.FS.Lstat(file)
		fits := errors.Is(err, fs.ErrNotExist) || err == nil && isCopyable(file, info) && budget.Admit(&t, info) == 0
		if !fits {
			return promise, false
		}
		promise.Targets = append(promise.Targets, t)
	}
	return promise, true
}

// isCopyable leaves out folders, such as a changed submodule, and what cannot be read.
func isCopyable(name string, info fs.FileInfo) bool {
	if !info.Mode().IsRegular() {
		return info.Mode()&fs.ModeSymlink != 0
	}
	file, err := object.Open(name, os.O_RDONLY)
	return err == nil && file.Close() == nil
}

// isUsable reports whether nothing speaks against the next checkpoint: the last one did
// not fail, the store can be written, and the disk has room.
func (s *Store) isUsable() bool {
	if p := s.problem(); p != nil && p.Text != tooLarge && p.Text != unfinished && p.Text != wasKilled {
		return false
	}
	for _, name := range [...]string{stateFile, current + "/" + object.DataFile, current + "/" + ledgerFile} {
		file, err := object.Open(s.Folder+"/"+name, os.O_RDWR)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return false
		}
		file.Close()
	}
	return canWriteIn(object.Existing(s.Folder)) && object.SpaceAt(s.Folder).ForScan() > 0
}

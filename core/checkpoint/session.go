package checkpoint

import (
	"errors"
	"io/fs"
	"os"
	"sync"
	"time"

	"safety-net/core/checkpoint/internal/gitstate"
	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/checkpoint/internal/scan"
	"safety-net/core/checkpoint/target"
)

// Session is the sole use of a store, from [Store.Open] to [Session.Close].
type Session struct {
	*Store
	// Recovered says what was wrong with the store when it was opened, if anything.
	Recovered string

	lock    *lock
	state   state
	objects *object.Store
	older   *object.Store
	space   func() object.Space
	tree    *scan.Tree // the last scan
	torn    bool       // the ledger may end in part of a line
	failed  bool
	began   time.Time // see [Request.Began]
	taken   int64     // the number of the checkpoint that it has made for a call
}

var errNoHome = errors.New("there is no home folder to keep checkpoints in")

// Open locks the store, creating it if need be, and recovers from a kill or from damage.
// If the last call's result is still owed, it enters that first.
func (s *Store) Open(patience time.Duration) (*Session, error) {
	session, err := s.open(patience)
	if err == nil {
		session.settle(nil)
	}
	return session, err
}

func (s *Store) open(patience time.Duration) (*Session, error) {
	if s.Folder == "" {
		return nil, errNoHome
	}
	if err := s.upgrade(); err != nil {
		return nil, err
	}
	held, err := acquire(s.Folder, patience)
	if err != nil {
		return nil, err
	}
	session := &Session{Store: s, lock: held}
	session.space = sync.OnceValue(func() object.Space { return object.SpaceAt(s.Folder) })
	session.openObjects()
	if err := session.recover(); err != nil {
		session.release()
		return nil, err
	}
	return session, nil
}

// OpenToRead opens the store without locking or changing it, which also works where it
// is read-only. What a scan would save is held in memory, and nothing can be entered.
func (s *Store) OpenToRead() *Session {
	session := &Session{Store: s}
	session.space = sync.OnceValue(func() object.Space { return object.SpaceAt(s.Folder) })
	session.older = &object.Store{Folder: s.Folder + "/" + previous, ReadOnly: true}
	session.objects = &object.Store{Folder: s.Folder + "/" + current, ReadOnly: true}
	session.objects.CanClone = func() bool { return false }
	session.state = s.peekState()
	return session
}

// IsReadOnly reports whether the session comes from [Store.OpenToRead].
func (s *Session) IsReadOnly() bool { return s.lock == nil }

func (s *Session) openObjects() {
	s.older = &object.Store{Folder: s.Folder + "/" + previous}
	s.objects = &object.Store{
		Folder: s.Folder + "/" + current, ShelfLimit: s.limits.MaxProject / 4, CloneLimit: target.CloneLimit(s.limits),
		CanClone: sync.OnceValue(func() bool { return object.CanClone(s.Root, s.Folder) }),
	}
}

// CanSave reports whether a file of this size is within the limit for one file.
func (s *Session) CanSave(size int64) bool {
	return size <= s.limits.MaxFile || size <= s.objects.CloneLimit && s.objects.CanClone()
}

func (s *Session) file(name string) string { return s.Folder + "/" + current + "/" + name }

func (s *Session) recover() error {
	var intact bool
	s.state, intact = readState(s.lock.File)
	s.Recovered = s.trouble(s.state, intact)
	isNew := s.state.Born == 0
	s.torn = s.Recovered != "" || s.state.Phase == failed
	if s.torn || isNew {
		if err := s.mend(); err != nil {
			return err
		}
	}
	if isNew {
		s.state.Format, s.state.Born = Format, time.Now().Unix()
	}
	if s.state.Format < Format { // Its scans left out what today's take.
		s.state.Format, s.state.Filled, s.state.Entries = Format, false, 0
	}
	s.state.Phase = running
	return s.writeState()
}

// mend makes a generation fit for use, whatever state it is in.
func (s *Session) mend() error {
	removeUnless(s.objects.Folder, fs.FileMode.IsDir)
	for _, name := range [...]string{object.DataFile, object.IndexFile, ledgerFile, cacheFile} {
		removeUnless(s.file(name), fs.FileMode.IsRegular)
	}
	err := errors.Join(os.MkdirAll(s.objects.Folder, 0o700), object.WriteFile(s.Folder+"/"+rootFile, s.Root))
	if err != nil {
		return err
	}
	lines, err := s.Lines()
	s.state.LastDigest = object.ID{}
	for i := range lines {
		s.state.Last, s.state.Prompts = max(s.state.Last, lines[i].Number), max(s.state.Prompts, lines[i].Prompt)
	}
	if err != nil || s.Recovered == "" {
		return err
	}
	if s.Recovered == wasDamaged { // This comes first, so that a kill cannot leave a cache of what is unlisted.
		if err := s.forgetScan(); err != nil {
			return err
		}
	}
	// What looks like a kill may have been a power cut, which can leave zeros anywhere.
	damaged, err := s.objects.Repair(nil)
	if err != nil || damaged == 0 {
		return err
	}
	return s.forgetScan()
}

func (s *Session) forgetScan() error {
	s.state.Entries = 0 // so that an edit scans too
	s.state.Git = gitstate.Last{}
	if err := os.Remove(s.file(cacheFile)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func removeUnless(name string, isRightKind func(fs.FileMode) bool) {
	if info, err := os.Lstat(name); err == nil && !isRightKind(info.Mode()) {
		_ = os.RemoveAll(name) // if it stays, using it fails with the better message
	}
}

// Repair unlists the damaged objects of the current generation, so that the next
// scan saves them again. See [object.Store.Repair].
func (s *Session) Repair(intact func(object.ID) bool) (damaged int, err error) {
	if err := s.forgetScan(); err != nil {
		return 0, err
	}
	return s.objects.Repair(intact)
}

// Generations are the stores of objects, the newest first.
func (s *Session) Generations() []*object.Store {
	if _, err := os.Stat(s.older.Folder); err != nil {
		return []*object.Store{s.objects}
	}
	return []*object.Store{s.objects, s.older}
}

// Close unlocks the store.
func (s *Session) Close() error {
	defer s.release()
	if s.IsReadOnly() {
		return nil
	}
	s.objects.Close() // on Windows, only then are its times final
	s.state.Phase, s.state.Mark, s.state.Tail = finished, s.mark(), object.Tail(s.objects.Folder)
	if s.failed || s.torn {
		s.state.Phase = failed
	}
	return s.writeState()
}

func (s *Session) release() {
	s.objects.Close()
	s.older.Close()
	s.tree.Close()
	if s.lock != nil {
		s.lock.release()
	}
}

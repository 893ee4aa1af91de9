package checkpoint

import (
	"errors"
	"time"
)

// TakeAfter takes a checkpoint for a call that has been waiting since it arrived.
func TakeAfter(s *Store, arrived time.Time) (trouble string, err error) {
	session, err := s.Open(Patience)
	if err != nil {
		return "", err
	}
	trouble, err = session.take(Request{Scan: true}, arrived)
	return trouble, errors.Join(err, session.Close())
}

// Age makes the current generation older.
func Age(s *Store, by time.Duration) error {
	return amend(s, func(found *state) {
		found.Born, found.Tidied = found.Born-int64(by.Seconds()), found.Tidied-int64(by.Seconds())
	})
}

// PretendLarge makes edits save only their targets, until the next scan.
func PretendLarge(s *Store) error {
	return amend(s, func(found *state) { found.Entries = smallTree + 1 })
}

func amend(s *Store, change func(*state)) error {
	session, err := s.Open(Patience)
	if err != nil {
		return err
	}
	change(&session.state)
	return session.Close()
}

// StateIsReadable reports whether the state file is in today's format.
func StateIsReadable(s *Store) bool {
	held, err := acquire(s.Folder, Patience)
	if err != nil {
		return false
	}
	defer held.release()
	found, intact := readState(held.File)
	return intact && found.Filled && found.Last > 0
}

// ScanStarted is when the last scan that looked at the disk began.
func ScanStarted(s *Store) (started int64, err error) {
	err = amend(s, func(found *state) { started = found.ScanStarted })
	return started, err
}

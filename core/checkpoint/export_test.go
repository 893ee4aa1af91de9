package checkpoint

import (
	"errors"
	"time"

	"safety-net/core/agent/call"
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

// Postpone ends a call as the hook does in a large project, but starts no process.
func Postpone(s *Store, c *call.Call) (postponed bool, err error) {
	begun, found := s.awaitedLine(callOf(s.places, c))
	if !found || begun.Reach == OnlyClaims {
		return false, nil
	}
	session, err := s.Open(Patience)
	if err != nil {
		return false, err
	}
	postponed = session.postpone(begun, false, time.Now())
	return postponed, session.Close()
}

// LastScanWasFull reports whether the last scan compared every folder.
func LastScanWasFull(s *Store) bool {
	found := s.peekState()
	return found.FullScan == found.ScanStarted
}

// AgeFullScan makes the last full scan older.
func AgeFullScan(s *Store, by time.Duration) error {
	return amend(s, func(found *state) { found.FullScan -= int64(by) })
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

// PretendEntries sets the size of the project, until the next scan.
func PretendEntries(s *Store, entries int64) error {
	return amend(s, func(found *state) { found.Entries = entries })
}

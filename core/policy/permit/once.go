package permit

import (
	"os"
	"time"
)

// Spending a single-use permit.
//
// Spending renames the permit's file, so of two racing calls only one passes. But a
// single call can reach the guard more than once, when an agent runs a project's or a
// plugin's hook beside the user's own. The renamed file therefore lets the same call through
// for a moment, once for each hook entry. An entry that sees the same call id a second
// time is seeing a second call, from an agent that reuses its ids.

// redelivery is how long after its use the same call may reach another hook entry.
const redelivery = 30 * time.Second

// Delivery is one arrival of a call at the guard.
type Delivery struct {
	CallID string
	// Entry tells this hook entry from any other that the agent runs.
	Entry string
}

func (s Store) spentPath(fingerprint string, by Delivery) string {
	return s.path(fingerprint + "-" + Fingerprint(by.CallID))
}

// JustSpent is the permit that a call with this id has spent a moment ago, or nil.
func (s Store) JustSpent(fingerprint string, by Delivery, now time.Time) *Permit {
	if by.CallID == "" || s.UserFolder == "" {
		return nil
	}
	path := s.spentPath(fingerprint, by)
	if info, err := s.Host.FS.Lstat(path); err != nil || now.Sub(info.ModTime()) > redelivery {
		return nil
	}
	return s.read(path, now)
}

// Spend uses a permit, and reports whether it was still there to be used.
func (s Store) Spend(p *Permit, by Delivery, now time.Time) bool {
	if !p.Once {
		return true
	}
	path, spent := s.path(p.Fingerprint), s.spentPath(p.Fingerprint, by)
	_ = os.Chtimes(path, now, now) // If it is gone, the rename says so.
	isFirst := os.Rename(path, spent) == nil
	if !isFirst && s.JustSpent(p.Fingerprint, by, now) == nil {
		return false
	}
	// The mark is not a permit, so the next grant clears it away.
	mark := s.path(Fingerprint(p.Fingerprint, p.Expires.String(), by.CallID, by.Entry))
	file, err := os.OpenFile(mark, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return isFirst
	}
	return file.Close() == nil
}

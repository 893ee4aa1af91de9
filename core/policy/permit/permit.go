// Package permit keeps the exceptions that a person has made for refused calls.
//
// A permit is one file in the user's folder, named by the call's fingerprint.
// Using a single-use permit renames it, so only one of two racing calls passes.
package permit

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"safety-net/core/host"
	"safety-net/core/support/safefile"
)

const (
	format = 1
	// OnceLifetime is how long a single-use permit waits to be used.
	OnceLifetime = 24 * time.Hour
	// MaxLifetime is the longest that any other may last.
	MaxLifetime = 7 * 24 * time.Hour
	// redelivery is how long after its use the same call may reach a second hook.
	redelivery = 30 * time.Second
)

// Permit lets one call through.
type Permit struct {
	Format      int       `json:"version"`
	Fingerprint string    `json:"fingerprint"`
	LogID       string    `json:"id"`
	Once        bool      `json:"once"`
	Expires     time.Time `json:"expires"`
}

// Fingerprint identifies a call by its parts.
func Fingerprint(parts ...string) string {
	sum := sha256.New()
	for _, part := range parts {
		digest := sha256.Sum256([]byte(part))
		sum.Write(digest[:])
	}
	return hex.EncodeToString(sum.Sum(nil)[:16])
}

// Store is the permits of one user.
type Store struct {
	Host       *host.Host
	UserFolder string
}

func (s Store) folder() string { return s.UserFolder + "/permits" }

func (s Store) path(fingerprint string) string { return s.folder() + "/" + fingerprint + ".json" }

func (s Store) usedPath(fingerprint, callID string) string {
	return s.path(fingerprint + "-" + Fingerprint(callID))
}

func (s Store) read(path string, now time.Time) *Permit {
	var p Permit
	data, err := s.Host.FS.ReadFile(path, 4096)
	if err != nil || json.Unmarshal(data, &p) != nil || p.Format != format || !now.Before(p.Expires) {
		return nil
	}
	return &p
}

// Find is the permit in force for a call, or nil.
func (s Store) Find(fingerprint, callID string, now time.Time) *Permit {
	if s.UserFolder == "" {
		return nil
	}
	if p := s.read(s.path(fingerprint), now); p != nil || callID == "" {
		return p
	}
	return s.justUsed(fingerprint, callID, now)
}

func (s Store) justUsed(fingerprint, callID string, now time.Time) *Permit {
	path := s.usedPath(fingerprint, callID)
	if info, err := s.Host.FS.Lstat(path); err != nil || callID == "" || now.Sub(info.ModTime()) > redelivery {
		return nil
	}
	return s.read(path, now)
}

// Use spends a permit, and reports whether it was still there to be spent.
func (s Store) Use(p *Permit, callID string, now time.Time) bool {
	if !p.Once {
		return true
	}
	path := s.path(p.Fingerprint)
	_ = os.Chtimes(path, now, now) // if it is gone, so says the rename
	return os.Rename(path, s.usedPath(p.Fingerprint, callID)) == nil || s.justUsed(p.Fingerprint, callID, now) != nil
}

// Grant stores a permit: for a while, or for one use if that is zero. It also
// clears away those that have expired.
func (s Store) Grant(fingerprint, logID string, lasting time.Duration, now time.Time) (Permit, error) {
	p := Permit{format, fingerprint, logID, lasting == 0, now.Add(lasting)}
	if p.Once {
		p.Expires = now.Add(OnceLifetime)
	}
	if _, err := hex.DecodeString(fingerprint); err != nil || fingerprint == "" || s.UserFolder == "" {
		return p, errors.New("a permit needs a home folder and the fingerprint of a refused call")
	}
	entries, _ := os.ReadDir(s.folder()) // none yet
	for _, entry := range entries {
		if path := filepath.Join(s.folder(), entry.Name()); strings.HasSuffix(path, ".json") && s.read(path, now) == nil {
			_ = os.Remove(path) // it has no effect either way
		}
	}
	data, err := json.Marshal(p)
	if err != nil {
		return p, err
	}
	return p, safefile.Write(s.path(fingerprint), append(data, '\n'), 0o600)
}

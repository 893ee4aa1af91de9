// Package permit keeps the exceptions that a person has made for refused calls.
//
// A permit is one file in the user's folder, named by the fingerprint of the call
// that it was granted for. One for a single use passes that very call. One for a
// while passes the commands that were stopped in it, in whatever line they appear.
package permit

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"safety-net/core/host"
	"safety-net/core/support/safefile"
)

const (
	// format is the version that is written. Version 1 lacks what follows Expires.
	format = 2
	// OnceLifetime is how long a single-use permit waits to be used.
	OnceLifetime = 24 * time.Hour
	// MaxLifetime is the longest that any other may last.
	MaxLifetime = 7 * 24 * time.Hour

	maxSize = 1 << 20
)

// Permit lets a call through.
type Permit struct {
	Format      int       `json:"version"`
	Fingerprint string    `json:"fingerprint"`
	LogID       string    `json:"id"`
	Once        bool      `json:"once"`
	Expires     time.Time `json:"expires"`

	// Commands are the fingerprints of the stopped commands of the call.
	Commands []string `json:"commands,omitempty"`
	// Summary, Rule and Project describe the permit in a list.
	Summary string `json:"summary,omitempty"`
	Rule    string `json:"rule,omitempty"`
	Project string `json:"project,omitempty"`
}

// Fingerprint identifies something by its parts.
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

func (s Store) path(name string) string { return s.folder() + "/" + name + ".json" }

func (s Store) read(path string, now time.Time) *Permit {
	var p Permit
	data, err := s.Host.FS.ReadFile(path, maxSize)
	if err != nil || json.Unmarshal(data, &p) != nil || p.Format < 1 || p.Format > format || !now.Before(p.Expires) {
		return nil
	}
	return &p
}

// List is the permits in force, the one that ends first coming first.
func (s Store) List(now time.Time) []Permit {
	permits := []Permit{}
	if s.UserFolder == "" {
		return permits
	}
	files, _ := s.Host.FS.ReadDir(s.folder()) // There are none yet.
	for _, file := range files {
		// A spent permit has another name than its fingerprint.
		if p := s.read(s.folder()+"/"+file.Name(), now); p != nil && file.Name() == p.Fingerprint+".json" {
			permits = append(permits, *p)
		}
	}
	slices.SortFunc(permits, func(a, b Permit) int { return a.Expires.Compare(b.Expires) })
	return permits
}

// Find is the permit in force for a call, or nil. The call has a fingerprint, and so
// has each command that is stopped in it. Several permits may cover those together.
func (s Store) Find(fingerprint string, commands []string, now time.Time) *Permit {
	var found *Permit
	uncovered := slices.Clone(commands)
	for _, p := range s.List(now) {
		if p.Fingerprint == fingerprint {
			return &p
		}
		before := len(uncovered)
		uncovered = slices.DeleteFunc(uncovered, func(command string) bool {
			return !p.Once && slices.Contains(p.Commands, command)
		})
		if len(uncovered) < before {
			found = &p
		}
	}
	if len(uncovered) > 0 {
		return nil
	}
	return found
}

// Grant stores a permit for a while, or for one use if that is zero. It also clears
// away those that have expired.
func (s Store) Grant(p Permit, lasting time.Duration, now time.Time) (Permit, error) {
	p.Format, p.Once, p.Expires = format, lasting == 0, now.Add(lasting)
	if p.Once {
		p.Expires = now.Add(OnceLifetime)
	}
	if _, err := hex.DecodeString(p.Fingerprint); err != nil || p.Fingerprint == "" || s.UserFolder == "" {
		return p, errors.New("a permit needs a home folder and the fingerprint of a refused call")
	}
	files, _ := os.ReadDir(s.folder()) // There are none yet.
	for _, file := range files {
		if path := s.folder() + "/" + file.Name(); strings.HasSuffix(path, ".json") && s.read(path, now) == nil {
			_ = os.Remove(path) // It has no effect either way.
		}
	}
	data, err := json.Marshal(p)
	if err != nil {
		return p, err
	}
	return p, safefile.Write(s.path(p.Fingerprint), append(data, '\n'), 0o600)
}

// Revoke ends a permit that [Store.List] has given.
func (s Store) Revoke(p Permit) error { return os.Remove(s.path(p.Fingerprint)) }

package proposal

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"safety-net/core/host/place"
	"safety-net/core/policy"
	"safety-net/core/policy/configfile"
	"safety-net/core/support/safefile"
)

// Stored is one scope's policy.json as it is now.
type Stored struct {
	Scope, Path string
	// Revision differs whenever the file does.
	Revision string
	// Values are the valid settings, and Problems the rest.
	Values   Values
	Problems configfile.Problems

	places *place.Map
	file   *configfile.File
	data   []byte
}

// Read reads the policy.json of [policy.User] or [policy.Project].
func Read(places *place.Map, scope string) (*Stored, error) {
	const largest = 64 << 20
	path, err := pathOf(policy.Load(places), scope)
	if err != nil {
		return nil, err
	}
	data, err := places.Host.FS.ReadFile(path, largest)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s cannot be read: %w", path, err)
	}
	sum, file := sha256.Sum256(append([]byte(path+"\x00"), data...)), configfile.Read(places.Host, path)
	values := valuesOf(policy.ReadSettings(places.Host, file, scope))
	return &Stored{scope, path, hex.EncodeToString(sum[:12]), values, file.Problems, places, file, data}, nil
}

func pathOf(p *policy.Policy, scope string) (string, error) {
	if path := map[string]string{policy.User: p.Files.UserPolicy, policy.Project: p.Files.ProjectPolicy}[scope]; path != "" {
		return path, nil
	}
	return "", errors.New("there is no " + scope + " folder to hold the policy")
}

// targetOf is where a scope's file may be written.
func targetOf(places *place.Map, scope, path string) (string, error) {
	if scope == policy.User {
		return path, nil
	}
	return configfile.Target(places.Host, policy.Root(places), path)
}

func (s *Stored) write(path string, data []byte) error {
	target, err := targetOf(s.places, s.Scope, path)
	if err != nil {
		return err
	}
	return safefile.Write(target, data, 0o600)
}

// BackUp copies the file to a new one beside it, and returns that one's path.
// It is empty if there is nothing to keep.
func (s *Stored) BackUp(now time.Time) (string, error) {
	return s.copyTo(s.Path + "." + now.Format("20060102-150405") + "-" + s.Revision[:6] + ".bak")
}

// backUpBroken takes the plain name for its copy, unless an earlier one has that.
func (s *Stored) backUpBroken(now time.Time) (string, error) {
	if _, err := s.places.Host.FS.Lstat(s.Path + ".broken"); err == nil {
		return s.BackUp(now)
	}
	return s.copyTo(s.Path + ".broken")
}

func (s *Stored) copyTo(backup string) (string, error) {
	// A link must not get a file of the user's copied into the repository.
	if _, err := targetOf(s.places, s.Scope, s.Path); err != nil || len(s.data) == 0 {
		return "", err
	}
	if err := s.write(backup, s.data); err != nil {
		return "", err
	}
	return backup, nil
}

// Repair rewrites the file with only its valid settings, after a [Stored.BackUp].
// It trusts nothing.
func (s *Stored) Repair(now time.Time) (backup string, err error) {
	draft, err := s.Draft(nil)
	if err == nil {
		backup, err = s.BackUp(now)
	}
	if err != nil {
		return "", err
	}
	return backup, s.write(s.Path, []byte(strings.TrimSpace(draft.Root.Raw)+"\n"))
}

// Reset rewrites the file with no settings, after a [Stored.BackUp].
func (s *Stored) Reset(now time.Time) (backup string, err error) {
	empty := *s
	empty.Values = Values{}
	return empty.Repair(now)
}

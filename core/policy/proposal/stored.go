package proposal

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"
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
	// unreadable is why data could not be had.
	unreadable error
	// hidesRetention is set when a fault may have cost the file its retention.
	hidesRetention bool
}

// Read reads the policy.json of [policy.User] or [policy.Project]. A file that cannot
// be read is no error: it has no values, and a problem that says why.
func Read(places *place.Map, scope string) (*Stored, error) {
	const largest = 64 << 20
	path, err := pathOf(policy.Load(places), scope)
	if err != nil {
		return nil, err
	}
	s := &Stored{Scope: scope, Path: path, places: places, file: configfile.Read(places.Host, path)}
	s.data, err = places.Host.FS.ReadFile(path, largest)
	if err != nil && s.file.Exists {
		s.unreadable = s.file.Problems.Err()
	}
	sum := sha256.Sum256(append([]byte(path+"\x00"), s.data...))
	s.Revision = hex.EncodeToString(sum[:12])
	settings := policy.ReadSettings(places.Host, s.file, scope)
	s.Values, s.Problems = valuesOf(settings), s.file.Problems
	s.hidesRetention = scope == policy.User && policy.MayHideRetention(s.Problems, settings)
	return s, nil
}

// Unparsed reports whether the file holds something, but no setting can be taken from it.
func (s *Stored) Unparsed() bool { return s.file.Broken() && !s.file.Blank() }

// Uneditable says why nothing can be saved into the file, or is nil. Saving into one
// that does not parse would lose all that it holds. In one that has a key twice, the
// other copy could undo the edit.
func (s *Stored) Uneditable() error {
	if s.Unparsed() {
		return s.Problems.Err()
	}
	return s.file.Repeats.Err()
}

func pathOf(p *policy.Policy, scope string) (string, error) {
	switch {
	case scope == policy.User && p.Files.UserPolicy != "":
		return p.Files.UserPolicy, nil
	case scope == policy.Project && p.Files.ProjectPolicy != "":
		return p.Files.ProjectPolicy, nil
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
	if s.unreadable != nil {
		return "", s.unreadable
	}
	// A link must not get a file of the user's copied into the repository.
	if _, err := targetOf(s.places, s.Scope, s.Path); err != nil || len(s.data) == 0 {
		return "", err
	}
	if err := s.write(backup, s.data); err != nil {
		return "", err
	}
	return backup, nil
}

// Repaired is what [Stored.Repair] would write: the valid settings alone. Where a
// fault has spoilt the retention, it keeps the log for as long as a policy can,
// because a guess that is too short would delete records for good.
func (s *Stored) Repaired() (string, error) {
	if s.Unparsed() {
		return "", fmt.Errorf("%w\nNo setting can be read from it, so correct it by hand", s.Problems.Err())
	}
	edits := Values{}
	if s.hidesRetention && bytes.Contains(bytes.ToLower(s.data), []byte("retention")) {
		edits[policy.Retention] = strconv.Itoa(policy.MaxRetention)
	}
	draft, err := s.Draft(edits)
	if err != nil {
		return "", err
	}
	return strings.TrimSpace(draft.Root.Raw) + "\n", nil
}

// Repair rewrites the file as [Stored.Repaired], after a [Stored.BackUp]. It trusts nothing.
func (s *Stored) Repair(now time.Time) (backup string, err error) {
	if _, err := targetOf(s.places, s.Scope, s.Path); err != nil {
		return "", err
	}
	text, err := s.Repaired()
	if err != nil {
		return "", err
	}
	return s.replace(text, now)
}

// Reset rewrites the file with no settings, after a [Stored.BackUp].
func (s *Stored) Reset(now time.Time) (backup string, err error) {
	return s.replace(configfile.Blank, now)
}

func (s *Stored) replace(text string, now time.Time) (backup string, err error) {
	backup, err = s.BackUp(now)
	if err != nil {
		return "", err
	}
	return backup, s.write(s.Path, []byte(text))
}

package proposal

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"safety-net/core/configfile"
	"safety-net/core/jsonfile"
	"safety-net/core/place"
	"safety-net/core/policy"
	"safety-net/core/safefile"
)

// Values are the settings of one policy.json, as a form holds them. A key is a
// field's name, or an [OverrideKey]. A list has one item on each line, and an
// empty value is one that the file does not set.
type Values map[string]string

// OverrideKey is the key in [Values] of one rule's override.
func OverrideKey(ruleID string) string {
	if strings.HasPrefix(ruleID, "secret.") {
		return policy.SecretOverrides + "/" + ruleID
	}
	return policy.DestructiveOverrides + "/" + ruleID
}

// Stored is one scope's policy.json as it is now.
type Stored struct {
	Scope, Path string
	// Revision differs whenever the file does.
	Revision string
	// Values are the valid settings, and Problems the rest.
	Values   Values
	Problems configfile.Problems

	places *place.Map
	data   []byte
}

// Read reads the policy.json of [policy.User] or [policy.Project].
func Read(places *place.Map, scope string) (*Stored, error) {
	files := policy.Load(places).Files
	s := &Stored{Scope: scope, Path: map[string]string{policy.User: files.UserPolicy, policy.Project: files.ProjectPolicy}[scope], Values: Values{}, places: places}
	if s.Path == "" {
		return nil, errors.New("there is no " + scope + " folder to hold the policy")
	}
	const largest = 64 << 20
	var err error
	if s.data, err = places.Host.FS.ReadFile(s.Path, largest); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s cannot be read: %w", s.Path, err)
	}
	sum := sha256.Sum256(append([]byte(s.Path+"\x00"), s.data...))
	s.Revision = hex.EncodeToString(sum[:12])
	file := configfile.Read(places.Host, s.Path)
	settings := policy.ReadSettings(places.Host, file, scope)
	for _, setting := range settings {
		if setting.Rule != "" {
			s.Values[OverrideKey(setting.Rule)] = setting.Value
		} else {
			s.Values[setting.Field] = setting.Value
		}
	}
	for _, field := range policy.Fields {
		if field.Kind == policy.List {
			s.Values[field.Name] = strings.Join(settings.List(field.Name), "\n")
		}
	}
	s.Problems = file.Problems
	return s, nil
}

// Draft is the stored settings with some edits, as a policy.json that [New] takes.
func (s *Stored) Draft(edits Values) (*configfile.File, error) {
	values := maps.Clone(s.Values)
	maps.Copy(values, edits)
	document, err := jsonfile.Parse([]byte("{\n  \"version\": 1\n}\n"))
	if err != nil {
		return nil, err
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		name, ruleID, isOverride := strings.Cut(key, "/")
		at := slices.IndexFunc(policy.Fields, func(f policy.Field) bool { return f.Name == name })
		if at < 0 || isOverride != (policy.Fields[at].Kind == policy.Overrides) {
			return nil, errors.New(key + ": no such setting")
		}
		path := strings.Split(name, ".")
		if isOverride {
			path = append(path, ruleID)
		}
		if text := strings.TrimSpace(values[key]); text != "" {
			if err := document.Set(path, typed(policy.Fields[at].Kind, text)); err != nil {
				return nil, err
			}
		}
	}
	return configfile.Parse("draft", string(document.Bytes())), nil
}

// typed leaves text of the wrong type as a string, for the policy's own checks to reject.
func typed(kind policy.Kind, text string) any {
	var scalar any
	switch {
	case kind == policy.List:
		var items []string
		for line := range strings.Lines(text) {
			if item := strings.TrimSpace(line); item != "" {
				items = append(items, item)
			}
		}
		return items
	case (kind == policy.Switch || kind == policy.Number) && json.Unmarshal([]byte(text), &scalar) == nil:
		return scalar
	}
	return text
}

// BackUp copies the file to a new one beside it, and returns that one's path.
// It is empty if there is nothing to keep.
func (s *Stored) BackUp(now time.Time) (string, error) {
	if len(s.data) == 0 {
		return "", nil
	}
	// A repository must not get a file of the user's copied into it, or rewritten.
	target := s.places.Disk.Real(s.Path, true)
	if s.Scope == policy.Project && !s.places.Within(policy.Root(s.places), target) {
		return "", fmt.Errorf("%s links to %s, outside the project; correct that file by hand", s.Path, target)
	}
	path := s.Path + "." + now.Format("20060102-150405") + "-" + s.Revision[:6] + ".bak"
	return path, os.WriteFile(path, s.data, 0o600)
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
	return backup, safefile.Write(s.Path, []byte(strings.TrimSpace(draft.Root.Raw)+"\n"), 0o600)
}

// Reset rewrites the file with no settings, after a [Stored.BackUp].
func (s *Stored) Reset(now time.Time) (backup string, err error) {
	empty := *s
	empty.Values = Values{}
	return empty.Repair(now)
}

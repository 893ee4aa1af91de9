package policy

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/core/host/paths"
	"safety-net/core/host/place"
	"safety-net/core/policy/configfile"
	"safety-net/core/support/safefile"
)

// trustVersion is the version of trust.json that this release writes.
const trustVersion = 2

// Consent is the user's agreement to one setting of a project. It is stored as the
// setting itself, so that it outlasts any change to how a loosening is worded.
type Consent struct {
	Field string `json:"field"`
	Rule  string `json:"rule,omitempty"` // of an override
	Value string `json:"value"`
}

// String spells the setting, as in "safety.level = standard".
func (c Consent) String() string {
	if c.Rule != "" {
		return c.Field + "." + c.Rule + " = " + c.Value
	}
	return c.Field + " = " + c.Value
}

// consent returns the test of whether the user has agreed to a loosening.
func (l *loader) consent() func(Consent) bool {
	folders := l.pathList(l.places, TrustedFolders)
	if !l.TightenOnly {
		l.TrustedFolder = cmp.Or(folders.Covering(Identity(l.places)), folders.Covering(l.Files.Root))
	}
	all := l.Trusting || l.TrustedFolder != ""
	recorded, problems := Trusted(l.places)
	l.Problems = append(l.Problems, problems...)
	return func(c Consent) bool {
		return !l.TightenOnly && (all || slices.Contains(recorded, c) || slices.Contains(l.Consents, c))
	}
}

// StillTrusted says why the project's loosenings hold without any consent on record, or is "".
func (p *Policy) StillTrusted() string {
	if p.TrustedFolder == "" || len(p.Trustable()) == 0 {
		return ""
	}
	return "The project is still trusted through trusted_folders in " + p.Files.UserPolicy +
		". Its loosenings stay in force until you remove " + p.TrustedFolder + " there."
}

// Identity names a project in the same way for all work trees of its repository.
// A folder that only
// claims to be one of them has its own.
func Identity(places *place.Map) string {
	root := Root(places)
	if repository := places.Repository(); root == repository.Top && repository.Verified(places.Disk) {
		return strings.TrimSuffix(repository.Common, "/.git")
	}
	return root
}

func trustPath(places *place.Map) string {
	if folder := places.UserFolder(); folder != "" {
		return paths.Child(folder, "trust.json")
	}
	return ""
}

// Trusted lists what the user has agreed to in this repository.
func Trusted(places *place.Map) ([]Consent, configfile.Problems) {
	f := readTrust(places)
	var consents []Consent
	recorded := f.Root.Get("repositories").Map()[places.Host.StoredKey(Identity(places))]
	f.Items(recorded, "repositories", func(_ int, entry gjson.Result) {
		if c, ok := consentIn(entry); ok {
			consents = append(consents, c)
		} else {
			f.Reject(entry, "repositories", "has an entry that names no setting")
		}
	})
	return consents, f.Problems
}

func readTrust(places *place.Map) *configfile.File {
	f := configfile.Read(places.Host, trustPath(places))
	if version := f.Root.Get("version"); f.Root.Exists() && version.Num != 1 && version.Num != trustVersion {
		f.Reject(version, "version", "must be 1 or 2")
	}
	return f
}

func consentIn(entry gjson.Result) (Consent, bool) {
	if entry.Type == gjson.String {
		return consentOfSentence(entry.Str)
	}
	c := Consent{Field: entry.Get("field").Str, Rule: entry.Get("rule").Str, Value: entry.Get("value").Str}
	return c, c.Field != ""
}

// Trust records consent to exactly these settings, in this repository and its work
// trees. With none, it withdraws all consent.
func Trust(places *place.Map, consents []Consent) error {
	path := trustPath(places)
	if path == "" || Root(places) == "" {
		return errors.New("trust needs a home folder and a project")
	}
	document, err := configfile.Open(places.Host, path, configfile.Blank)
	if err != nil {
		return err
	}
	stored := readTrust(places)
	if err := errors.Join(stored.Problems.Err(), migrateTrust(document, stored.Root)); err != nil {
		return err
	}
	at := []string{"repositories", places.Host.StoredKey(Identity(places))}
	if len(consents) == 0 {
		err = document.Remove(at)
	} else {
		err = document.Set(at, consents)
	}
	if err != nil {
		return err
	}
	return safefile.Write(path, document.Bytes(), 0o600)
}

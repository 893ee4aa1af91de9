package proposal

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"safety-net/core/policy"
	"safety-net/core/policy/configfile"
	"safety-net/core/rule"
	"safety-net/core/support/jsonfile"
)

// Misdirected is the error that [Proposal.Apply] would give for a project's
// link that it does not follow, so that nobody is asked to confirm in vain.
func (p *Proposal) Misdirected() error {
	_, err := targetOf(p.places, p.Scope, p.Target)
	return err
}

// Apply saves the proposal, and trusts the loosenings that it adds. Comments and keys
// that this release does not know stay in the file. One that cannot be parsed is
// first copied, to the path that is returned.
func (p *Proposal) Apply(now time.Time) (backup string, err error) {
	stored, err := Read(p.places, p.Scope)
	if err != nil {
		return "", err
	}
	document, err := configfile.Open(p.places.Host, p.Target, configfile.Blank)
	if stored.file.Broken() {
		if backup, err = stored.backUpBroken(now); err == nil {
			document, err = jsonfile.Parse([]byte(configfile.Blank))
		}
	}
	if err == nil {
		err = p.edit(document, stored.file.Root)
	}
	if err == nil {
		err = stored.write(p.Target, document.Bytes())
	}
	if err == nil && p.Scope == policy.Project {
		err = p.trust()
	}
	return backup, err
}

// trust consents to the proposal's loosenings, and keeps the consent to any others that remain.
func (p *Proposal) trust() error {
	trusted := slices.Clone(p.options.Consents)
	recorded, _ := policy.Trusted(p.places) // Trust reports a broken record
	for _, l := range p.After.Loosenings {
		if slices.Contains(recorded, l.Consent) && !slices.Contains(trusted, l.Consent) {
			trusted = append(trusted, l.Consent)
		}
	}
	if len(trusted) == 0 && len(recorded) == 0 {
		return nil
	}
	return policy.Trust(p.places, trusted)
}

func (p *Proposal) edit(d *jsonfile.Document, stored gjson.Result) error {
	draft := p.options.Draft.Root
	problems := []error{d.Set([]string{"version"}, 1)}
	if p.Scope == policy.Project {
		problems = append(problems, d.Remove([]string{"audit"}))
	}
	for _, field := range policy.Fields {
		path, old, next := strings.Split(field.Name, "."), stored.Get(field.Name), draft.Get(field.Name)
		if !next.Exists() && field.Inherited && p.Scope == policy.User { // the user's file spells out every field
			next = gjson.Parse(defaultOf(field))
		}
		switch {
		case field.Kind == policy.Overrides && old.IsObject():
			problems = append(problems, editOverrides(d, path, old.Map(), next.Map()))
		case !next.Exists():
			problems = append(problems, d.Remove(path))
		case old.Get("@ugly").Raw != next.Get("@ugly").Raw || !old.Exists():
			problems = append(problems, set(d, path, next.Value()))
		}
	}
	return errors.Join(problems...)
}

// set stores a value, in place of any section on its way that is not an object.
func set(d *jsonfile.Document, path []string, value any) error {
	err := d.Set(path, value)
	if last := len(path) - 1; err != nil && last > 0 {
		return set(d, path[:last], map[string]any{path[last]: value})
	}
	return err
}

func defaultOf(field policy.Field) string {
	switch field.Kind {
	case policy.List:
		return "[]"
	case policy.Overrides:
		return "{}"
	case policy.Choice:
		return `"` + field.Default + `"`
	}
	return field.Default
}

// editOverrides keeps the ids that this release does not know.
func editOverrides(d *jsonfile.Document, path []string, old, next map[string]gjson.Result) (err error) {
	for id := range old {
		if !next[id].Exists() && rule.Find(id) != nil {
			err = errors.Join(err, d.Remove(append(path, id)))
		}
	}
	for _, id := range slices.Sorted(maps.Keys(next)) {
		err = errors.Join(err, d.Set(append(path, id), next[id].Str))
	}
	return err
}

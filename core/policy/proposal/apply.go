package proposal

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"safety-net/core/policy"
	"safety-net/core/policy/configfile"
	"safety-net/core/rule"
	"safety-net/core/support/jsonfile"
)

// ErrUneditable follows the fault that [Stored.Uneditable] has found.
var ErrUneditable = errors.New("nothing was written; correct the file first")

// Obstacle is the error that [Proposal.Apply] would give for the file as it is, so
// that nobody is asked to confirm in vain.
func (p *Proposal) Obstacle() error {
	if _, err := targetOf(p.places, p.Scope, p.Target); err != nil {
		return err
	}
	stored, err := Read(p.places, p.Scope)
	if err != nil {
		return err
	}
	if fault := stored.Uneditable(); fault != nil && !p.Replace {
		return fmt.Errorf("%w\n%w", fault, ErrUneditable)
	}
	return nil
}

// Apply saves the proposal, and trusts the loosenings that it adds. Comments and keys
// that this release does not know stay in the file. With [Proposal.Replace], a file
// that cannot be edited is first copied, to the path that is returned.
func (p *Proposal) Apply(now time.Time) (backup string, err error) {
	if err := p.Obstacle(); err != nil {
		return "", err
	}
	stored, err := Read(p.places, p.Scope)
	if err != nil {
		return "", err
	}
	var document *jsonfile.Document
	if stored.Uneditable() == nil {
		document, err = configfile.Open(p.places.Host, p.Target, configfile.Blank)
	} else {
		backup, err = stored.backUpBroken(now)
		document, _ = jsonfile.Parse([]byte(configfile.Blank)) // This text is our own.
	}
	if err == nil {
		err = p.edit(document, stored)
	}
	// Consent comes first: once the file has a loosening, applying it again adds none.
	if err == nil && p.Scope == policy.Project {
		err = p.trust()
	}
	if err == nil {
		err = stored.write(p.Target, document.Bytes())
	}
	return backup, err
}

// trust consents to the proposal's loosenings, and keeps the consent to any others that remain.
func (p *Proposal) trust() error {
	trusted := slices.Clone(p.options.Consents)
	recorded, _ := policy.Trusted(p.places) // Trust reports a broken record.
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

// edit changes a form's edits alone, or else every setting that this release knows.
func (p *Proposal) edit(document *jsonfile.Document, stored *Stored) error {
	if err := document.Set([]string{"version"}, 1); err != nil {
		return err
	}
	if p.edits != nil {
		return editor{document, stored.Values}.apply(p.edits)
	}
	values := everySetting(stored)
	maps.Copy(values, p.values)
	e := editor{Document: document}
	if err := e.apply(values); err != nil {
		return err
	}
	if p.Scope == policy.Project {
		return document.Remove([]string{"audit"})
	}
	return e.spellOutDefaults()
}

// everySetting has an empty value for each field, and for each known rule that the file overrides.
func everySetting(stored *Stored) Values {
	values := Values{}
	for _, field := range policy.Fields {
		if field.Kind != policy.Overrides {
			values[field.Name] = ""
			continue
		}
		for id := range stored.file.Root.Get(field.Name).Map() {
			if rule.Find(id) != nil {
				values[field.Name+"/"+id] = ""
			}
		}
	}
	return values
}

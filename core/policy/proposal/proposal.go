// Package proposal shows what a new policy.json would change, and saves it.
//
// A [Proposal] is made from a file, or from the [Stored] policy and a form's edits.
package proposal

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"safety-net/core/host/place"
	"safety-net/core/policy"
	"safety-net/core/policy/configfile"
)

// Proposal is a valid policy.json that is not yet in force.
type Proposal struct {
	Scope  string // policy.User or policy.Project
	Target string // the file that it would replace
	// Before is the policy in force, and After what it would be.
	Before, After *policy.Policy

	places  *place.Map
	options policy.Options
}

// New checks a proposal for one scope. Any problem in it is an error.
func New(places *place.Map, scope string, draft *configfile.File) (*Proposal, error) {
	p := &Proposal{Scope: scope, Before: policy.Load(places), places: places}
	var err error
	if p.Target, err = pathOf(p.Before, scope); err != nil {
		return nil, err
	} else if scope == policy.Project && places.Disk.Real(p.Target, true) == places.Disk.Real(p.Before.Files.UserPolicy, true) {
		return nil, errors.New(p.Target + " is a link to the user's own policy; pass --global to change that")
	} else if !draft.Exists {
		return nil, errors.New(draft.Path + ": no such file")
	}
	policy.ReadSettings(places.Host, draft, scope)
	if len(draft.Problems) > 0 {
		return nil, draft.Problems.Err()
	}
	p.options = policy.ForDraft(places, scope, draft)
	p.After = p.options.Load(places)
	return p, nil
}

// Change is one setting that would differ.
type Change struct {
	Field  string `json:"field"`
	Before string `json:"before"`
	After  string `json:"after"`
}

// Changes compares the merged settings for a project's proposal, and the user's
// own for the user's.
func (p *Proposal) Changes() []Change {
	own := func(s policy.Settings) policy.Settings {
		return slices.DeleteFunc(slices.Clone(s), func(s policy.Setting) bool { return p.Scope == policy.User && s.Scope != policy.User })
	}
	before, after := own(p.Before.Settings), own(p.After.Settings)
	changes := []Change{}
	add := func(field, before, after, absent string) {
		if before != after {
			changes = append(changes, Change{field, cmp.Or(before, absent), cmp.Or(after, absent)})
		}
	}
	for _, field := range policy.Fields {
		switch name := field.Name; field.Kind {
		case policy.List:
			add(name, strings.Join(before.List(name), ", "), strings.Join(after.List(name), ", "), "(none)")
		case policy.Overrides:
			old, next := before.Overrides(name), after.Overrides(name)
			for _, id := range slices.Sorted(maps.Keys(slices.Concat(before, after).Overrides(name))) {
				add(name+"."+id, old[id], next[id], "(unset)")
			}
		default:
			add(name, before.Value(name), after.Value(name), "(unset)")
		}
	}
	return changes
}

// Loosenings lists what saving a project's proposal would consent to: the
// loosenings that it adds. One that the file has already still waits for trust.
func (p *Proposal) Loosenings() []policy.Loosening {
	var added []policy.Loosening
	for _, l := range p.After.Loosenings {
		if slices.Contains(p.options.Consents, l.Consent) {
			added = append(added, l)
		}
	}
	return added
}

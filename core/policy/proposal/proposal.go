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

	// Replace lets it take the place of a file that cannot be edited.
	Replace bool

	places  *place.Map
	options policy.Options
	// values are all of its settings. Edits are set when only those are to be written.
	values, edits Values
	// own is the pair of policies that a change is measured by: Before and After
	// for a project's file, and the same without the project for the user's.
	own struct{ before, after *policy.Policy }
}

// New checks a file that is to become one scope's policy. Any problem in it is an error.
func New(places *place.Map, scope string, draft *configfile.File) (*Proposal, error) {
	p := &Proposal{Scope: scope, Before: policy.Load(places), places: places}
	var err error
	p.Target, err = pathOf(p.Before, scope)
	resolve := func(path string) string { return places.Disk.Real(path, true) }
	switch {
	case err != nil:
		return nil, err
	case scope == policy.Project && resolve(p.Target) == resolve(p.Before.Files.UserPolicy):
		return nil, errors.New(p.Target + " is a link to the user's own policy; pass --global to change that")
	case !draft.Exists:
		return nil, errors.New(draft.Path + ": no such file")
	}
	p.values = valuesOf(policy.ReadSettings(places.Host, draft, scope))
	if len(draft.Problems) > 0 {
		return nil, draft.Problems.Err()
	}
	p.options = policy.ForDraft(places, scope, draft)
	p.After = p.options.Load(places)
	p.own.before, p.own.after = p.Before, p.After
	if scope == policy.User {
		p.own.before = policy.Options{UserOnly: true}.Load(places)
		p.own.after = policy.Options{UserOnly: true, Draft: draft, DraftScope: scope}.Load(places)
	}
	return p, nil
}

// Propose checks a form's edits. Saving them changes nothing else in the file, not
// even a value that is invalid.
func (s *Stored) Propose(edits Values) (*Proposal, error) {
	draft, err := s.Draft(edits)
	if err != nil {
		return nil, err
	}
	p, err := New(s.places, s.Scope, draft)
	if err != nil {
		return nil, err
	}
	p.edits = Values{}
	maps.Copy(p.edits, edits)
	return p, p.Obstacle()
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
	before, after := p.own.before.Settings, p.own.after.Settings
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
	isRetention := func(c Change) bool { return c.Field == policy.Retention }
	resumesPruning := p.edits == nil && p.Before.RetentionUnsure && !p.After.RetentionUnsure
	if resumesPruning && !slices.ContainsFunc(changes, isRetention) {
		add(policy.Retention, "(unsure, so nothing is pruned)", after.Value(policy.Retention), "")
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

// Package proposal shows what a new policy.json would change, and saves it.
package proposal

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/core/configfile"
	"safety-net/core/jsonfile"
	"safety-net/core/place"
	"safety-net/core/policy"
	"safety-net/core/rule"
	"safety-net/core/safefile"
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
	p := &Proposal{Scope: scope, Before: policy.Load(places), places: places, options: policy.Options{Draft: draft, DraftScope: scope}}
	if p.Target = p.Before.Files.ProjectPolicy; scope == policy.User {
		p.Target = p.Before.Files.UserPolicy
	}
	if p.Target == "" {
		return nil, errors.New("there is no " + scope + " folder to hold the policy")
	} else if scope == policy.Project && places.Disk.Real(p.Target, true) == places.Disk.Real(p.Before.Files.UserPolicy, true) {
		return nil, errors.New(p.Target + " is a link to the user's own policy; pass --global to change that")
	} else if !draft.Exists {
		return nil, errors.New(draft.Path + ": no such file")
	}
	if policy.ReadSettings(places.Host, draft, scope); len(draft.Problems) > 0 {
		return nil, draft.Problems.Err()
	}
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

// Loosenings lists what saving a project's proposal would consent to.
func (p *Proposal) Loosenings() []string {
	var texts []string
	for _, l := range p.After.Loosenings {
		if l.File == p.Target {
			texts = append(texts, l.Text)
		}
	}
	return texts
}

// Apply saves the proposal, and trusts a project's loosenings. Comments and keys
// that this release does not know stay in the file. One that cannot be parsed is
// moved aside, to the path that is returned.
func (p *Proposal) Apply() (backup string, err error) {
	h := p.places.Host
	stored := configfile.Read(h, p.Target)
	if stored.Broken() {
		backup = p.Target + ".broken"
		if err := os.Rename(p.Target, backup); err != nil {
			return "", err
		}
	}
	document, err := configfile.Open(h, p.Target, "{\n  \"version\": 1\n}\n")
	if err == nil {
		err = p.edit(document, stored.Root)
	}
	if err == nil {
		err = safefile.Write(p.Target, document.Bytes(), 0o600)
	}
	if err != nil || p.Scope == policy.User {
		return backup, err
	}
	trusted := p.Loosenings()
	recorded, _ := policy.Trusted(p.places) // Trust reports a broken record
	for _, l := range p.After.Loosenings {
		if l.File != p.Target && slices.Contains(recorded, l.Text) {
			trusted = append(trusted, l.Text)
		}
	}
	if len(trusted) == 0 && len(recorded) == 0 {
		return backup, nil
	}
	return backup, policy.Trust(p.places, trusted)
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

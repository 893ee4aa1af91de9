package manage

import (
	"os"
	"slices"

	"safety-net/core/policy/configfile"
	"safety-net/core/policy/rulebook"
	"safety-net/core/support/jsonfile"
	"safety-net/core/support/self"
)

// schemaURL is what [Editor.Verify] names as rule.json's schema. It is the one
// that cc-safety-net writes, so a team that uses both sees no churn.
const schemaURL = "https://raw.githubusercontent.com/kenryu42/cc-safety-net/main/assets/cc-safety-net.schema.json"

// Verification is the state of all of a scope's files.
type Verification struct {
	*rulebook.Scope
	// Rulebooks names the valid ones in the scope's folder, listed or not.
	Rulebooks        []string
	Errors, Warnings configfile.Problems
	SchemaAdded      bool
}

// Verify checks rule.json, the legacy file and every rulebook beside them. It
// adds $schema to a valid rule.json that lacks it.
func (e Editor) Verify() (v Verification, err error) {
	v.Scope = e.Load()
	listed := len(v.Config.Problems)
	v.WarnOfUnknownKeys()
	problems := slices.Concat(v.Problems, v.Config.Problems[listed:])
	entries, _ := os.ReadDir(e.Rules()) // A scope need not have the folder.
	for _, entry := range entries {
		f := configfile.Read(e.Host, e.BookPath(entry.Name()))
		Check(f, entry.Name()).WarnOfUnknownKeys()
		if f.Exists && f.Problems.Err() == nil {
			v.Rulebooks = append(v.Rulebooks, entry.Name())
		}
		isKnown := func(p configfile.Problem) bool { return slices.Contains(v.Problems, p) }
		problems = append(problems, slices.DeleteFunc(f.Problems, isKnown)...)
	}
	if v.Migrated() != nil && exists(e.Legacy) {
		cause := self.Spell(e.Host, "is no longer used; to delete it, run `safety-net rule migrate --cleanup`")
		problems = append(problems, configfile.Problem{File: e.Legacy, Cause: cause, Warning: true})
	}
	v.Errors, v.Warnings = problems.Split()
	lacksSchema := e.Name != rulebook.Managed && v.Config.Exists && !v.Config.Root.Get(`\$schema`).Exists()
	if lacksSchema && len(v.Errors) == 0 && e.mayChange(e.ConfigPath()) == nil {
		err = e.editConfig(nil, func(d *jsonfile.Document) error { return d.SetFirst("$schema", schemaURL) })
		v.SchemaAdded = err == nil
	}
	return v, err
}

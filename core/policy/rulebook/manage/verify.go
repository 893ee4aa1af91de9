package manage

import (
	"os"
	"slices"

	"safety-net/core/host"
	"safety-net/core/host/disk"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/program"
	"safety-net/core/internal/trace"
	"safety-net/core/policy/configfile"
	"safety-net/core/policy/rulebook"
	"safety-net/core/support/jsonfile"
	"safety-net/core/support/self"
)

// Check reads a rulebook and its tests, and runs those of a version 2 one. A
// test is only matched, never executed. Failures are noted in f.
func Check(f *configfile.File, name string) *rulebook.Book {
	b := rulebook.ReadBook(f, name)
	for _, t := range b.Tests() {
		if b.Format != 2 { // cc-safety-net never ran these, so published ones may be wrong
			continue
		}
		steps := stepsOf(t.Command)
		// A published test may rest on cc-safety-net's narrower matching.
		wide, narrow := firstMatch(b, steps, true), firstMatch(b, steps, false)
		switch {
		case t.Blocked && wide == "":
			f.Reject(t.At, t.Field, "expected "+t.Rule+" to block `"+t.Command+"`, but no rule matches")
		case t.Blocked && wide != t.Rule && narrow != t.Rule:
			f.Reject(t.At, t.Field, "expected "+t.Rule+" to block `"+t.Command+"`, but "+wide+" matches first")
		case !t.Blocked && narrow != "":
			f.Reject(t.At, t.Field, "expected `"+t.Command+"` to be allowed, but "+narrow+" matches")
		}
	}
	return b
}

func stepsOf(command string) []*effect.Step {
	blank := &host.Host{FS: host.Empty{}}
	config := program.Config(blank, disk.New(blank))
	return trace.Run(config, "/project", func(p trace.Process) { p.Shell(p.Accept(command)) }).Steps
}

func firstMatch(b *rulebook.Book, steps []*effect.Step, wide bool) string {
	for _, step := range steps {
		if len(step.Args) == 0 || !wide && step.Parent != nil {
			continue
		}
		name := effect.ProgramName(step.Args[0])
		for i := range b.Rules {
			if r := &b.Rules[i]; wide && r.Matches(name, step.Args) || r.MatchesSurely(name, step.Args) {
				return r.Name
			}
		}
	}
	return ""
}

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
	problems := slices.Clone(v.Problems)
	entries, _ := os.ReadDir(e.Rules()) // A scope need not have the folder.
	for _, entry := range entries {
		f := configfile.Read(e.Host, e.BookPath(entry.Name()))
		Check(f, entry.Name())
		if f.Exists && len(f.Problems) == 0 {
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
	lacksSchema := v.Config.Exists && !v.Config.Root.Get(`\$schema`).Exists()
	if lacksSchema && len(v.Errors) == 0 && e.mayChange(e.ConfigPath()) == nil {
		err = e.editConfig(nil, func(d *jsonfile.Document) error { return d.SetFirst("$schema", schemaURL) })
		v.SchemaAdded = err == nil
	}
	return v, err
}

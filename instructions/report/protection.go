package report

import (
	"fmt"
	"strings"

	"safety-net/core/checkpoint"
	"safety-net/core/host/place"
	"safety-net/core/policy"
	"safety-net/core/support/self"
	"safety-net/core/support/show"
	"safety-net/instructions/loading"
)

// Protection says how safety-net itself stands in a project. The first row is the level.
func Protection(places *place.Map) []Row {
	p := policy.Load(places)
	name := (&loading.Session{Host: places.Host, Dir: places.Project}).Show
	rows := []Row{{Status: OK, Name: "level", Detail: p.Level()}}
	warn := func(subject, warning string) {
		rows = append(rows, Row{Status: Warn, Name: subject, Warnings: []string{warning}})
	}
	if p.Observing {
		warn("mode", p.TrialNote())
	}
	if p.DestructiveOff {
		warn("destructive command protection", "switched off")
	}
	if p.SecretsOff {
		warn("secret protection", "switched off")
	}
	switch {
	case !p.Checkpoints.Enabled:
		rows = append(rows, Row{Status: Skipped, Name: "checkpoints:", Detail: "switched off"})
	case places.Project != "":
		for _, problem := range checkpoint.OfProject(places, p.Checkpoints).Health() {
			warn("checkpoints", self.Spell(places.Host, problem))
		}
	}
	faulty := map[string]bool{}
	for _, problem := range p.Problems {
		faulty[problem.File] = true
		problem.File = name(problem.File)
		warn("config", problem.String())
	}
	if pending := p.Pending(); len(pending) > 0 {
		advice := self.Spell(places.Host, " not in force; review with `safety-net policy trust`")
		warn("project settings", show.Count(len(pending), "loosening")+advice)
	}
	for _, file := range p.Files.Read {
		if !faulty[file] {
			rows = append(rows, Row{Status: OK, Name: "config: " + name(file), Detail: settingsFrom(p, file), Path: file})
		}
	}
	for _, book := range p.Books() {
		title := fmt.Sprintf("[%s] rulebook %s", book.Scope, book.Name)
		rows = append(rows, Row{Status: OK, Name: title, Detail: "(" + show.Count(len(book.Rules), "rule") + ")"})
	}
	return rows
}

// settingsFrom counts the values in force that one file gives, by key.
func settingsFrom(p *policy.Policy, file string) string {
	var fields []string
	counts := map[string]int{}
	for _, setting := range p.Settings {
		if setting.File == file {
			if counts[setting.Field]++; counts[setting.Field] == 1 {
				fields = append(fields, setting.Field)
			}
		}
	}
	if len(fields) == 0 {
		return "(nothing in force)"
	}
	for i, field := range fields {
		fields[i] = fmt.Sprint(field, " ", counts[field])
	}
	return "(" + strings.Join(fields, ", ") + ")"
}

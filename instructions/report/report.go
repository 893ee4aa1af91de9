// Package report turns what Claude Code loads into a checklist, in full for a
// terminal, within a size for the start of a session, and in brief for the model.
package report

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path"
	"strings"
	"time"

	"safety-net/core/host/paths"
	"safety-net/core/support/self"
	"safety-net/core/support/show"
	"safety-net/instructions/lint"
	"safety-net/instructions/loading"
)

// Status is how an item stands.
type Status string

// The statuses.
const (
	OK      Status = "OK"
	Warn    Status = "WARN"
	Skipped Status = "SKIPPED"
)

// Report is the checklist.
type Report struct {
	Dir      string    `json:"cwd"`
	Sections []Section `json:"sections"`

	program string // how the user's shell spells safety-net
}

// Section is one kind of item.
type Section struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Rows  []Row  `json:"rows"`
}

// ownSection is the id of the section on safety-net's own configuration.
const ownSection = "safety-net"

// Row is one item.
type Row struct {
	Status   Status       `json:"status"`
	Name     string       `json:"name"`
	Detail   string       `json:"detail,omitempty"`
	Warnings []string     `json:"warnings,omitempty"`
	Path     string       `json:"path,omitempty"`
	Loads    loading.When `json:"loads,omitempty"` // of an instruction file or a skill
}

func (r *Row) warn(warnings ...string) {
	r.Warnings = append(r.Warnings, warnings...)
	if len(r.Warnings) > 0 {
		r.Status = Warn
	}
}

// Of reports on a session. own are the rows of [Protection].
func Of(s *loading.Session, own []Row) *Report {
	files := fileRows(s)
	if s.Unsearched != "" {
		files[loading.Nested] = append(files[loading.Nested], Row{Status: Skipped, Name: "subfolders:", Detail: s.Unsearched})
	}
	return &Report{Dir: s.Dir, program: self.Command(s.Host), Sections: []Section{
		{"instructions", "Instruction files (load at launch)", files[loading.Main]},
		{"rules", "Rules (.claude/rules)", files[loading.Rule]},
		{"nested", "Nested instruction files (load when Claude reads files there)", files[loading.Nested]},
		{"skills", "Skills", skillRows(s)},
		{"hooks", "Hooks", hookRows(s)},
		{"plugins", "Plugins", pluginRows(s)},
		{ownSection, "safety-net", own},
	}}
}

func fileRows(s *loading.Session) [3][]Row {
	warnings := map[*loading.File][]string{}
	for _, finding := range lint.Faults(s) {
		if finding.Line > 1 && finding.Check != lint.Length {
			finding.Message = fmt.Sprintf("line %d: %s", finding.Line, finding.Message)
		}
		warnings[finding.File] = append(warnings[finding.File], finding.Message)
	}
	rows := [3][]Row{{}, {}, {}}
	for _, f := range s.Files {
		name := fmt.Sprintf("[%s] %s", f.Scope, s.Show(f.Path))
		row := Row{Status: OK, Name: name, Detail: fileDetail(s, f), Path: f.Path, Loads: f.When}
		if f.When == loading.Never {
			row.Status = Skipped
		}
		row.warn(warnings[f]...)
		if f.Scope == loading.Local && f.Importer == nil && f.When != loading.Never && gitWouldAdd(s, f.Path) {
			row.warn("git does not ignore it, so it may be committed; add it to .gitignore")
		}
		if s.StandsIn(f) {
			const remedy = "a CLAUDE.md with @AGENTS.md keeps it"
			row.warn("read only until a CLAUDE.md or CLAUDE.local.md appears here or above; " + remedy)
		}
		rows[f.Role] = append(rows[f.Role], row)
	}
	return rows
}

func fileDetail(s *loading.Session, f *loading.File) string {
	if f.Skipped != "" {
		return "- " + f.Skipped
	}
	var notes []string
	if f.Document != nil {
		notes = append(notes, "("+show.Count(len(f.Document.Lines), "line")+")")
	}
	if f.Importer != nil {
		notes = append(notes, "imported by "+s.Show(f.Importer.Path))
	}
	if len(f.Globs) > 0 {
		notes = append(notes, "paths: "+strings.Join(f.Globs, ", "))
	}
	if f.When == loading.OnDemand {
		notes = append(notes, "(on demand)")
	}
	return strings.Join(notes, " ")
}

// gitWouldAdd asks git, which alone knows all the places that ignore rules come
// from. Outside a repository, or without git, the answer is no.
func gitWouldAdd(s *loading.Session, file string) bool {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	git := exec.CommandContext(ctx, "git", "-c", "core.fsmonitor=false", "check-ignore", "--quiet", "--", path.Base(file))
	git.Dir, git.Env = paths.Dir(file), s.Host.Env
	var exit *exec.ExitError
	return errors.As(git.Run(), &exit) && exit.ExitCode() == 1 && ctx.Err() == nil
}

func skillRows(s *loading.Session) []Row {
	rows := []Row{}
	for _, skill := range s.Skills {
		name := fmt.Sprintf("[%s] /%s", skill.Scope, skill.Name)
		row := Row{Status: OK, Name: name, Detail: "(" + s.Show(skill.Path) + ")", Path: skill.Path, Loads: skill.When}
		switch {
		case skill.Skipped != "":
			row.Status, row.Detail = Skipped, row.Detail+" - "+skill.Skipped
		case skill.Err != nil:
			row.warn(skill.Err.Error())
		case skill.Plugin != "":
			// A plugin's wording is not the user's to mend, so its faults are not shown.
			row.Name, row.Detail = "[plugin] /"+skill.Name, ""
		case !skill.IsCommand:
			row.warn(lint.SkillFaults(skill.Document)...)
		}
		if skill.When == loading.OnDemand {
			row.Detail += " (on demand)"
		}
		rows = append(rows, row)
	}
	return rows
}

func hookRows(s *loading.Session) []Row {
	rows := []Row{}
	for _, settings := range s.Settings {
		row := Row{Status: OK, Name: s.Show(settings.Path) + ":", Detail: describeHooks(settings.Hooks), Path: settings.Path}
		switch {
		case !settings.Present:
			row.Status, row.Detail = Skipped, "not present"
		case settings.Err != nil:
			row.Detail = "nothing in it applies"
			row.warn(settings.Err.Error())
		case settings.HooksOff:
			row.warn("disableAllHooks switches off every hook, safety-net's too")
		}
		rows = append(rows, row)
	}
	for _, plugin := range s.Plugins {
		row := Row{Status: OK, Name: "plugin " + plugin.ID + ":", Detail: describeHooks(plugin.Hooks)}
		if plugin.Err != nil {
			row.warn(plugin.Err.Error())
		}
		if plugin.Err != nil || len(plugin.Hooks) > 0 {
			rows = append(rows, row)
		}
	}
	return rows
}

func describeHooks(hooks []loading.Hook) string {
	if len(hooks) == 0 {
		return "no hooks"
	}
	var events []string
	for _, hook := range hooks {
		events = append(events, fmt.Sprintf("%s(%d)", hook.Event, hook.Count))
	}
	return strings.Join(events, ", ")
}

func pluginRows(s *loading.Session) []Row {
	rows := []Row{}
	for _, plugin := range s.Plugins {
		detail := fmt.Sprintf("(enabled in %s settings)", plugin.Scope)
		row := Row{Status: OK, Name: plugin.ID, Detail: detail, Path: plugin.Folder}
		switch {
		case !plugin.Enabled:
			row.Status, row.Detail = Skipped, fmt.Sprintf("(disabled in %s settings)", plugin.Scope)
		case plugin.Folder == "" && !plugin.Builtin():
			row.warn("not installed; install it with /plugin")
		case plugin.Version != "":
			row.Detail = "v" + plugin.Version + " " + row.Detail
		}
		rows = append(rows, row)
	}
	return rows
}

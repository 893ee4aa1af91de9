package judge

import (
	"path"
	"strings"

	"safety-net/core/effect"
	"safety-net/core/place"
	"safety-net/core/word"
)

func (j *Judge) write(e effect.Effect) {
	where := j.placeOf(e)
	if where == place.Harmless || j.changesGuard(e) || j.deniedByPolicy(e) {
		return
	}
	// A new file in a temporary folder, or a fresh copy of an example, is no secret yet.
	if r := j.secretOf(e); r != nil && (e.Exists || where != place.Temporary && !e.Template) {
		j.report(r, e, "")
	}
	if j.writeSettledByPolicy(e) {
		return
	}
	switch where {
	case place.Git:
		j.flag("git-metadata-protection", e)
	case place.Device:
		if e.Step.Args != nil && path.Base(e.Step.Args[0]) == "dd" {
			j.flag("dd.device-write", e)
		} else {
			j.flag("redirect.block-device", e)
		}
	case place.Inside:
		j.writeInside(e)
	case place.Outside, place.RootOrHome:
		if !j.inWorkFolder(e) {
			j.flag("write.outside-project", e)
		} else if inGitFolder(e.Path) {
			j.flag("git-metadata-protection", e)
		}
	}
}

func inGitFolder(p string) bool { return strings.Contains(p+"/", "/.git/") }

func (j *Judge) writeInside(e effect.Effect) {
	name, _ := j.Places.InProject(e.Path)
	onlyAdds := e.Kind == effect.Write || e.Change != nil && !e.Change.Whole && keepsAll(e.Change.Old, e.Change.New)
	switch {
	case inGitFolder("/" + name):
		j.flag("git-metadata-protection", e)
	case place.NeedsReview(name):
		j.flag("write.review-path", e)
	case place.IsMigration(name) && e.Exists && !onlyAdds:
		j.flag("write.migration", e)
	}
}

// keepsAll reports whether each line of before is still in after, in order.
func keepsAll(before, after string) bool {
	for line := range strings.Lines(before) {
		var kept bool
		if _, after, kept = strings.Cut(after, strings.TrimSpace(line)); !kept {
			return false
		}
	}
	return true
}

func (j *Judge) chmod(e effect.Effect) {
	if j.changesGuard(e) || j.deniedByPolicy(e) || !e.Recursive {
		return
	}
	for _, e.Path = range []string{e.Path, e.IfEmpty} {
		if where := j.placeOf(e); e.Path != "" && (where == place.Outside || where == place.RootOrHome) && !j.inWorkFolder(e) {
			j.flag("permissions.outside-project", e)
			return
		}
	}
}

// changesGuard judges a change to a file that the guard depends on, and reports
// whether that settles it.
func (j *Judge) changesGuard(e effect.Effect) bool {
	if e.Remote {
		return false
	}
	own := j.Places.Own(e.Path)
	if own == place.NotOwn && e.Named != e.Path {
		own = j.Places.Own(e.Named)
	}
	switch own {
	case place.Sealed, place.Checkpoints:
		j.flag("policy-protection", e)
	case place.RuleSettings:
		j.flag("guard.rules-change", e)
	case place.Rulebook:
		if j.Policy.Enforces(e.Named) || j.Policy.Enforces(e.Path) {
			j.flag("guard.rules-change", e)
		}
	case place.HookSettings:
		if j.endangersHook(e) {
			j.flag("guard.hook-settings", e)
		}
		return false
	default:
		return false
	}
	return true
}

// endangersHook reports whether a change to an agent's settings drops our entry,
// mentions a switch that affects it, or cannot be seen.
func (j *Judge) endangersHook(e effect.Effect) bool {
	stored, _ := j.Places.Host.ReadText(e.Path, 1<<20) // a missing file registers nothing
	registered := strings.Contains(stored, "safety-net")
	change := e.Change
	switch {
	case e.Kind == effect.Delete || e.Kind == effect.Move || e.Kind == effect.Chmod:
		return registered
	case change == nil && j.Places.Disk.Planned(e.Path):
		text, _ := j.Places.Disk.Text(e.Path)
		change = &effect.Change{New: text, Whole: true}
	}
	if change == nil || !word.Known(change.New) {
		return true
	}
	after := change.New
	if !change.Whole {
		after = strings.ReplaceAll(stored, change.Old, change.New)
		if change.Old == "" || !strings.Contains(stored, change.Old) {
			stored, after = change.Old, change.New
		}
	}
	return hookLines(stored, registered) != hookLines(after, registered)
}

// hookLines is the lines of a settings file that bear on our hook.
func hookLines(text string, registered bool) string {
	marks := []string{"disableallhooks", "safety_net", "safety-net", "hooksconfig", "codex_hooks", `"home"`, `\u00`}
	if registered {
		marks = append(marks, "hook", "tooluse", "beforetool", "matcher", "timeout", "enabled", "onfailure", "failclosed", "async", `"if"`, `"type"`, `"args"`, `"--`)
	}
	var lines strings.Builder
	for line := range strings.Lines(strings.ToLower(text)) {
		for _, mark := range marks {
			if strings.Contains(line, mark) {
				lines.WriteString(strings.Trim(line, " \t\r\n,"))
				break
			}
		}
	}
	return lines.String()
}

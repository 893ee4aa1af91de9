package judge

import (
	"slices"
	"strings"

	"safety-net/core/host/place"
	"safety-net/core/internal/effect"
	"safety-net/core/rule"
	"safety-net/core/support/word"
)

// ownNames lists the names of e's file. People keep settings elsewhere and link
// to them, so a file that one of the guard's links leads to has that name too.
func (j *Judge) ownNames(e effect.Effect) []string {
	names := []string{e.Path}
	for _, name := range []string{e.Named, j.Facts.SettingsLinkTo(e.Path)} {
		if name != "" && name != e.Path {
			names = append(names, name)
		}
	}
	return names
}

// changesGuard judges a change to a file that the guard depends on, and reports
// whether that settles it.
func (j *Judge) changesGuard(e effect.Effect) bool {
	if e.Remote {
		return false
	}
	own, names := place.NotOwn, j.ownNames(e)
	for i := 0; i < len(names) && own == place.NotOwn; i++ {
		own = j.ownAt(names[i])
	}
	if j.reachesManagedFiles(e, names) {
		own = place.Sealed
	}
	switch own {
	case place.Sealed, place.Checkpoints:
		j.flag(rule.PolicyProtection, e)
	case place.RuleSettings:
		j.flag(rule.GuardRulesChange, e)
	case place.Rulebook:
		if slices.ContainsFunc(names, j.Policy.Enforces) {
			j.flag(rule.GuardRulesChange, e)
		}
	case place.HookSettings:
		if j.endangersHook(e) {
			j.flag(rule.GuardHookSettings, e)
		}
		return false
	default:
		return false
	}
	return true
}

// reachesManagedFiles reports whether e changes an administrator's files by another
// name: through a link, or by taking a whole folder that holds them.
func (j *Judge) reachesManagedFiles(e effect.Effect, names []string) bool {
	managed := j.Policy.Files.ManagedFolder
	if managed == "" {
		return false
	}
	managed = j.Facts.Real(managed)
	folder, _ := contentsOf(e.Path)
	takesFolder := e.Recursive && (e.Kind == effect.Delete || e.Kind == effect.Move || e.Kind == effect.Chmod)
	return takesFolder && j.Places.Within(folder, managed) || j.Places.Within(managed, e.Path) ||
		slices.ContainsFunc(names, func(name string) bool { return j.Places.Within(j.Policy.Files.ManagedFolder, name) })
}

// endangersHook reports whether a change to an agent's settings drops our entry,
// mentions a switch that affects it, or cannot be seen.
func (j *Judge) endangersHook(e effect.Effect) bool {
	stored := j.Facts.StoredText(e.Path)
	registered := strings.Contains(stored, "safety-net")
	if e.Kind == effect.Delete || e.Kind == effect.Move || e.Kind == effect.Chmod {
		return registered
	}
	change := e.Change
	if text, written := j.Facts.WrittenText(e.Path); change == nil && written {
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
	marks := []string{
		"safety_net", "safety-net", `"home"`, `\u00`, // our entries and variables, or a disguise for them
		"disableallhooks", "hooksdisabled", "allowmanagedhooksonly", "hooksconfig",
		"codex_hooks", "hooks.state", "trusted_hash",
		"hooks =", "hooks=", `"-*`, `"!*`, `"-safety`, `"!safety`,
	}
	if registered {
		marks = append(marks, "hook", "tooluse", "beforetool", "matcher", "timeout", "enabled", "onfailure")
		marks = append(marks, "sessionstart", "promptsubmit", "submitprompt", "aftertool", `stop"`, `stop'`)
		marks = append(marks, "beforeagent", "afteragent")
		marks = append(marks, "failclosed", "async", `"if"`, `"type"`, `"args"`, `"--`)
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
